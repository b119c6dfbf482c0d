"""The voices on offer, each a recipe over Kokoro's published voices."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap.text.words import Language
from vartalaap.voices.expressions import EXPRESSIONS
from vartalaap.voices.published import SHA256_BY_VOICE
from vartalaap_engine.contract import TIMBRE_WIDTH

CATALOGUE = Path(__file__).with_name("catalogue.toml")
PUBLISHED = tuple(SHA256_BY_VOICE)

Gender = Literal["female", "male"]
# Published voice → weight. Only the weights' proportions count.
Blend = Annotated[dict[str, Annotated[float, msgspec.Meta(gt=0, le=1000)]], msgspec.Meta(min_length=1)]
StyleTable = NDArray[np.float32]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    language: Language
    gender: Gender
    description: str
    timbre: Blend
    prosody: Blend
    styles: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for field, known in (("timbre", PUBLISHED), ("prosody", PUBLISHED), ("styles", tuple(EXPRESSIONS))):
            for name in getattr(self, field):
                if name not in known:
                    raise ValueError(f"`{field}` names {name}, which is not one of {', '.join(known)}")

    @property
    def sources(self) -> set[str]:
        return {*self.timbre, *self.prosody}

    def style_table(self, published: Mapping[str, StyleTable]) -> StyleTable:
        """One style row for each length of chunk, like a published voice's file."""
        timbre = _blend(self.timbre, published)[:, :TIMBRE_WIDTH]
        prosody = _blend(self.prosody, published)[:, TIMBRE_WIDTH:]
        return np.hstack([timbre, prosody])


def load_recipes(settings: Settings) -> dict[str, Recipe]:
    """The catalogue, then the operator's own voices, which replace any of the same name."""
    own = settings.home / "voices.toml"
    return read_recipes(CATALOGUE) | (read_recipes(own) if own.exists() else {})


def read_recipes(path: Path) -> dict[str, Recipe]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} cannot be read as TOML in UTF-8: {error}") from None
    recipes = {}
    for voice, table in tables.items():
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", voice):
            raise SetupError(f"{path}: voice {voice}: a name is a-z, then any of a-z, 0-9, _ and -")
        try:
            recipes[voice] = msgspec.convert(table, Recipe)
        except msgspec.ValidationError as error:
            raise SetupError(f"{path}: voice {voice}: {str(error).replace('`$.', '`')}") from None
    return recipes


def _blend(weights: Blend, published: Mapping[str, StyleTable]) -> StyleTable:
    tables = [published[name] for name in weights]
    return np.asarray(np.average(tables, axis=0, weights=list(weights.values())), dtype=np.float32)

"""The parts that every request shares, and their lifetime."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field

import sqlalchemy

from vartalaap.accounts.keys import Key
from vartalaap.accounts.ledger import Ledger
from vartalaap.admission import Admission
from vartalaap.engine.client import Engine
from vartalaap.engine.probe import Health
from vartalaap.errors import ApiError, Draining
from vartalaap.metrics import Metrics
from vartalaap.oversight import Oversight
from vartalaap.quotas import Quotas
from vartalaap.request import TextRequest, quoted
from vartalaap.settings import Settings
from vartalaap.text.script import Reader
from vartalaap.voices.loudness import Loudness, load_loudness
from vartalaap.voices.voice import Voice


@dataclass(frozen=True)
class Service:
    voices: Mapping[str, Voice]
    loudness: Loudness
    engine: Engine
    health: Health
    admission: Admission
    ledger: Ledger
    oversight: Oversight
    # While `draining`, no new work is taken. What `stopping` then cuts short is free.
    draining: asyncio.Event = field(default_factory=asyncio.Event)
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def quotas(self) -> Quotas:
        return self.oversight.quotas

    @property
    def metrics(self) -> Metrics:
        return self.oversight.metrics

    def refuse_if_draining(self) -> None:
        if self.draining.is_set():
            raise Draining

    def cast(self, request: TextRequest, key: Key) -> tuple[Voice, Reader]:
        """Who will speak, and how they will read."""
        if (voice := self.voices.get(request.voice)) is None:
            raise ApiError(400, f"unknown voice {quoted(request.voice)}; see /v1/voices")
        if not key.allows(voice.id):
            raise ApiError(403, f"voice {voice.id} not allowed for this key")
        language = voice.recipe.language
        digits = request.digit_mode() if language == "hi-IN" else "en"
        return voice, Reader(language, digits, request.raw, self.ledger.dictionaries.of(key))


@asynccontextmanager
async def open_service(
    settings: Settings,
    voices: Mapping[str, Voice],
    database: sqlalchemy.Engine,
    engine_address: str,
    admission: Admission,
    oversight: Oversight,
) -> AsyncIterator[Service]:
    async with aclosing(Engine(engine_address)) as engine, Ledger(database, settings.billing_url) as ledger:
        admission.supply, admission.is_behind = engine.supply, engine.audience.is_demanding
        any_voice = next(iter(voices.values()))
        loudness = await load_loudness(voices.values(), engine, settings.cache)
        yield Service(voices, loudness, engine, Health(engine, any_voice), admission, ledger, oversight)

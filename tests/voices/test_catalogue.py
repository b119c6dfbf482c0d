from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap.voices.catalogue import CATALOGUE, Recipe, load_recipes, read_recipes

PACKAGED = read_recipes(CATALOGUE)
OWN = """
[asha]
language = "hi-IN"
gender = "female"
description = "हमारी आवाज़"
timbre = { hf_beta = 1, af_nova = 3 }
prosody = { hf_alpha = 1 }
styles = ["sad"]
"""


def load_with(home, own, encoding="utf-8"):
    (home / "voices.toml").write_text(own, encoding=encoding)
    return load_recipes(Settings(home=home))


@pytest.mark.parametrize(
    ("language", "count", "named"),
    [
        ("hi-IN", 21, {"saanvi": "female", "sahil": "male", "meera": "female", "mahesh": "male"}),
        ("en-US", 18, {"kiara": "female", "kevin": "male"}),
        ("en-IN", 8, {"ananya": "female", "arjun": "male"}),
    ],
)
def test_each_language_has_its_voices_balanced_by_gender(language, count, named):
    genders = {name: recipe.gender for name, recipe in PACKAGED.items() if recipe.language == language}
    assert sorted(Counter(genders.values()).values()) == [count // 2, count - count // 2]
    assert named.items() <= genders.items()


def test_only_saanvi_and_sahil_have_expressions():
    styles = {name: recipe.styles for name, recipe in PACKAGED.items() if recipe.styles}
    assert styles == dict.fromkeys(["saanvi", "sahil"], ("excited", "sad", "whisper"))


def test_no_voice_is_another_with_only_its_prosody_changed():
    for a, b in combinations(PACKAGED.values(), 2):
        assert (Counter(a.timbre) & Counter(b.timbre)).total() < 0.7


def test_descriptions_say_which_voices_are_blends_and_of_what():
    for recipe in PACKAGED.values():
        assert ("blend" in recipe.description) == (len(recipe.sources) > 1)
        assert all(source in recipe.description for source in recipe.sources)


def test_timbre_and_prosody_are_blended_apart_by_proportion():
    ramp = np.arange(510 * 256, dtype=np.float32).reshape(510, 256)
    published = {"hf_beta": ramp, "af_nova": 5 * ramp, "hf_alpha": -ramp}
    recipe = Recipe("hi-IN", "female", "", {"hf_beta": 1, "af_nova": 3}, {"hf_alpha": 0.2})
    table = recipe.style_table(published)
    assert recipe.sources == published.keys()
    assert table.dtype == np.float32
    np.testing.assert_allclose(table, np.hstack([4 * ramp[:, :128], -ramp[:, 128:]]), rtol=1e-6)


def test_the_operators_file_is_optional(tmp_path):
    assert load_recipes(Settings(home=tmp_path / "new")) == PACKAGED


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_an_operator_adds_a_voice(tmp_path, encoding, newline):
    recipes = load_with(tmp_path, OWN.replace("\n", newline), encoding)
    assert list(recipes) == [*PACKAGED, "asha"]
    assert (recipes["asha"].description, recipes["asha"].styles) == ("हमारी आवाज़", ("sad",))


def test_an_operators_voice_replaces_a_packaged_one_of_its_name(tmp_path):
    assert load_with(tmp_path, OWN.replace("asha", "meera"))["meera"].description == "हमारी आवाज़"


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ('"hi-IN"', '"hindi"', "asha.*hindi.*language"),
        ('gender = "female"', "", "asha.*gender"),
        ("styles", "style", "asha.*unknown field `style`"),
        ('"sad"', '"angry"', "asha.*styles.*angry"),
        ("af_nova", "af_nowa", "asha.*timbre.*af_nowa"),
        ("= 3", "= -3", "asha.*timbre"),
        ("= 3", "= nan", "asha.*timbre"),
        ("= 3", "= inf", "asha.*timbre"),
        ("{ hf_alpha = 1 }", "{}", "asha.*prosody"),
        ("[asha]", '["Asha, ours"]', "Asha, ours.*a-z"),
        ("[asha]", "", "language.*object"),
        ("[asha]", "[asha", "line 2"),
    ],
)
def test_a_mistake_is_reported_by_file_voice_and_field(tmp_path, right, wrong, named):
    with pytest.raises(SetupError, match=f"voices.toml.*{named}"):
        load_with(tmp_path, OWN.replace(right, wrong))


def test_a_file_in_another_encoding_is_reported(tmp_path):
    with pytest.raises(SetupError, match=r"voices\.toml.*UTF-8"):
        load_with(tmp_path, OWN, "utf-16")

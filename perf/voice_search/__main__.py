"""Search blends of Kokoro's voices for the best distinct ones, and rewrite the catalogue with them."""

from pathlib import Path

from perf.judges.errors import error_rate
from perf.voice_search.audition import Studio
from perf.voice_search.briefs import BRIEFS, Brief
from perf.voice_search.candidates import propose
from perf.voice_search.casting import as_toml, finished_recipe, name_cast
from perf.voice_search.selection import Candidate, best_cast, share_timbre, shortlist
from vartalaap.settings import Settings
from vartalaap.voices.catalogue import CATALOGUE, Recipe

# Speaking is the cost, so a candidate earns each further sentence: (sentences heard, casts kept).
ROUNDS = [(1, 3), (3, 2), (5, 2)]


def search(brief: Brief, studio: Studio, taken: list[Recipe]) -> list[Candidate]:
    """`taken` holds the other languages' voices, which these must not repeat."""
    fresh = [recipe for recipe in propose(brief) if not any(share_timbre(recipe, other) for other in taken)]
    pool = [Candidate(recipe) for recipe in fresh]
    for heard, casts in ROUNDS:
        print(f"{brief.language}: {len(pool)} candidates say {heard} of the sentences", flush=True)
        for candidate in pool:
            candidate.takes = [studio.record(candidate.recipe, text) for text in brief.sentences[:heard]]
        pool = shortlist([candidate for candidate in pool if candidate.fits_gender()], brief, casts)
    # Borrowed timbre can blur Hindi's consonants. In English, Whisper makes too few errors to rank by.
    if brief.language == "hi-IN":
        for candidate in pool:
            candidate.error_rate = error_rate(brief.sentences, studio.transcribe(candidate.takes, "hi"), "hi")
    return best_cast(pool, brief)


def main() -> None:
    studio = Studio(Settings.from_environment(), Path("build/voice_search"))
    recipes: dict[str, Recipe] = {}
    for brief in BRIEFS:
        cast = search(brief, studio, list(recipes.values()))
        if len(cast) < sum(map(len, brief.names.values())):
            raise SystemExit(f"Only {len(cast)} distinct {brief.language} voices: try more blends.")
        for name, candidate in name_cast(cast, brief):
            recipes[name] = finished_recipe(name, candidate, cast)
            print(f"{name:<10} MOS {candidate.mos:.2f}  {recipes[name].description}", flush=True)
    CATALOGUE.write_text(as_toml(recipes), encoding="utf-8")


if __name__ == "__main__":
    main()

"""`make gate`: the API's speech against the full model's, in every voice, on sentences never trained on."""

import argparse
import hashlib
import json
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from rich.progress import track
from scipy.io import wavfile

from perf.gate.pairs import ALL_SENTENCES, FIRST_SENTENCES, Pair
from perf.judging import JUDGES_PYTHON
from perf.local_server import Api, fresh_server
from perf.quality.sentences import in_turn
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.voice import Voice, load_voices
from vartalaap_engine.contract import SAMPLE_RATE
from vartalaap_export.reference import speak_whole
from vartalaap_export.weights import Kokoro, load_kokoro

FOLDER = Path("build/gate")
OURS = FOLDER / "ours"
QUICK_EVERY = 4


def teachers_take(teacher: Kokoro, voice: Voice, text: str) -> Path:
    """In float32 and a chunk at a time, as published. It is kept for the next run."""
    chunks = [phoneme_ids(chunk.phonemes) for chunk in prepare(text, voice.recipe.language).chunks]
    file = (
        FOLDER / "teacher" / f"{hashlib.sha256(voice.table.tobytes() + str(chunks).encode()).hexdigest()}.wav"
    )
    if not file.exists():
        samples = [speak_whole(teacher, ids, voice.table[len(ids) - 1]).samples for ids in chunks]
        wavfile.write(file, SAMPLE_RATE, np.concatenate(samples))
    return file


def pairs_for(
    api: Api, teacher: Kokoro, voices: Sequence[Voice], numbers: Mapping[str, range]
) -> Iterator[Pair]:
    for voice in track([voice for voice in voices if voice.id in numbers], "Speaking"):
        language = voice.recipe.language
        turn = [other.id for other in voices if other.recipe.language == language].index(voice.id)
        lines = [*in_turn(language, turn, FIRST_SENTENCES), *in_turn(language, turn, ALL_SENTENCES)]
        lines = list(dict.fromkeys(lines))
        for number in numbers[voice.id]:
            text, said = lines[number]
            response = api.post(text=text, voice=voice.id, format="pcm16", temperature=0, postfx=False)
            response.raise_for_status()
            file = OURS / f"{voice.id}-{number}.wav"
            wavfile.write(file, SAMPLE_RATE, np.frombuffer(response.content, "<i2"))
            yield Pair(voice.id, language, number, said, str(file), str(teachers_take(teacher, voice, text)))


def judges_command(pairs: list[Pair], task: str) -> list[str]:
    (manifest := OURS / "pairs.json").write_text(json.dumps(pairs))
    return [str(JUDGES_PYTHON), "-m", "perf.gate.verdict", str(manifest), task]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.gate", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a quarter of the voices, and no Whisper")
    quick = parser.parse_args().quick
    settings = Settings.from_environment()
    teacher, voices = load_kokoro(weights_file(settings)), list(load_voices(settings).values())
    for folder in (FOLDER / "teacher", OURS):
        folder.mkdir(parents=True, exist_ok=True)
    with fresh_server() as server:
        speak = partial(pairs_for, server.new_client(), teacher, voices)
        pairs = [
            *speak({voice.id: range(FIRST_SENTENCES) for voice in voices[:: QUICK_EVERY if quick else 1]})
        ]
        if not quick:
            furthest = subprocess.check_output(judges_command(pairs, "furthest"), text=True).split()
            pairs += speak(dict.fromkeys(furthest, range(FIRST_SENTENCES, ALL_SENTENCES)))
    sys.exit(subprocess.call(judges_command(pairs, "quick" if quick else "all")))


if __name__ == "__main__":
    main()

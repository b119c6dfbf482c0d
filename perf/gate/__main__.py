"""`make gate`: the API's speech against the full model's, in every voice, on sentences never trained on."""

import argparse
import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from rich.progress import track
from scipy.io import wavfile

from perf.judging import JUDGES_PYTHON
from perf.local_server import fresh_server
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
SENTENCES_EACH = 3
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.gate", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a quarter of the voices, and no Whisper")
    quick = parser.parse_args().quick
    settings = Settings.from_environment()
    teacher, voices = load_kokoro(weights_file(settings)), list(load_voices(settings).values())
    (FOLDER / "teacher").mkdir(parents=True, exist_ok=True)
    (ours := FOLDER / settings.vocoder).mkdir(exist_ok=True)
    pairs = []
    with fresh_server() as server:
        api = server.new_client()
        for voice in track(voices[:: QUICK_EVERY if quick else 1], "Speaking"):
            language = voice.recipe.language
            turn = [other.id for other in voices if other.recipe.language == language].index(voice.id)
            for number, (text, said) in enumerate(in_turn(language, turn, SENTENCES_EACH)):
                response = api.post(text=text, voice=voice.id, format="pcm16", temperature=0, postfx=False)
                response.raise_for_status()
                file = ours / f"{voice.id}-{number}.wav"
                wavfile.write(file, SAMPLE_RATE, np.frombuffer(response.content, "<i2"))
                pairs.append([voice.id, language, said, str(file), str(teachers_take(teacher, voice, text))])
    (manifest := ours / "pairs.json").write_text(json.dumps(pairs))
    sys.exit(subprocess.call([JUDGES_PYTHON, "-m", "perf.gate.verdict", manifest, *["--quick"] * quick]))


if __name__ == "__main__":
    main()

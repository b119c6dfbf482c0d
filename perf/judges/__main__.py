"""Judge audio files and print a JSON list, for programs outside the judges' environment."""

import argparse
import json
from pathlib import Path

from perf.judges.clip import read_clip


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.judges", description=__doc__)
    parser.add_argument("judge", choices=["transcribe", "mos"], help="Whisper-small or Distill-MOS")
    parser.add_argument("--language", choices=["hi", "en"], default="en", help="what Whisper listens for")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE.wav")
    args = parser.parse_args()
    clips = [read_clip(path) for path in args.files]
    # Each judge takes seconds to import, so only the one asked for is.
    if args.judge == "transcribe":
        from perf.judges.transcriber import Transcriber

        print(json.dumps(Transcriber()(clips, args.language)))
    else:
        from perf.judges.naturalness import Naturalness

        print(json.dumps(list(map(Naturalness(), clips))))


if __name__ == "__main__":
    main()

"""The page for people to listen to: the figures, a row for each voice, and every clip."""

from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

import jinja2
import numpy as np
import soundfile
from matplotlib.image import imsave
from scipy.signal import spectrogram

from perf.judges.clip import RATE
from perf.judges.loudness import lufs
from perf.quality.panel import Panel, Take, prosody, words_per_minute
from perf.quality.plan import Figure, Plan
from perf.quality.service import Voice
from perf.quality.voices import Similarities, all_takes, own_takes, shared_takes, similarities

SPECTROGRAM_DB = 80


def write_page(folder: Path, figures: list[Figure], panel: Panel, plan: Plan) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    takes = list(enumerate(sorted(panel.takes.values(), key=lambda take: take.voice.id)))
    for number, take in takes:
        _save(take, folder / str(number))
    alike = similarities(plan.voices, panel, plan)
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    html = templates.get_template("page.html").render(
        figures=figures,
        plan=plan,
        rows={voice: _row(voice, alike, panel, plan) for voice in plan.voices},
        alike=alike,
        takes={voice: list(own) for voice, own in groupby(takes, lambda numbered: numbered[1].voice)},
    )
    page = folder / "index.html"
    page.write_text(html, encoding="utf-8")
    return page


def _row(voice: Voice, alike: Similarities, panel: Panel, plan: Plan) -> dict[str, Any]:
    takes = all_takes(voice, panel, plan)
    peers = [other for other in plan.languages[voice.language] if other != voice]
    nearest = max(peers, key=lambda other: alike[voice, other], default=None)
    return {
        "Language": voice.language,
        "Errors, %": f"{panel.error_percent(own_takes(voice, panel, plan)):.1f}",
        "Distill-MOS": f"{panel.mos(takes):.2f}",
        "DNSMOS": f"{panel.second_opinion(takes):.2f}",
        "Nearest": f"{nearest.id} {alike[voice, nearest]:.2f}" if nearest else "",
        "Pitch, Hz": f"{prosody(takes).median_hz:.0f}",
        "Words a minute": f"{words_per_minute(shared_takes(voice, panel, plan)):.0f}",
        "LUFS": f"{fmean(lufs(take.clip) for take in takes):.1f}",
    }


def _save(take: Take, stem: Path) -> None:
    soundfile.write(stem.with_suffix(".wav"), take.clip, RATE)
    *_, power = spectrogram(take.clip, window="hann", nperseg=600, noverlap=420)
    decibels = 10 * np.log10(power / power.max() + 1e-12)
    imsave(stem.with_suffix(".jpg"), decibels, vmin=-SPECTROGRAM_DB, vmax=0, cmap="magma", origin="lower")

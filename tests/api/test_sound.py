"""What comes out, judged by Whisper and pyloudnorm."""

import re
from difflib import SequenceMatcher

import numpy as np
import pyloudnorm
import pytest
from scipy.signal import resample_poly

from perf.judging import ask_judge
from tests.api.reading import RATE, decoded, samples_of, spoken

HINGLISH = "आपका पैसा कल सुबह तक account में आ जाएगा, चिंता की कोई बात नहीं है।"


def test_whisper_reads_english_back_from_first_word_to_last(api):
    cases = [
        ("Six boxes left the depot today.", {}, "(six|6) boxes left the depot today"),
        ("Six boxes left the depot today.", {"speed": 1.5, "voice": "kevin"}, "(six|6) boxes left .*today"),
        (
            "Bring one document (a passport works)—then wait by the desk.",
            {},
            "bring (one|1) document a passport works then wait by the desk",
        ),
        ("Your OTP is 705194.", {"voice": "ananya"}, r"your o ?t ?p is 7 ?0 ?5 ?1 ?9 ?4"),
    ]
    clips = [samples_of(spoken(api, text, **fields)) for text, fields, _ in cases]
    # Past the model's 510 phonemes with no punctuation. Its last 1.5 s are enough to hear the end.
    clause = "the van goes past the market and over the bridge " * 11 + "goodbye"
    clips.append(samples_of(spoken(api, clause))[-3 * RATE // 2 :])
    cases.append((clause, {}, ".*good ?bye"))
    for heard, (*_, expected) in zip(ask_judge(clips, "transcribe"), cases, strict=True):
        assert re.fullmatch(expected, " ".join(re.findall(r"\w+", heard.lower())))


def test_whisper_reads_hindi_back(api):
    clip = samples_of(spoken(api, "नमस्ते, आपका काम हो गया है।", voice="saanvi"))
    (heard,) = ask_judge([clip], "transcribe", "--language", "hi")
    # Whisper-small spells Hindi by ear, and gets one letter in seven wrong on clean speech.
    assert SequenceMatcher(None, "नमस्तेआपकाकामहोगयाहै", re.sub(r"[\s,.!।]", "", heard)).ratio() > 0.85


@pytest.mark.parametrize("voice", ["saanvi", "kiara"])
def test_the_first_frame_holds_speech(api, voice):
    level = np.abs(samples_of(spoken(api, "Okay.", voice=voice)))
    assert np.argmax(level > level.max() / 100) < 0.04 * RATE


@pytest.mark.parametrize(("voice", "text"), [("kiara", "Yes."), ("sahil", "ठीक है। कल मिलते हैं।")])
def test_speed_divides_the_duration_pauses_included(api, voice, text):
    natural = len(spoken(api, text, voice=voice))
    for speed in (0.5, 0.8, 1.25, 2):
        assert len(spoken(api, text, voice=voice, speed=speed)) == pytest.approx(natural / speed, rel=0.03)


@pytest.mark.parametrize(
    "fields",
    [
        {"voice": "saanvi"},
        {"voice": "sahil", "profile": "telephony"},
        {"voice": "saanvi", "style": "whisper"},
        {"voice": "kevin", "text": "Your table is booked for this evening and the last word is umbrella."},
    ],
    ids=lambda fields: " ".join(fields.values())[:20],
)
def test_loudness_and_true_peak(api, fields):
    samples = samples_of(spoken(api, **{"text": HINGLISH} | fields))
    assert len(samples) > 3 * RATE
    assert pyloudnorm.Meter(RATE).integrated_loudness(samples) == pytest.approx(-16, abs=1)
    assert true_peak(samples) <= -1


def test_opus_is_under_the_ceiling_once_decoded(api):
    assert true_peak(decoded(spoken(api, HINGLISH, voice="sahil", profile="telephony", format="opus"))) <= -1


def true_peak(samples):
    return 20 * np.log10(np.abs(resample_poly(samples, 8, 1)).max())

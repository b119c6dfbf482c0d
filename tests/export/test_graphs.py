"""The networks as they are served: in torch, and exported for ONNX Runtime."""

from copy import deepcopy
from itertools import pairwise

import numpy as np
import pytest

from perf.log_mel import log_mel_distance
from vartalaap.downloads import weights_file
from vartalaap.engine.graphs import built_graphs
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, NETWORKS, STEP_SAMPLES, VOCODER
from vartalaap_engine.networks import Chunk, FrameCapError, compose, vocode
from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.timing import Delivery, hurried_steps
from vartalaap_export.gpu.check import run_in_torch
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.reference import speak_whole
from vartalaap_export.served import load_networks, make_lean

PHONEMES = ["sˈɪks bˈɑksᵻz lˈɛft ðə dˈipO.", "jˈɛs."]


@pytest.fixture(scope="module")
def networks(settings):
    return load_networks(weights_file(settings))


@pytest.fixture(scope="module")
def in_torch(networks):
    return batched(lambda model, batch: run_in_torch(model, networks[model.name], batch).values())


@pytest.fixture(scope="module")
def in_onnx(settings):
    folder = built_graphs(settings)
    sessions = {model.name: open_session(str(folder / f"{model.name}.onnx"), 1) for model in NETWORKS}
    return batched(lambda model, batch: sessions[model.name].run(list(model.outputs), batch))


def batched(run):
    """Runs rows of unequal lengths as one batch. The padding is not zero, so that a leak shows."""

    def infer(model, rows):
        batch = {}
        for name, tensor in model.inputs.items():
            shape = np.max([row[name].shape for row in rows], axis=0)
            batch[name] = np.full([len(rows), *shape], 7, tensor.dtype)
            for padded, row in zip(batch[name], rows, strict=True):
                padded[: len(row[name])] = row[name]
        return [dict(zip(model.outputs, row, strict=True)) for row in zip(*run(model, batch), strict=True)]

    return infer


def chunk(voice, phonemes, max_seconds=30, speed=1):
    ids = np.array(phoneme_ids(phonemes), np.int32)
    return Chunk(ids, voice.table[len(ids) - 1], 0.2, max_seconds, Delivery(speed), (0, 0))


@pytest.fixture(scope="module")
def calls(in_torch, voices):
    """Each network's inputs for a long chunk and a short one, in different voices and speeds."""
    calls = {}

    def infer(model, rows):
        calls[model.name] = rows
        return in_torch(model, rows)

    chunks = [chunk(voices["kiara"], PHONEMES[0]), chunk(voices["sahil"], PHONEMES[1], speed=1.6)]
    vocode(infer, list(zip(compose(infer, chunks), [range(28), range(8)], strict=True)))
    return calls


@pytest.mark.parametrize("model", NETWORKS, ids=lambda model: model.name)
def test_a_row_does_not_depend_on_its_neighbours(in_torch, calls, model):
    for row, together in zip(calls[model.name], in_torch(model, calls[model.name]), strict=True):
        for name, alone in in_torch(model, [row])[0].items():
            real = len(alone)
            if model is not VOCODER and name != "condition":
                real = hurried_steps(*row["length"], *row["hurry"]) if model is ACOUSTIC else row["length"][0]
            np.testing.assert_allclose(
                together[name][:real], alone[:real], atol=2e-2, rtol=1e-3, err_msg=name
            )


def test_eight_bits_keep_the_durations_the_pitch_and_the_features(in_torch, in_onnx, calls):
    (exact,), (rounded,) = (infer(DURATIONS, calls[DURATIONS.name][:1]) for infer in (in_torch, in_onnx))
    assert np.abs(rounded["durations"] - exact["durations"]).mean() < 0.15
    (exact,), (rounded,) = (infer(ACOUSTIC, calls[ACOUSTIC.name][:1]) for infer in (in_torch, in_onnx))
    error = rounded["features"] - exact["features"]
    assert np.median(np.abs(error[:, HIDDEN])) < 1
    assert error[:, :HIDDEN].std() < 0.15 * exact["features"][:, :HIDDEN].std()


def test_the_exported_vocoder_is_torchs(in_torch, in_onnx, calls):
    rows = calls[VOCODER.name]
    exact, exported = (infer(VOCODER, rows)[0]["audio"] for infer in (in_torch, in_onnx))
    assert (exported - exact).std() < 0.05 * exact.std()


def test_windows_join_into_exactly_the_whole(in_onnx, voices):
    (score,) = compose(in_onnx, [chunk(voices["kiara"], PHONEMES[0])])
    (whole,) = vocode(in_onnx, [(score, range(score.steps))])
    edges = [0, 8, 36, 37, 90, score.steps]
    joined = np.concatenate(vocode(in_onnx, [(score, range(*edge)) for edge in pairwise(edges)]))
    assert len(joined) == score.steps * STEP_SAMPLES
    assert np.abs(joined - whole).max() < 1e-4 < 0.1 < np.abs(whole).max()


@pytest.fixture(scope="module")
def lean_kokoro(kokoro):
    make_lean(model := deepcopy(kokoro))
    return model


@pytest.mark.parametrize(
    ("voice", "phonemes", "most_db"),
    [("saanvi", "hˈaː̃.", 6), ("sahil", "ʈʰˈiːk hɛː, dʰənjəʋˈaːd.", 3.9), ("kiara", PHONEMES[0], 3.9)],
)
def test_speech_is_the_generators_with_only_silence_trimmed(
    in_torch, lean_kokoro, voices, voice, phonemes, most_db
):
    said = chunk(voices[voice], phonemes)
    (score,) = compose(in_torch, [said])
    (ours,) = vocode(in_torch, [(score, range(score.steps))])
    whole = speak_whole(lean_kokoro, said.ids.tolist(), said.style).samples
    # The last feature is the step's number.
    before = int(score.features[CONTEXT_STEPS, -1]) * STEP_SAMPLES
    after = len(whole) - before - len(ours)
    assert log_mel_distance(whole, np.pad(ours, (before, after))) < most_db
    # Above this, an end would click, and a sound that was cut off would be missed.
    quiet = np.abs(whole).max() / 100
    assert np.abs(ours[[0, -1]]).max() < quiet
    assert np.delete(whole, slice(before, before + len(ours))).reshape(-1, STEP_SAMPLES).std(1).max() < quiet


def test_a_chunk_over_its_budget_is_refused_before_the_frames_are_made(in_torch, voices):
    def infer(model, rows):
        assert model is DURATIONS
        return in_torch(model, rows)

    (refusal,) = compose(infer, [chunk(voices["kiara"], PHONEMES[0], max_seconds=0.5)])
    assert isinstance(refusal, FrameCapError)

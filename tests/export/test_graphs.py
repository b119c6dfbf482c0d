"""The exported graphs, on ONNX Runtime and under TensorRT's parser."""

from itertools import pairwise

import numpy as np
import pytest

from vartalaap.engine.graphs import built_graphs
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, NETWORKS, STEP_SAMPLES, VOCODER
from vartalaap_engine.networks import Chunk, FrameCapError, compose, vocode
from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.timing import Delivery, hurried_steps

PHONEMES = ["sˈɪks bˈɑksᵻz lˈɛft ðə dˈipO.", "jˈɛs."]


@pytest.fixture(scope="module")
def sessions(settings):
    return {
        model.name: open_session(str(built_graphs(settings) / f"{model.name}.onnx"), 2) for model in NETWORKS
    }


@pytest.fixture(scope="module")
def run(sessions):
    """Runs rows of unequal lengths as one batch. The padding is not zero, so that a leak shows."""

    def run(model, *rows):
        batch = {}
        for name, tensor in model.inputs.items():
            shape = np.max([row[name].shape for row in rows], axis=0)
            batch[name] = np.full([len(rows), *shape], 7, tensor.dtype)
            for padded, row in zip(batch[name], rows, strict=True):
                padded[: len(row[name])] = row[name]
        outputs = sessions[model.name].run(list(model.outputs), batch)
        return [dict(zip(model.outputs, row, strict=True)) for row in zip(*outputs, strict=True)]

    return run


def chunk(voice, phonemes, max_seconds=30, speed=1):
    ids = np.array(phoneme_ids(phonemes), np.int32)
    return Chunk(ids, voice.table[len(ids) - 1], 0.2, max_seconds, Delivery(speed), (0, 0))


@pytest.fixture(scope="module")
def calls(run, voices):
    """Each network's inputs for a long chunk and a short one, in different voices and speeds."""
    calls = {model.name: [] for model in NETWORKS}

    def infer(model, inputs):
        calls[model.name].append(inputs)
        return run(model, inputs)[0]

    for voice, phonemes, steps, speed in [("kiara", PHONEMES[0], 28, 1), ("sahil", PHONEMES[1], 8, 1.6)]:
        vocode(infer, compose(infer, chunk(voices[voice], phonemes, speed=speed)), range(steps))
    return calls


@pytest.mark.parametrize("model", NETWORKS, ids=lambda model: model.name)
def test_a_row_does_not_depend_on_its_neighbours(run, calls, model):
    for row, together in zip(calls[model.name], run(model, *calls[model.name]), strict=True):
        for name, alone in run(model, row)[0].items():
            real = len(alone)
            if model is not VOCODER and name != "condition":
                real = hurried_steps(*row["length"], *row["hurry"]) if model is ACOUSTIC else row["length"][0]
            np.testing.assert_allclose(
                together[name][:real], alone[:real], atol=2e-2, rtol=1e-3, err_msg=name
            )


def test_windows_join_into_exactly_the_whole(run, voices):
    def infer(model, inputs):
        return run(model, inputs)[0]

    score = compose(infer, chunk(voices["kiara"], PHONEMES[0]))
    whole = vocode(infer, score, range(score.steps))
    edges = [0, 8, 36, 37, 90, score.steps]
    joined = np.concatenate([vocode(infer, score, range(*edge)) for edge in pairwise(edges)])
    assert len(joined) == score.steps * STEP_SAMPLES
    assert np.abs(joined - whole).max() < 1e-4 < 0.1 < np.abs(whole).max()


def test_a_chunk_over_its_budget_is_refused_before_the_frames_are_made(run, voices):
    def infer(model, inputs):
        assert model is DURATIONS
        return run(model, inputs)[0]

    with pytest.raises(FrameCapError):
        compose(infer, chunk(voices["kiara"], PHONEMES[0], max_seconds=0.5))


@pytest.mark.parametrize("model", NETWORKS, ids=lambda model: model.name)
def test_tensorrt_parses_and_builds(settings, model):
    trt = pytest.importorskip("tensorrt_rtx_bindings")
    logger = trt.Logger(trt.Logger.ERROR)
    builder = trt.Builder(logger)
    network = builder.create_network(0)
    parser = trt.OnnxParser(network, logger)
    parsed = parser.parse_from_file(str(built_graphs(settings) / f"{model.name}.onnx"))
    assert parsed, [str(parser.get_error(number)) for number in range(parser.num_errors)]

    shortest = 2 * CONTEXT_STEPS + 4
    profile, config = builder.create_optimization_profile(), builder.create_builder_config()
    for name, tensor in model.inputs.items():
        shapes = [
            [batch, *(length if isinstance(size, str) else size for size in tensor.shape)]
            for batch, length in [(1, shortest), (4, 64), (8, 128)]
        ]
        profile.set_shape(name, *shapes)
    config.add_optimization_profile(profile)
    assert builder.build_serialized_network(network, config) is not None

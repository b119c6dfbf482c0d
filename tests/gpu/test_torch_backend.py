"""All of `--device cuda` but the CUDA graphs and the GPU's memory, under real Triton."""

import asyncio
from contextlib import aclosing

import msgspec
import numpy as np
import pytest
from tritonclient.grpc.aio import InferenceServerClient, InferInput
from tritonclient.utils import np_to_triton_dtype

from perf.gpu.plain import PlainTorch, chunks_of
from perf.log_mel import log_mel_distance
from perf.texts import Line
from vartalaap.downloads import weights_file
from vartalaap.engine.backend import prepared_backend
from vartalaap.engine.client import Engine, Order
from vartalaap.errors import SetupError
from vartalaap.text.script import prepare
from vartalaap_engine.contract import DURATIONS
from vartalaap_engine.limits import blank_inputs
from vartalaap_export.served import load_networks

LINES = [Line("kiara", "Pay now."), Line("sahil", "जी, ठीक है।")]


def test_triton_speaks_in_half_precision_as_torch_does_in_fp32(engine, voices, settings):
    async def speak(client, line):
        voice = voices[line.voice]
        order = Order(prepare(line.text, voice.recipe.language).chunks, voice)
        return np.concatenate([piece.samples async for piece in client.speak(order)])

    async def speak_all():
        async with aclosing(Engine(engine)) as client:
            return await asyncio.gather(*(speak(client, line) for line in LINES))

    exact = PlainTorch(load_networks(weights_file(settings)), "cpu")
    for line, heard in zip(LINES, asyncio.run(speak_all()), strict=True):
        expected = np.concatenate(exact.speak(chunks_of(line, voices)))
        assert len(heard) == len(expected)
        assert 0 < log_mel_distance(expected, heard) < 0.5


def test_calls_that_triton_merges_get_their_own_rows_back(engine, voices):
    """As when several `tts` models call at once. Those that come while the first runs are merged."""

    async def durations(client, symbol, rows):
        batch = blank_inputs(DURATIONS, rows, 16) | {"length": np.full((rows, 1), 16, np.int32)}
        batch["ids"] *= symbol
        batch["style"] *= voices["kiara"].table[13]
        inputs = [
            InferInput(name, x.shape, np_to_triton_dtype(x.dtype)).set_data_from_numpy(x)
            for name, x in batch.items()
        ]
        return (await client.infer(DURATIONS.name, inputs)).as_numpy("durations")

    async def alone_and_together():
        calls = [(43, 1), (47, 2), (51, 1), (57, 3)]
        async with InferenceServerClient(engine) as client:
            alone = [await durations(client, *call) for call in calls]
            together = await asyncio.gather(*(durations(client, *call) for call in calls))
            (statistics,) = (await client.get_inference_statistics(DURATIONS.name)).model_stats
        assert statistics.execution_count < statistics.inference_stats.success.count
        return zip(alone, together, strict=True)

    for alone, together in asyncio.run(alone_and_together()):
        np.testing.assert_allclose(together, alone, rtol=0.01)


@pytest.mark.parametrize(
    ("device", "backend", "message"),
    [
        pytest.param("cuda", None, "There is no GPU to use: ", id="no GPU"),
        pytest.param(
            "cuda", "tensorrt", "The Triton that pip installs cannot run", id="tensorrt under pip's Triton"
        ),
        pytest.param("cpu", "tensorrt", "does not run on --device cpu", id="tensorrt on the CPU"),
        pytest.param("cuda", "onnx", "does not run on --device cuda", id="onnx on a GPU"),
    ],
)
def test_what_cannot_run_is_refused_with_the_reason(settings, monkeypatch, device, backend, message):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(SetupError, match=message):
        prepared_backend(msgspec.structs.replace(settings, device=device, backend=backend, triton_dir=None))

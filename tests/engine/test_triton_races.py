"""The real Triton, `tts` model and client over instant networks, to meet rare races."""

import asyncio
import random
from contextlib import aclosing
from pathlib import Path

import msgspec

from perf.local_server import free_port
from vartalaap.engine import triton
from vartalaap.engine.client import Engine, Order
from vartalaap.text.script import prepare
from vartalaap_engine import repository

CALLERS, UTTERANCES_EACH = 6, 600
MODEL = f"""
import runpy
from vartalaap_engine import tts_model
tts_model._infer = runpy.run_path({str(Path(__file__).with_name("stand_ins.py"))!r})["counting_networks"]
TritonPythonModel = tts_model.TritonPythonModel
"""


def write_tts_alone(folder, graphs, threads):
    repository.write_repository(folder, graphs, threads)
    (folder / "tts" / "1" / "model.py").write_text(MODEL)


def test_triton_outlives_thousands_of_utterances_cut_short_at_any_moment(
    settings, voices, monkeypatch, tmp_path
):
    monkeypatch.setattr(repository, "NETWORKS", ())
    monkeypatch.setattr(triton, "write_repository", write_tts_alone)
    order = Order(prepare("Hold on. Nearly done now.", "en-US").chunks, voices["kiara"])
    chance = random.Random(0)

    async def listen(engine):
        async with aclosing(engine.speak(order)) as pieces:
            return sum([len(piece.samples) async for piece in pieces])

    async def call_again_and_again(engine, whole):
        for _ in range(UTTERANCES_EACH):
            listening = asyncio.create_task(listen(engine))
            await asyncio.wait([listening], timeout=chance.choice([None, chance.random() / 50]))
            assert listening.cancel() or listening.result() == whole

    async def run(address):
        async with aclosing(Engine(address)) as engine:
            whole = await listen(engine)
            await asyncio.gather(*(call_again_and_again(engine, whole) for _ in range(CALLERS)))
            assert await listen(engine) == whole
        assert len(asyncio.all_tasks()) == 1

    with triton.running_triton(
        msgspec.structs.replace(settings, cache=tmp_path, port=free_port()), tmp_path
    ) as server:
        server.wait_until_ready()
        asyncio.run(run(server.address))
        assert server.process.poll() is None

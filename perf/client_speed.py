"""What the client and the plugins add to first audio, over a bare socket. It runs in `.venv-clients`:

python -m perf.with_server .venv-clients/bin/python -m perf.client_speed
"""

import argparse
import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from statistics import median

from loguru import logger
from pipecat.frames.frames import (
    EndFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TTSAudioRawFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.workers.runner import WorkerRunner
from websockets.asyncio.client import connect

from vartalaap_client import Client
from vartalaap_client.livekit import TTS
from vartalaap_client.pipecat import VartalaapTTSService

TEXT = "Yes, of course."
OPTIONS = {"voice": "kiara", "seed": 1}
MOST_ADDED_MS = 5
# Lets the last turn's threads stop spinning.
SETTLE_SECONDS = 0.05

# Speaks the text to its end, and gives the moment at which the first audio reached the caller.
Turn = Callable[[], Awaitable[float]]


async def bare_socket(stack: AsyncExitStack, url: str, key: str) -> Turn:
    address = url.replace("http", "ws", 1) + "/v1/tts/stream"
    socket = await stack.enter_async_context(connect(address, additional_headers={"x-api-key": key}))

    async def turn() -> float:
        await socket.send(json.dumps({"text": TEXT, "format": "pcm16", **OPTIONS}))
        times = []
        while isinstance(message := await socket.recv(), bytes) or json.loads(message)["type"] != "end":
            if isinstance(message, bytes):
                times.append(time.perf_counter())
            elif error := json.loads(message).get("error"):
                raise RuntimeError(error)
        return times[0]

    return turn


async def client(stack: AsyncExitStack, url: str, key: str) -> Turn:
    speaker = await stack.enter_async_context(Client(url, key))

    async def turn() -> float:
        return min([time.perf_counter() async for _ in speaker.speak(TEXT, **OPTIONS)])

    return turn


async def livekit(stack: AsyncExitStack, url: str, key: str) -> Turn:
    tts = await stack.enter_async_context(TTS(url=url, api_key=key, **OPTIONS))

    async def turn() -> float:
        async with tts.stream() as stream:
            stream.push_text(TEXT)
            stream.end_input()
            return min([time.perf_counter() async for _ in stream])

    return turn


async def pipecat(stack: AsyncExitStack, url: str, key: str) -> Turn:
    tts = VartalaapTTSService(url=url, api_key=key, settings=VartalaapTTSService.Settings(**OPTIONS))
    worker, runner = PipelineWorker(Pipeline([tts]), enable_rtvi=False), WorkerRunner(handle_sigint=False)
    pushed = asyncio.Queue()
    tts.add_event_handler(
        "on_after_push_frame", lambda _, frame: pushed.put_nowait((frame, time.perf_counter()))
    )
    await runner.add_workers(worker)
    stack.push_async_callback(asyncio.wait, [asyncio.create_task(runner.run())])
    stack.push_async_callback(worker.queue_frame, EndFrame())

    async def turn() -> float:
        await worker.queue_frames(
            [LLMFullResponseStartFrame(), LLMTextFrame(TEXT), LLMFullResponseEndFrame()]
        )
        times = []
        while not isinstance((item := await pushed.get())[0], LLMFullResponseEndFrame):
            if isinstance(item[0], TTSAudioRawFrame):
                times.append(item[1])
        return times[0]

    return turn


async def first_audio_ms(url: str, key: str, rounds: int) -> dict[str, list[float]]:
    """The ways take turns, so that a drift of the machine's speed falls on all alike."""
    async with AsyncExitStack() as stack:
        turns = {way.__name__: await way(stack, url, key) for way in (bare_socket, client, pipecat, livekit)}
        taken = {name: [] for name in turns}
        for _ in range(1 + rounds):
            for name, turn in turns.items():
                await asyncio.sleep(SETTLE_SECONDS)
                began = time.perf_counter()
                taken[name].append((await turn() - began) * 1e3)
    return {name: times[1:] for name, times in taken.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True)
    parser.add_argument("--key", required=True)
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    logger.remove()
    taken = asyncio.run(first_audio_ms(arguments.url, arguments.key, arguments.rounds))
    added = {
        name: median(own - bare for own, bare in zip(times, taken["bare_socket"], strict=True))
        for name, times in taken.items()
    }
    print(f"{'':<12}first audio p50     added")
    for name, times in taken.items():
        print(f"{name:<12}{median(times):12.1f} ms{added[name]:7.1f} ms")
    if slow := [name for name in added if added[name] > MOST_ADDED_MS]:
        raise SystemExit(f"More than {MOST_ADDED_MS} ms added: {', '.join(slow)}")


if __name__ == "__main__":
    main()

"""The speaking half of a Pipecat bot."""

import asyncio
from contextlib import asynccontextmanager

from pipecat.frames.frames import (
    EndFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TTSAudioRawFrame,
    TTSTextFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from turns import until


class Loudspeaker(BaseOutputTransport):
    """Takes audio in real time."""

    def __init__(self):
        super().__init__(TransportParams(audio_out_enabled=True))

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        await asyncio.sleep(frame.num_frames / frame.sample_rate)
        return True


class Bot(FrameProcessor):
    """Feeds a pipeline, and keeps what comes out at its end."""

    def __init__(self, processors, rate):
        super().__init__()
        self.frames = []
        self.errors = []
        self.worker = PipelineWorker(
            Pipeline([*processors, self]),
            enable_rtvi=False,
            params=PipelineParams(audio_out_sample_rate=rate, enable_metrics=True),
        )
        self.worker.add_event_handler("on_pipeline_error", lambda _, frame: self.errors.append(frame.error))

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        self.frames.append(frame)
        await self.push_frame(frame, direction)

    async def send(self, *frames):
        await self.worker.queue_frames(frames)

    async def reply(self, *tokens):
        """A whole turn of the language model's. Returns once it has come out."""
        before = len(self.of(LLMFullResponseEndFrame))
        await self.send(LLMFullResponseStartFrame(), *map(LLMTextFrame, tokens), LLMFullResponseEndFrame())
        await until(lambda: len(self.of(LLMFullResponseEndFrame)) > before)

    def of(self, kind):
        return [frame for frame in self.frames if isinstance(frame, kind)]

    @property
    def audio(self):
        return b"".join(frame.audio for frame in self.of(TTSAudioRawFrame))

    @property
    def words(self):
        return [frame.text for frame in self.of(TTSTextFrame)]


@asynccontextmanager
async def running(*processors, rate=24000):
    bot, runner = Bot(processors, rate), WorkerRunner(handle_sigint=False)
    await runner.add_workers(bot.worker)
    run = asyncio.create_task(runner.run())
    try:
        yield bot
    finally:
        await bot.send(EndFrame())
        await asyncio.wait_for(run, 60)

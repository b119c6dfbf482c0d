"""The speaking half of a LiveKit agent, without a room."""

import asyncio
import time
from contextlib import asynccontextmanager

from livekit.agents import Agent, AgentSession
from livekit.agents.voice.io import AudioOutput, AudioOutputCapabilities
from livekit.agents.voice.transcription.synchronizer import TranscriptSynchronizer


class Loudspeaker(AudioOutput):
    """Plays in real time."""

    def __init__(self):
        super().__init__(label="loudspeaker", capabilities=AudioOutputCapabilities(pause=False))
        self.audio = b""
        self.began = self._finish = None
        self._length = 0

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if self.began is None:
            self.began = time.time()
            self.on_playback_started(created_at=self.began)
        self.audio += bytes(frame.data)
        self._length += frame.duration

    def flush(self):
        super().flush()
        if self.began and not self._finish:
            left = self.began + self._length - time.time()
            self._finish = asyncio.get_running_loop().call_later(left, self._stop, False)

    def clear_buffer(self):
        if self.began:
            self._stop(True)

    def _stop(self, interrupted):
        if self._finish:
            self._finish.cancel()
        position = min(time.time() - self.began, self._length)
        self.began, self._finish, self._length = None, None, 0
        self.on_playback_finished(playback_position=position, interrupted=interrupted)


@asynccontextmanager
async def running(tts):
    loudspeaker = Loudspeaker()
    synchronizer = TranscriptSynchronizer(next_in_chain_audio=loudspeaker, next_in_chain_text=None)
    # The default turn detectors would call LiveKit's cloud.
    turns = {"turn_detection": "manual", "interruption": {"mode": "vad", "resume_false_interruption": False}}
    session = AgentSession(tts=tts, vad=None, turn_handling=turns, use_tts_aligned_transcript=True)
    session.output.audio, session.output.transcription = synchronizer.audio_output, synchronizer.text_output
    async with tts, session:
        await session.start(Agent(instructions=""), record=False)
        yield session, loudspeaker
    await synchronizer.aclose()

"""Vartalaap as a Pipecat TTS service."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, cast

from loguru import logger
from pipecat.frames.frames import EndFrame, Frame, TTSAudioRawFrame
from pipecat.processors.frame_processor import FrameProcessorSetup
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TextAggregationMode, TTSService
from pipecat.utils.errors import ErrorCategory, classify_http_status_code
from pipecat.utils.types import NOT_GIVEN, NotGiven

from vartalaap_client.client import Client
from vartalaap_client.live_text import LiveText
from vartalaap_client.protocol import (
    NATIVE_RATE,
    PCM_RATES,
    Digits,
    Options,
    Profile,
    SpeechError,
    Word,
    silence,
)

KEEPALIVE_SECONDS = 1


@dataclass
class VartalaapTTSSettings(TTSSettings):
    """`None` is the server's default. The voice decides the language, and there is one model."""

    style: str | NotGiven | None = NOT_GIVEN
    speed: float | NotGiven | None = NOT_GIVEN
    digits: Digits | NotGiven | None = NOT_GIVEN
    profile: Profile | NotGiven | None = NOT_GIVEN
    temperature: float | NotGiven | None = NOT_GIVEN
    seed: int | NotGiven | None = NOT_GIVEN


class _Turn(NamedTuple):
    text: LiveText
    speaker: asyncio.Task[None]


class VartalaapTTSService(TTSService):
    """Speaks each turn as one utterance. Other arguments are those of Pipecat's `TTSService`."""

    Settings = VartalaapTTSSettings

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | None = None,
        settings: VartalaapTTSSettings | None = None,
        **kwargs: Any,
    ) -> None:
        names = (setting.name for setting in fields(self.Settings) if setting.name != "extra")
        stored = self.Settings.from_mapping(dict.fromkeys(names))
        stored.apply_update(settings or self.Settings())
        # The server knows better than a sentence splitter where speech can safely start, but a bot's own
        # rewriting would miss whatever is cut across tokens.
        rewritten = kwargs.get("text_transforms") or kwargs.get("text_filters")
        defaults: dict[str, Any] = {
            "text_aggregation_mode": TextAggregationMode.SENTENCE if rewritten else TextAggregationMode.TOKEN,
            "append_trailing_space": True,
            "push_text_frames": False,
            "push_start_frame": True,
            "push_stop_frames": True,
        }
        super().__init__(settings=stored, **defaults | kwargs)
        self._client = Client(url, api_key)
        self._turns: dict[str, _Turn] = {}
        # Pipecat plays turns in order, so a bot never needs more than one of the server's streams.
        self._one_at_a_time = asyncio.Lock()

    def can_generate_metrics(self) -> bool:
        return True

    @property
    def supports_processing_metrics(self) -> bool:
        return False

    async def setup(self, setup: FrameProcessorSetup) -> None:  # type: ignore[override]
        await super().setup(setup)
        try:
            await self._client.connect()
        except SpeechError as error:
            logger.warning(f"{self}: {error}")
            await self._call_event_handler("on_connection_error", str(error))
        else:
            await self._call_event_handler("on_connected")

    async def stop(self, frame: EndFrame) -> None:
        for turn in self._turns.values():
            turn.text.end()
        await super().stop(frame)

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        for context_id in list(self._turns):
            await self._drop(context_id)
        await self._client.aclose()
        await self._call_event_handler("on_disconnected")

    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Frame | None, None]:
        if context_id not in self._turns:
            live = LiveText()
            speaker = self.create_task(self._speak(context_id, live, self._options()))
            self._turns[context_id] = _Turn(live, speaker)
        self._turns[context_id].text.append(text)
        # Text from outside any turn is never flushed by Pipecat.
        if context_id != self._turn_context_id:
            await self.flush_audio(context_id)
        await self.start_tts_usage_metrics(text)
        yield None

    async def flush_audio(self, context_id: str | None = None) -> None:
        if turn := self._turns.get(context_id or self.get_active_audio_context_id() or ""):
            turn.text.end()

    async def on_audio_context_interrupted(self, context_id: str) -> None:
        await self.stop_all_metrics()  # type: ignore[no-untyped-call]
        await self._drop(context_id)

    async def on_audio_context_completed(self, context_id: str) -> None:
        await self._drop(context_id)

    async def _drop(self, context_id: str) -> None:
        if turn := self._turns.pop(context_id, None):
            await self.cancel_task(turn.speaker)

    async def _speak(self, context_id: str, text: LiveText, options: Options) -> None:
        keeper = self.create_task(self._keep_open(context_id))
        try:
            await self._relay(context_id, text, options)
        except SpeechError as error:
            await self._report(error, context_id)
            # The rest of the turn is let go: it may begin in the middle of an amount.
            async for _ in text.messages():
                pass
        finally:
            keeper.cancel()
        await self.remove_audio_context(context_id)

    async def _keep_open(self, context_id: str) -> None:
        """Pipecat closes a context after 3 s of quiet, which a pause of the language model can outlast."""
        while True:
            await asyncio.sleep(KEEPALIVE_SECONDS)
            self._refresh_audio_context(context_id)

    async def _relay(self, context_id: str, text: LiveText, options: Options) -> None:
        heard = False
        async with self._one_at_a_time, aclosing(self._client.speak(text, **options)) as speech:
            async for item in speech:
                if isinstance(item, Word):
                    await self.add_word_timestamps([(item.text, item.start)], context_id)
                else:
                    heard = True
                    await self._play(item, context_id)
        if not heard:
            await self._play(silence(self._rate), context_id)

    async def _report(self, error: SpeechError, context_id: str) -> None:
        category = classify_http_status_code(error.status) if error.status else ErrorCategory.CONNECTIVITY
        # Pipecat retires a service for an invalid request, or for three turns without audio. A text that
        # is refused is no reason to: the next turn will have another.
        if str(error).startswith("text"):
            category = ErrorCategory.APPLICATION
            await self._play(silence(self._rate), context_id)
        await self.push_error(f"Vartalaap: {error}", error, category=category)

    async def _play(self, audio: bytes, context_id: str) -> None:
        frame = TTSAudioRawFrame(audio, self._rate, 1, context_id=context_id)
        await self.append_to_audio_context(context_id, frame)

    def _options(self) -> Options:
        chosen = {name: value for name, value in self._settings.given_fields().items() if value is not None}
        return cast(Options, chosen | {"output_format": f"pcm_{self._rate}", "timestamps": True})

    @property
    def _rate(self) -> int:
        # The output transport resamples to any rate that the server lacks.
        return self.sample_rate if self.sample_rate in PCM_RATES else NATIVE_RATE

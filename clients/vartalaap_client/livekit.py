"""Vartalaap as a LiveKit Agents TTS."""

import asyncio
from contextlib import aclosing, suppress
from typing import Never, Unpack

from livekit.agents import APIConnectionError, APIConnectOptions, APIStatusError, tts, utils
from livekit.agents.types import DEFAULT_API_CONNECT_OPTIONS, TimedString

from vartalaap_client.client import Client
from vartalaap_client.live_text import LiveText
from vartalaap_client.protocol import NATIVE_RATE, PCM_RATES, Delivery, Options, SpeechError, Word, silence


class TTS(tts.TTS[Never]):
    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | None = None,
        sample_rate: int = NATIVE_RATE,
        **delivery: Unpack[Delivery],
    ) -> None:
        if sample_rate not in PCM_RATES:
            raise ValueError(f"sample_rate must be one of {PCM_RATES}")
        super().__init__(
            capabilities=tts.TTSCapabilities(streaming=True, aligned_transcript=True),
            sample_rate=sample_rate,
            num_channels=1,
        )
        self._client = Client(url, api_key)
        self._delivery = delivery
        self._warming: asyncio.Task[None] | None = None

    @property
    def model(self) -> str:
        return "kokoro-82m"

    @property
    def provider(self) -> str:
        return "Vartalaap"

    def update_options(self, **delivery: Unpack[Delivery]) -> None:
        """Takes effect from the next stream."""
        self._delivery |= delivery

    def stream(
        self, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> tts.SynthesizeStream:
        options: Options = {**self._delivery, "output_format": f"pcm_{self.sample_rate}", "timestamps": True}
        return _Stream(self, conn_options, self._client, options)

    def synthesize(
        self, text: str, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> tts.ChunkedStream:
        return self._synthesize_with_stream(text, conn_options=conn_options)

    def prewarm(self) -> None:
        self._warming = self._warming or asyncio.create_task(self._warm())

    async def aclose(self) -> None:
        if self._warming:
            await utils.aio.cancel_and_wait(self._warming)
        await self._client.aclose()

    async def _warm(self) -> None:
        # The first stream will meet the same fault, and can report it.
        with suppress(SpeechError):
            await self._client.connect()


class _Stream(tts.SynthesizeStream):
    def __init__(self, owner: TTS, conn_options: APIConnectOptions, client: Client, options: Options) -> None:
        super().__init__(tts=owner, conn_options=conn_options)
        self._client = client
        self._options = options

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        request_id = utils.shortuuid()
        output_emitter.initialize(
            request_id=request_id,
            sample_rate=self._tts.sample_rate,
            num_channels=1,
            mime_type="audio/pcm",
            stream=True,
        )
        output_emitter.start_segment(segment_id=request_id)
        text = LiveText()
        writer = asyncio.create_task(self._write(text))
        try:
            await self._relay(text, output_emitter)
        except SpeechError as error:
            if error.status is None:
                raise APIConnectionError(str(error)) from error
            raise APIStatusError(str(error), status_code=error.status) from error
        finally:
            await utils.aio.cancel_and_wait(writer)

    async def _write(self, text: LiveText) -> None:
        async for piece in self._input_ch:
            # A stream carries one segment, so a flush ends it.
            if not isinstance(piece, str):
                break
            self._mark_started()
            text.append(piece)
        text.end()

    async def _relay(self, text: LiveText, emitter: tts.AudioEmitter) -> None:
        heard = False
        # LiveKit does the retrying, as its session's options say.
        speech = self._client.speak(text, retries=0, patience=self._conn_options.timeout, **self._options)
        async with aclosing(speech):
            async for item in speech:
                if isinstance(item, Word):
                    emitter.push_timed_transcript(TimedString(f"{item.text} ", item.start, item.end))
                else:
                    heard = True
                    emitter.push(item)
        if not heard and self._pushed_text.strip():
            emitter.push(silence(self._tts.sample_rate))

"""`POST /v1/audio/speech`: OpenAI's speech API, for the clients that are written against it."""

import base64
import re
from collections.abc import AsyncIterator, Container
from functools import partial
from typing import Annotated, Any, Literal

import msgspec
from litestar import post
from litestar.types import ASGIApp
from msgspec import Meta

from vartalaap.api.auth import service_of
from vartalaap.api.http import HttpRequest, error_response, typed
from vartalaap.api.rest import Repack, audio_response
from vartalaap.errors import ApiError
from vartalaap.events import Audio, End, Header, Output
from vartalaap.request import MAX_CHARACTERS, SpeechRequest, parse_speech
from vartalaap.text.normalise.patterns import DEVANAGARI

# Each of OpenAI's voices speaks any language, so each stands for two of ours: US English and Hinglish.
ALIASES = {
    "alloy": ("kiara", "saanvi"),
    "coral": ("grace", "meera"),
    "marin": ("hannah", "kavya"),
    "nova": ("emily", "isha"),
    "sage": ("zoe", "neha"),
    "shimmer": ("olivia", "shreya"),
    "ash": ("kevin", "sahil"),
    "ballad": ("lucas", "aarav"),
    "cedar": ("noah", "rohan"),
    "echo": ("owen", "vikram"),
    "fable": ("henry", "kabir"),
    "onyx": ("james", "mahesh"),
    "verse": ("miles", "nikhil"),
}
# Fields of `/v1/tts` that work here too.
OWN_FIELDS = ("raw", "digits", "style", "postfx", "profile", "temperature", "seed", "request_id")

_HINDI = re.compile(f"[{DEVANAGARI}]")
_ERROR_KINDS = {
    401: ("invalid_request_error", "invalid_api_key"),
    402: ("insufficient_quota", "insufficient_quota"),
    500: ("server_error", None),
    503: ("server_error", None),
}


class VoiceReference(msgspec.Struct):
    id: str


class OpenAiRequest(msgspec.Struct):
    input: Annotated[str, Meta(max_length=4096, examples=["Your parcel is on its way."])]
    voice: str | VoiceReference = "alloy"
    model: str = "tts-1"
    response_format: Literal["mp3", "opus", "aac", "flac", "wav", "pcm"] = "mp3"
    speed: Annotated[float, Meta(ge=0.25, le=4)] = 1.0
    stream_format: Literal["audio", "sse"] = "audio"

    def speaker(self, voices: Container[str]) -> str:
        name = self.voice if isinstance(self.voice, str) else self.voice.id
        if name in voices or name not in ALIASES:
            return name
        # Some clients let only OpenAI's names through as the voice, but take any model.
        if self.model in voices:
            return self.model
        english, hinglish = ALIASES[name]
        return hinglish if _HINDI.search(self.input) else english


class OpenAiError(msgspec.Struct):
    message: str
    type: str
    param: str | None
    code: str | None


class OpenAiErrorBody(msgspec.Struct):
    error: OpenAiError


def _error_body(error: ApiError) -> OpenAiErrorBody:
    kind, code = _ERROR_KINDS.get(error.status, ("invalid_request_error", None))
    message = re.sub(r"^text\b", "input", error.detail or error.message)
    # A refusal starts with the name of the field at fault, if there is one.
    named = re.sub("^unknown ", "", message).replace(":", " ").partition(" ")[0]
    param = named if named in (*OpenAiRequest.__struct_fields__, *OWN_FIELDS) else None
    return OpenAiErrorBody(OpenAiError(message, kind, param, code))


@post("/v1/audio/speech", exception_handlers={Exception: partial(error_response, shape=_error_body)})
async def openai_speech(request: HttpRequest) -> ASGIApp:
    return audio_response(request, "openai", partial(_translated, voices=service_of(request).voices))


def _translated(fields: dict[str, Any], voices: Container[str]) -> tuple[SpeechRequest, Repack | None]:
    asked = typed({"input": ""} | fields, OpenAiRequest)
    text = asked.input.strip()
    own = {name: fields[name] for name in OWN_FIELDS if name in fields}
    checked = parse_speech(own | {"text": text[:MAX_CHARACTERS], "voice": asked.speaker(voices)})
    # These three go beyond what `/v1/tts` takes, so they are set after its checks.
    encoding = "pcm16" if asked.response_format == "pcm" else asked.response_format
    speech = msgspec.structs.replace(checked, text=text, speed=asked.speed, output_format=encoding)
    return speech, partial(_as_events, speech=speech) if asked.stream_format == "sse" else None


async def _as_events(output: AsyncIterator[Output], speech: SpeechRequest) -> AsyncIterator[Output]:
    async for item in output:
        if isinstance(item, Header):
            yield Header(b"", "text/event-stream")
        if isinstance(item, Header | Audio) and item.data:
            yield _event(type="speech.audio.delta", audio=base64.b64encode(item.data).decode())
        if isinstance(item, End):
            charged = len(speech.text)
            usage = {"input_tokens": charged, "output_tokens": 0, "total_tokens": charged}
            yield _event(type="speech.audio.done", usage=usage)


def _event(**fields: Any) -> Audio:
    return Audio(b"data: " + msgspec.json.encode(fields) + b"\n\n", samples=0)

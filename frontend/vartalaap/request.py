"""A request for speech: its fields, and the checks that need nothing but the request itself."""

import json
import re
import uuid
from typing import Annotated, Any, TypeVar, cast, get_args

import msgspec
from msgspec import Meta

from vartalaap.audio.encoders import Encoding, Format, OutputFormat
from vartalaap.audio.postfx import Profile
from vartalaap.errors import ApiError, field_and_problem
from vartalaap.text.words import Digits
from vartalaap.voices.expressions import EXPRESSIONS
from vartalaap_engine.contract import SAMPLE_RATE

MAX_CHARACTERS = 4000
# It is echoed in a header, which can carry nothing else.
REQUEST_ID = re.compile(r"[ -~]{0,200}")
# Room for the longest text with every character escaped, many times over.
MAX_MESSAGE_BYTES = 1 << 20
# Longer than any valid value.
LONGEST_OPTION = 256
SURROGATE = re.compile("[\ud800-\udfff]")
STYLES = ("", "neutral", *EXPRESSIONS)


def _documented(**schema: Any) -> Meta:
    """Limits for the OpenAPI document. They are checked by hand, as the API fixes each message."""
    return Meta(extra_json_schema=schema)


class TextRequest(msgspec.Struct):
    """The fields that decide what is said."""

    text: Annotated[str, _documented(examples=["Callback +44 00000 19024 पर करें।"])] = ""
    voice: str = "saanvi"
    raw: bool = False
    digits: Annotated[str, _documented(enum=["", *get_args(Digits)])] = ""
    en_digits: bool = False

    def check(self) -> None:
        self.text = self.text.strip()
        _require(bool(self.text), "text is empty")
        check_length(self.text)

    def digit_mode(self) -> Digits:
        """Asked only for Hinglish voices: the others ignore the field, whatever it holds."""
        _require(self.digits in ("", *get_args(Digits)), "digits must be hi, mixed or en")
        return cast(Digits, self.digits or ("mixed" if self.en_digits else "hi"))


class SpeechRequest(TextRequest):
    format: Annotated[str, _documented(enum=list(get_args(Format)))] = "wav"
    output_format: Annotated[str, _documented(enum=["", *get_args(OutputFormat)])] = ""
    stream: bool = True
    style: Annotated[str, _documented(enum=list(STYLES))] = ""
    postfx: bool = True
    profile: Annotated[str, _documented(enum=list(get_args(Profile)))] = "default"
    temperature: Annotated[float, _documented(minimum=0, maximum=2)] = 0.3
    seed: int | None = None
    request_id: Annotated[str, _documented(pattern=f"^{REQUEST_ID.pattern}$")] = ""
    sample_rate: Annotated[float, _documented(enum=[SAMPLE_RATE])] = SAMPLE_RATE
    speed: Annotated[float, _documented(minimum=0.5, maximum=2)] = 1.0

    def check(self) -> None:
        super().check()
        self.check_options()

    def check_options(self) -> None:
        _require(
            self.style in STYLES, f"unknown style {quoted(self.style)}; styles: {', '.join(EXPRESSIONS)}"
        )
        _require(self.format in get_args(Format), "format must be pcm16, wav or opus")
        _require(self.profile in get_args(Profile), "profile must be default or telephony")
        _require(self.sample_rate == SAMPLE_RATE, f"sample_rate must be {SAMPLE_RATE}")
        _require(0.5 <= self.speed <= 2, "speed must be between 0.5 and 2 (1.0 = the voice's natural pace)")
        _require(0 <= self.temperature <= 2, "temperature must be in [0, 2]")
        _check_request_id(self.request_id)
        _require(
            self.output_format in ("", *get_args(OutputFormat)),
            f"output_format must be one of {', '.join(get_args(OutputFormat))}",
        )

    @property
    def encoding(self) -> Encoding:
        return cast(Encoding, self.output_format or self.format)


class SocketRequest(SpeechRequest):
    timestamps: bool = False


class LiveRequest(SocketRequest):
    """The options of an utterance whose text is still to come."""

    def check(self) -> None:
        self.check_options()


R = TypeVar("R", bound=TextRequest)


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ApiError(413, f"text longer than {MAX_CHARACTERS} characters")


def read_fields(message: str | bytes) -> dict[str, Any]:
    """A JSON object's fields. One that is null counts as not given."""
    try:
        fields = json.loads(message)
    except (ValueError, RecursionError) as error:
        raise ApiError(400, f"invalid JSON: {error}") from None
    _require(isinstance(fields, dict), "expected a JSON object")
    return {name: value for name, value in fields.items() if value is not None}


def request_id_in(fields: dict[str, Any]) -> str:
    """The id under which to answer, even if the request turns out to be refused."""
    given = fields.get("request_id")
    return given if given and isinstance(given, str) and REQUEST_ID.fullmatch(given) else uuid.uuid4().hex


def request_id_named_in(fields: dict[str, Any]) -> str:
    """For a message about an utterance, which no id of our making could stand in for."""
    _require(fields.get("request_id", "") != "", f"{fields['type']} needs a request_id")
    return _check_request_id(fields["request_id"])


def _check_request_id(given: object) -> str:
    if not (isinstance(given, str) and REQUEST_ID.fullmatch(given)):
        raise ApiError(400, "request_id must be at most 200 printable ASCII characters, with no line breaks")
    return given


def parse_speech(fields: dict[str, Any], kind: type[SpeechRequest] = SpeechRequest) -> SpeechRequest:
    request = parse({"speed": fields.get("pace", 1.0)} | fields, kind)
    request.request_id = request_id_in(fields)
    return request


def parse(fields: dict[str, Any], kind: type[R]) -> R:
    known = {name: fields[name] for name in kind.__struct_fields__ if name in fields}
    for name, value in known.items():
        if isinstance(value, str):
            _require(not SURROGATE.search(value), f"{name}: has a lone surrogate")
            # Some are checked only when the request's turn comes, and would be kept whole until then.
            known[name] = value if name == "text" else value[:LONGEST_OPTION]
    try:
        request = msgspec.convert(known, kind)
    except msgspec.ValidationError as error:
        raise ApiError(400, ": ".join(field_and_problem(error))) from None
    request.check()
    return request


def quoted(value: str) -> str:
    """A caller's value, cut to a length fit for a message."""
    return value if len(value) <= 60 else value[:60] + "…"


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise ApiError(400, message)

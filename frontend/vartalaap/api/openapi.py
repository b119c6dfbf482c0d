"""The OpenAPI document. Handlers read their own bodies, so Litestar could not write it for them."""

from importlib.metadata import version
from typing import Any

import msgspec
from litestar import get

from vartalaap.accounts.usage import UsagePage
from vartalaap.api.dictionary import Entries
from vartalaap.api.http import ErrorBody
from vartalaap.api.lookups import MAX_PAGE, Reading, Status, VoiceList
from vartalaap.api.openai import OWN_FIELDS, OpenAiErrorBody, OpenAiRequest
from vartalaap.audio.encoders import CONTENT_TYPES
from vartalaap.request import SpeechRequest, TextRequest
from vartalaap.text.normalise.dictionary import MAX_ENTRIES, MAX_READING_CHARACTERS, MAX_WORD_CHARACTERS

Json = dict[str, Any]

REQUESTS = (SpeechRequest, TextRequest, OpenAiRequest, Entries)
ANSWERS = (Reading, VoiceList, UsagePage, Status, ErrorBody, OpenAiErrorBody)
ERRORS = {
    400: "The request is not valid",
    401: "The key is missing or not valid",
    402: "The key is out of credits",
    403: "The key may not use this voice",
    404: "There is no such entry",
    408: "The body did not arrive",
    413: "The text, the dictionary or the body is too long",
    500: "The engine failed",
    503: "The service is busy or cannot speak; see Retry-After",
}
SPEAKING_ERRORS = [400, 401, 402, 403, 408, 413, 500, 503]
ABOUT = (
    "Streaming text-to-speech for voice agents. OpenAPI cannot describe the WebSocket at `/v1/tts/stream`, "
    "which takes the fields of `/v1/tts`: see `docs/api.md` and `docs/live.md`."
)


@get("/openapi.json", sync_to_thread=False)
def openapi() -> Json:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Vartalaap", "version": version("vartalaap"), "description": ABOUT},
        "security": [{"key": []}, {"bearer": []}],
        "paths": _speaking() | _dictionary() | _lookups(),
        "components": {
            "schemas": _schemas(),
            "securitySchemes": {
                "key": {"type": "apiKey", "in": "header", "name": "x-api-key"},
                "bearer": {"type": "http", "scheme": "bearer"},
            },
        },
    }


def _schemas() -> Json:
    _, schemas = msgspec.json.schema_components(
        [*REQUESTS, *ANSWERS], ref_template="#/components/schemas/{name}"
    )
    for request in (SpeechRequest, TextRequest):
        schemas[request.__name__]["required"] = ["text"]
    speech = schemas[SpeechRequest.__name__]["properties"]
    speech["pace"] = speech["speed"]
    schemas[OpenAiRequest.__name__]["properties"] |= {name: speech[name] for name in OWN_FIELDS}
    schemas[Entries.__name__]["properties"]["entries"]["maxItems"] = MAX_ENTRIES
    schemas[Entries.__name__]["examples"] = [{"entries": [{"word": "Zorvane", "say": "zor vain"}]}]
    for name, field in schemas["Entry"]["properties"].items():
        field["maxLength"] = MAX_WORD_CHARACTERS if name == "word" else MAX_READING_CHARACTERS
    return schemas


def _speaking() -> Json:
    audio = {name: {"schema": {"type": "string", "format": "binary"}} for name in CONTENT_TYPES}
    events: Json = {"text/event-stream": {}}
    return {
        "/v1/tts": {"post": _operation("Speak", audio, SPEAKING_ERRORS, requestBody=_body(SpeechRequest))},
        "/v1/audio/speech": {
            "post": _operation(
                "Speak, for OpenAI's clients",
                audio | events,
                SPEAKING_ERRORS,
                OpenAiErrorBody,
                requestBody=_body(OpenAiRequest),
            )
        },
    }


def _dictionary() -> Json:
    entries, errors = _json(Entries), [400, 401, 408, 413, 503]
    csv = {"schema": {"type": "string"}, "example": "word,say\nZorvane,zor vain\n"}
    upload = {"required": True, "content": entries | {"text/csv": csv}}
    word = {"name": "word", "in": "query", "required": True, "schema": {"type": "string"}}
    return {
        "/v1/dictionary": {
            "get": _operation("The key's pronunciation dictionary", entries, [401, 503]),
            "patch": _operation("Add or correct entries", entries, errors, requestBody=upload),
            "put": _operation("Replace all the entries", entries, errors, requestBody=upload),
            "delete": _operation("Remove one entry", entries, [400, 401, 404, 503], parameters=[word]),
        }
    }


def _lookups() -> Json:
    paging = [
        {"name": "limit", "in": "query", "schema": {"type": "integer", "minimum": 1, "maximum": MAX_PAGE}},
        {"name": "cursor", "in": "query", "schema": {"type": "string"}},
    ]
    return {
        "/v1/normalize": {
            "post": _operation(
                "Show how a text would be read",
                _json(Reading),
                [400, 401, 403, 408, 413, 503],
                requestBody=_body(TextRequest),
            )
        },
        "/v1/usage": {
            "get": _operation(
                "The key's balance and log", _json(UsagePage), [400, 401, 503], parameters=paging
            )
        },
        "/v1/voices": {"get": _operation("List the voices", _json(VoiceList), [], security=[])},
        "/health": {"get": _operation("Whether the service can speak", _json(Status), [503], security=[])},
    }


def _operation(summary: str, content: Json, errors: list[int], shape: type = ErrorBody, **rest: Any) -> Json:
    failures = {str(status): {"description": ERRORS[status], "content": _json(shape)} for status in errors}
    return {
        "summary": summary,
        "responses": {"200": {"description": "OK", "content": content}, **failures},
        **rest,
    }


def _body(schema: type) -> Json:
    return {"required": True, "content": _json(schema)}


def _json(schema: type) -> Json:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema.__name__}"}}}

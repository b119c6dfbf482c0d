"""The OpenAPI document. Handlers read their own bodies, so Litestar could not write it for them."""

from importlib.metadata import version
from typing import Any

import msgspec
from litestar import get

from vartalaap.accounts.usage import UsagePage
from vartalaap.api.http import ErrorBody
from vartalaap.api.lookups import MAX_PAGE, Reading, Status, VoiceList
from vartalaap.request import SpeechRequest, TextRequest

Json = dict[str, Any]

SCHEMAS = (SpeechRequest, TextRequest, Reading, VoiceList, UsagePage, Status, ErrorBody)
ERRORS = {
    400: "The request is not valid",
    401: "The key is missing or not valid",
    402: "The key is out of credits",
    403: "The key may not use this voice",
    408: "The body did not arrive",
    413: "The text or the body is too long",
    500: "The engine failed",
    503: "The service is busy or cannot speak; see Retry-After",
}


@get("/openapi.json", sync_to_thread=False)
def openapi() -> Json:
    _, schemas = msgspec.json.schema_components(SCHEMAS, ref_template="#/components/schemas/{name}")
    for request in (SpeechRequest, TextRequest):
        schemas[request.__name__]["required"] = ["text"]
    speech = schemas[SpeechRequest.__name__]["properties"]
    speech["pace"] = speech["speed"]
    audio = {
        name: {"schema": {"type": "string", "format": "binary"}}
        for name in ("audio/wav", "audio/pcm", "audio/ogg")
    }
    paging = [
        {"name": "limit", "in": "query", "schema": {"type": "integer", "minimum": 1, "maximum": MAX_PAGE}},
        {"name": "cursor", "in": "query", "schema": {"type": "string"}},
    ]
    return {
        "openapi": "3.1.0",
        "info": {"title": "Vartalaap", "version": version("vartalaap")},
        "security": [{"key": []}, {"bearer": []}],
        "paths": {
            "/v1/tts": {"post": _operation("Speak", audio, [*ERRORS], requestBody=_body(SpeechRequest))},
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
            "/health": {
                "get": _operation("Whether the service can speak", _json(Status), [503], security=[])
            },
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "key": {"type": "apiKey", "in": "header", "name": "x-api-key"},
                "bearer": {"type": "http", "scheme": "bearer"},
            },
        },
    }


def _operation(summary: str, content: Json, errors: list[int], **rest: Any) -> Json:
    failures = {
        str(status): {"description": ERRORS[status], "content": _json(ErrorBody)} for status in errors
    }
    return {
        "summary": summary,
        "responses": {"200": {"description": "OK", "content": content}, **failures},
        **rest,
    }


def _body(schema: type) -> Json:
    return {"required": True, "content": _json(schema)}


def _json(schema: type) -> Json:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema.__name__}"}}}

"""The routes that answer in JSON."""

from typing import Annotated

import msgspec
from litestar import get, post
from litestar.params import FromQuery, QueryParameter

from vartalaap.accounts.trips import unavailable
from vartalaap.accounts.usage import UsagePage
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.http import REQUEST_BYTES, HttpRequest, body_fields
from vartalaap.draft import read_whole
from vartalaap.errors import ApiError
from vartalaap.request import TextRequest, parse
from vartalaap.text.words import Language

MAX_PAGE = 1000


class Status(msgspec.Struct):
    status: str


class VoiceEntry(msgspec.Struct):
    id: str
    language: Language
    gender: str
    styles: tuple[str, ...]
    description: str
    blend: bool


class VoiceList(msgspec.Struct):
    voices: list[VoiceEntry]


class Reading(msgspec.Struct):
    normalized: str
    chunks: list[str]


@get("/health")
async def health(request: HttpRequest) -> Status:
    service = service_of(request)
    service.refuse_if_draining()
    if not service.ledger.is_available:
        raise unavailable()
    if not await service.health.can_speak():
        raise ApiError(503, "worker gone", retry_after=1)
    return Status("ok")


@get("/v1/voices")
async def voices(request: HttpRequest) -> VoiceList:
    recipes = ((name, voice.recipe) for name, voice in service_of(request).voices.items())
    return VoiceList(
        [
            VoiceEntry(
                name,
                recipe.language,
                recipe.gender,
                recipe.styles,
                recipe.description,
                len(recipe.sources) > 1,
            )
            for name, recipe in recipes
        ]
    )


@post("/v1/normalize", status_code=200)
async def normalize(request: HttpRequest) -> Reading:
    service, key = service_of(request), await authenticate(request)
    asked = parse(await body_fields(request, key), TextRequest)
    _, reader = service.cast(asked, key)
    with service.quotas.memory(key, REQUEST_BYTES):
        script = await read_whole(reader, asked.text, key.id)
    return Reading(script.normalized, [chunk.text for chunk in script.chunks])


@get("/v1/usage")
async def usage(
    request: HttpRequest,
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_PAGE)] = 100,
    cursor: FromQuery[str | None] = None,
) -> UsagePage:
    return await service_of(request).ledger.usage(await authenticate(request), limit, cursor)

"""`/v1/dictionary`: the calling key's own pronunciations."""

from collections.abc import Iterable
from functools import partial

import msgspec
from litestar import Controller, delete, get, patch, put
from litestar.params import FromQuery

from vartalaap.accounts.dictionaries import Change, check_size
from vartalaap.accounts.keys import Key
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.http import HttpRequest, body_bytes, typed
from vartalaap.api.spreadsheet import read_entries
from vartalaap.errors import ApiError
from vartalaap.request import quoted, read_fields
from vartalaap.text.normalise.dictionary import Entry, checked
from vartalaap.threads import on_thread

# The last is what browsers on Windows call a .csv file.
CSV_TYPES = ("text/csv", "text/tab-separated-values", "application/vnd.ms-excel")


class Entries(msgspec.Struct):
    entries: list[Entry]


class DictionaryRoutes(Controller):
    path = "/v1/dictionary"

    @get()
    async def show(self, request: HttpRequest) -> Entries:
        return Entries(await service_of(request).ledger.dictionaries.entries(await authenticate(request)))

    @put()
    async def replace(self, request: HttpRequest) -> Entries:
        key = await authenticate(request)
        uploaded = await _uploaded(request, key)
        return await _edit(request, key, lambda _: uploaded)

    @patch()
    async def add(self, request: HttpRequest) -> Entries:
        key = await authenticate(request)
        uploaded = await _uploaded(request, key)
        return await _edit(request, key, lambda entries: entries + uploaded)

    @delete(status_code=200)
    async def remove(self, request: HttpRequest, word: FromQuery[str]) -> Entries:
        key = await authenticate(request)
        unwanted = checked(Entry(word, say="nothing")).key

        def without_it(entries: list[Entry]) -> list[Entry]:
            kept = [entry for entry in entries if entry.key != unwanted]
            if kept == entries:
                raise ApiError(404, f"no entry for {quoted(word)}")
            return kept

        return await _edit(request, key, without_it)


async def _edit(request: HttpRequest, key: Key, change: Change) -> Entries:
    return Entries(await service_of(request).ledger.dictionaries.edit(key, change))


async def _uploaded(request: HttpRequest, key: Key) -> list[Entry]:
    read = _from_csv if request.content_type[0].lower() in CSV_TYPES else _from_json
    body = await body_bytes(request, key)
    with service_of(request).quotas.memory(key, len(body)):
        return await on_thread(key.id, partial(read, body))


def _from_csv(body: bytes) -> list[Entry]:
    # More likely the wrong sheet than a wish to lose every entry.
    if not (entries := _all_checked(read_entries(body))):
        raise ApiError(400, "the file has no entries")
    return entries


def _from_json(body: bytes) -> list[Entry]:
    try:
        fields = read_fields(body)
    except ApiError as error:
        raise ApiError(400, f"{error.message} (a CSV file needs Content-Type: text/csv)") from None
    if isinstance(listed := fields.get("entries"), list):
        fields["entries"] = [_without_nulls(entry) if isinstance(entry, dict) else entry for entry in listed]
    return _all_checked((f"entries[{at}]", entry) for at, entry in enumerate(typed(fields, Entries).entries))


def _without_nulls(entry: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in entry.items() if value is not None}


def _all_checked(placed: Iterable[tuple[str, Entry]]) -> list[Entry]:
    found: dict[str, tuple[str, Entry]] = {}
    for count, (place, given) in enumerate(placed, 1):
        check_size(count)
        try:
            entry = checked(given)
        except ApiError as error:
            raise ApiError(400, f"{place}: {error.message}") from None
        first_place, first = found.setdefault(entry.key, (place, entry))
        if (first.say, first.phonemes) != (entry.say, entry.phonemes):
            raise ApiError(400, f"{place}: {entry.word} is read differently in {first_place}")
    return [entry for _, entry in found.values()]

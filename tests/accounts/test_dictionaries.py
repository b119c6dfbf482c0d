import asyncio

import pytest
import sqlalchemy as sa

from vartalaap.accounts.database import database
from vartalaap.accounts.dictionaries import Dictionaries
from vartalaap.accounts.keys import create_key, find_key
from vartalaap.accounts.ledger import Ledger
from vartalaap.errors import ApiError
from vartalaap.text.normalise.dictionary import MAX_ENTRIES, Entry

pytestmark = pytest.mark.anyio
ZORVANE = Entry("Zorvane", say="ज़ोरवेन")


@pytest.fixture
def key(engine):
    return find_key(engine, create_key(engine))


def adding(*entries):
    return lambda before: [*before, *entries]


def found(dictionaries, key):
    return [mention.entry for mention in dictionaries.of(key).mentions("Call Zorvane now.", 0)]


async def test_a_change_reaches_another_server_a_later_one_and_no_other_key(settings, engine, key):
    with database(settings) as its_own:
        async with Ledger(engine, "") as here, Ledger(its_own, "") as there:
            for change, expected in [(adding(ZORVANE), [ZORVANE]), (lambda _: [], [])] * 2:
                await here.dictionaries.edit(key, change)
                assert found(here.dictionaries, key) == expected
                async with asyncio.timeout(20):
                    while found(there.dictionaries, key) != expected:  # noqa: ASYNC110
                        await asyncio.sleep(0.02)
    await Dictionaries(engine).edit(key, adding(ZORVANE))
    async with Ledger(engine, "") as later:
        assert found(later.dictionaries, key) == [ZORVANE]
        assert found(later.dictionaries, find_key(engine, create_key(engine))) == []


async def test_speaking_takes_no_trip_to_the_database(engine, key):
    dictionaries, statements = Dictionaries(engine), []
    await dictionaries.edit(key, adding(ZORVANE))
    sa.event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call))
    assert (found(dictionaries, key), statements) == ([ZORVANE], [])


async def test_changes_made_at_once_are_all_kept(engine, key):
    entries = [Entry(f"word{letter}", say=letter) for letter in "abcdef"]
    await asyncio.gather(*(Dictionaries(engine).edit(key, adding(entry)) for entry in entries))
    assert set(await Dictionaries(engine).entries(key)) == set(entries)


async def test_a_full_dictionary_takes_corrections_and_no_more_words(engine, key):
    dictionaries = Dictionaries(engine)
    await dictionaries.edit(key, adding(*(Entry(f"w{n}", say="a") for n in range(MAX_ENTRIES))))
    corrected = await dictionaries.edit(key, adding(Entry("w0", say="b")))
    with pytest.raises(ApiError, match="at most 1000 entries"):
        await dictionaries.edit(key, adding(ZORVANE))
    assert (await dictionaries.entries(key), corrected[0].say) == (corrected, "b")


def test_nothing_is_spoken_before_the_dictionaries_have_been_read(engine, key):
    with pytest.raises(ApiError, match="unavailable"):
        Dictionaries(engine).of(key)

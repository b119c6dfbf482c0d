import asyncio
import multiprocessing
import os
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from vartalaap.accounts import balances, outbox, trips
from vartalaap.accounts import ledger as ledger_module
from vartalaap.accounts.database import open_database
from vartalaap.accounts.keys import create_key, find_key, revoke_key
from vartalaap.accounts.ledger import Ledger
from vartalaap.accounts.usage import entries
from vartalaap.errors import ApiError

pytestmark = pytest.mark.anyio
BILLING = "https://example.com/billing"


class Clock:
    now = datetime(2027, 1, 31, 23, 0, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def ledger(engine, clock):
    async with Ledger(engine, BILLING, clock) as ledger:
        yield ledger


@pytest.fixture
def new_key(engine):
    return lambda **terms: find_key(engine, create_key(engine, **terms))


async def speak(ledger, key, characters, request_id="r"):
    (await ledger.reserve(key, characters)).settle(request_id, "saanvi", 1.5)


async def refusal(attempt):
    with pytest.raises(ApiError) as caught:
        await attempt
    return caught.value


async def eventually(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@contextmanager
def table_missing(engine, table):
    with engine.begin() as connection:
        connection.exec_driver_sql(f"ALTER TABLE {table} RENAME TO away")
    yield
    with engine.begin() as connection:
        connection.exec_driver_sql(f"ALTER TABLE away RENAME TO {table}")


async def test_a_new_key_works_at_once_with_its_voices(engine, ledger):
    limited = await ledger.authenticate(create_key(engine, voices=["saanvi"]))
    assert (limited.allows("saanvi"), limited.allows("sahil")) == (True, False)
    assert (await ledger.authenticate(create_key(engine))).allows("sahil")


async def test_nothing_but_the_secret_is_a_key(engine, ledger):
    secret = create_key(engine, name="bank")
    key = await ledger.authenticate(secret)
    for wrong in ["", "bank", key.id, secret[:-1], secret.upper(), secret + "\ud800", "\0", "' OR 1=1 --"]:
        error = await refusal(ledger.authenticate(wrong))
        assert (error.status, error.message) == (401, "invalid api key")


async def test_a_revoked_key_stops_though_it_is_in_constant_use(engine, ledger):
    secret = create_key(engine)
    revoke_key(engine, await ledger.authenticate(secret))

    async def use_for_two_seconds():
        for _ in range(20):
            await asyncio.sleep(0.1)
            await ledger.authenticate(secret)

    assert (await refusal(use_for_two_seconds())).status == 401


async def test_a_known_unmetered_key_is_admitted_without_the_database(engine, ledger):
    secret = create_key(engine)
    await ledger.authenticate(secret)
    with table_missing(engine, "api_keys"):
        await speak(ledger, await ledger.authenticate(secret), 40)
    page = await ledger.usage(await ledger.authenticate(secret), 10)
    assert (page.balance, page.plan) == (None, None)
    assert [(entry.characters, entry.from_credits) for entry in page.entries] == [(40, 0)]


async def test_the_last_credit_admits_one_more_utterance(engine, ledger, new_key):
    key = new_key(credits=31)
    await speak(ledger, key, 30, "same")
    await speak(ledger, key, 30, "same")
    error = await refusal(ledger.reserve(key, 1))
    assert error.status == 402
    assert error.message == f"out of credits: top up at {BILLING} (or move to a monthly plan)"
    assert (await ledger.usage(key, 10)).balance == -29
    balances.add_credits(engine, key, 29)
    assert (await refusal(ledger.reserve(key, 1))).status == 402
    balances.add_credits(engine, key, 1)
    await ledger.reserve(key, 1)


async def test_only_the_first_ending_counts(ledger, new_key):
    key = new_key(credits=100)
    spoken, failed, _open = [await ledger.reserve(key, size) for size in (10, 20, 40)]
    spoken.settle("first", "saanvi", 1.5)
    spoken.settle("again", "saanvi", 1.5)
    spoken.refund()
    failed.refund()
    failed.refund()
    failed.settle("late", "saanvi", 1.5)
    page = await ledger.usage(key, 10)
    assert (page.balance, page.reserved, [entry.request_id for entry in page.entries]) == (90, 40, ["first"])


async def test_a_refund_can_be_spent_at_once(ledger, new_key):
    key = new_key(credits=5)
    for _ in range(3):
        (await ledger.reserve(key, 100)).refund()
    assert (await ledger.usage(key, 10)).balance == 5


async def test_the_plan_is_spent_first_and_renews_with_the_utc_month(ledger, new_key, clock):
    key = new_key(credits=50, monthly=100)
    for characters in (80, 40, 40):
        await speak(ledger, key, characters)
    page = await ledger.usage(key, 10)
    assert [(entry.from_plan, entry.from_credits) for entry in page.entries] == [(0, 40), (20, 20), (80, 0)]
    assert (await refusal(ledger.reserve(key, 1))).status == 402
    clock.now += timedelta(hours=1)
    await speak(ledger, key, 30)
    page = await ledger.usage(key, 10)
    assert (page.balance, page.plan) == (-10, balances.Plan(monthly=100, used=30, remaining=70))


async def test_overrunning_a_plan_every_month_builds_no_debt(ledger, new_key, clock):
    key = new_key(monthly=10)
    for _ in range(13):
        await speak(ledger, key, 4000)
        assert (await refusal(ledger.reserve(key, 1))).status == 402
        assert (await ledger.usage(key, 1)).balance == 0
        clock.now += timedelta(days=31)


def _spend_everything(settings, secret, together):
    async def attempt(ledger):
        with suppress(ApiError):
            reservation = await ledger.reserve(await ledger.authenticate(secret), 7)
            await asyncio.sleep(0.01)
            reservation.settle("r", "saanvi", 1)

    async def main():
        async with Ledger(open_database(settings), BILLING) as ledger:
            together.wait()
            await asyncio.gather(*(attempt(ledger) for _ in range(60)))

    asyncio.run(main())


def test_parallel_requests_in_several_processes_overdraw_by_one_utterance(settings, engine):
    secret = create_key(engine, credits=300, monthly=200)
    engine.dispose()
    together = multiprocessing.Barrier(3)
    servers = [
        multiprocessing.Process(target=_spend_everything, args=(settings, secret, together)) for _ in range(3)
    ]
    for server in servers:
        server.start()
    for server in servers:
        server.join()
    left = balances.funds(engine, find_key(engine, secret), datetime.now(UTC))
    assert len(list(entries(engine))) == 72
    assert left == balances.Funds(-4, balances.Plan(200, 200, 0), reserved=0)


def _crash_while_speaking(settings, key):
    async def main():
        async with Ledger(open_database(settings), BILLING, Clock()) as ledger:
            await ledger.reserve(key, 100)
            os._exit(1)

    asyncio.run(main())


async def test_a_crash_costs_nothing_and_its_reservation_lapses(settings, engine, new_key, clock):
    key = new_key(credits=50)
    engine.dispose()
    server = multiprocessing.Process(target=_crash_while_speaking, args=(settings, key))
    server.start()
    server.join()
    async with Ledger(engine, BILLING, clock) as ledger:
        assert (await refusal(ledger.reserve(key, 1))).status == 402
        clock.now += timedelta(seconds=2 * balances.PERIOD_S)
        await speak(ledger, key, 10)
        page = await ledger.usage(key, 10)
    assert (page.balance, page.reserved) == (40, 0)


async def test_a_dead_servers_reservation_lapses_though_the_key_is_never_idle(engine, ledger, new_key, clock):
    key = new_key(credits=1000)
    with engine.begin() as connection:
        balances.reserve(connection, key.id, balances.Hold(), 500, clock.now)
    reserved = []
    for _ in range(4):
        await ledger.reserve(key, 1)
        reserved.append(balances.funds(engine, key, clock.now).reserved)
        clock.now += timedelta(seconds=10)
    assert reserved == [501, 502, 503, 4]


async def test_servers_whose_clocks_differ_keep_an_exact_count(engine, ledger, new_key, clock):
    key = new_key(credits=1000)
    async with Ledger(engine, BILLING, lambda: clock.now - timedelta(seconds=4)) as late:
        held = []
        for number in range(1, 25):
            held.append(await (late if number % 2 else ledger).reserve(key, number))
            if number % 3 == 0:
                held.pop(0).refund()
            await late.usage(key, 1)
            assert (await ledger.usage(key, 1)).reserved == sum(each.characters for each in held)
            clock.now += timedelta(seconds=3)


async def test_a_long_utterance_keeps_its_reservation(engine, new_key, clock, monkeypatch):
    monkeypatch.setattr(ledger_module, "RENEW_EVERY_S", 0.02)
    key = new_key(credits=50)
    async with Ledger(engine, BILLING, clock) as ledger:
        await ledger.reserve(key, 100)
        clock.now += timedelta(minutes=10)
        await eventually(lambda: balances.funds(engine, key, clock.now).reserved == 100)
        assert (await refusal(ledger.reserve(key, 1))).status == 402


async def test_leaving_in_the_middle_of_reserving_frees_the_credits(engine, ledger, new_key, clock):
    key = new_key(credits=500)
    started, left = threading.Event(), threading.Event()
    sa.event.listen(engine, "after_cursor_execute", lambda *_: (started.set(), left.wait()))
    attempt = asyncio.create_task(ledger.reserve(key, 100))
    await eventually(started.is_set)
    attempt.cancel()
    await asyncio.wait([attempt])
    left.set()
    await ledger.reserve(key, 1)
    await eventually(lambda: balances.funds(engine, key, clock.now).reserved == 1)


async def test_charges_reach_the_database_unasked_and_on_exit(engine, new_key, clock):
    key = new_key(credits=5000)
    async with Ledger(engine, BILLING, clock) as ledger:
        await speak(ledger, key, 10)
        await eventually(lambda: list(entries(engine)))
        for reservation in [await ledger.reserve(key, 1) for _ in range(outbox.BATCH + 1)]:
            reservation.settle("r", "saanvi", 1)
        await ledger.reserve(key, 500)
    assert balances.funds(engine, key, clock.now) == balances.Funds(4990 - 501, None, reserved=0)


async def test_a_database_failure_is_a_plain_503_and_loses_no_charge(engine, ledger, new_key, caplog):
    key, secret = new_key(credits=100), create_key(engine)
    reservation = await ledger.reserve(key, 10)
    with table_missing(engine, "api_keys"):
        reservation.settle("private-id", "saanvi", 1)
        for attempt in (ledger.authenticate(secret), ledger.reserve(key, 1), ledger.usage(key, 1)):
            error = await refusal(attempt)
            assert (error.status, error.message) == (503, "the accounts database is unavailable; retry")
    assert "api_keys" in caplog.text
    assert not any(private in caplog.text for private in (secret, "private-id", "SELECT", "UPDATE"))
    page = await ledger.usage(key, 10)
    assert (page.balance, len(page.entries)) == (90, 1)


async def test_a_database_that_can_only_be_read_is_unavailable(engine, ledger, new_key, monkeypatch):
    key = new_key(credits=100)
    monkeypatch.setattr(trips, "PATIENCE_S", 0.5)
    with table_missing(engine, "api_keys"):
        await refusal(ledger.reserve(key, 1))
        await eventually(lambda: not ledger.is_available)
    await eventually(lambda: ledger.is_available)


async def test_a_commit_whose_answer_is_lost_is_charged_once(engine, ledger, new_key, monkeypatch):
    def commit_then_fail(*arguments):
        monkeypatch.undo()
        balances.record(*arguments)
        raise sa.exc.OperationalError(None, None, OSError("connection lost"))

    key = new_key(credits=100)
    await speak(ledger, key, 10)
    monkeypatch.setattr(balances, "record", commit_then_fail)
    await eventually(lambda: list(entries(engine)))
    page = await ledger.usage(key, 10)
    assert (page.balance, page.reserved, len(page.entries)) == (90, 0, 1)


async def test_a_confirmed_charge_is_in_the_database(engine, ledger, new_key):
    (reservation := await ledger.reserve(new_key(), 10)).settle("r", "saanvi", 1)
    await reservation.confirm()
    assert len(list(entries(engine))) == 1


async def test_a_charge_that_arrives_too_late_is_taken_back(engine, ledger, new_key, monkeypatch):
    key, thawed = new_key(credits=100, monthly=4), threading.Event()
    (reservation := await ledger.reserve(key, 10)).settle("r", "saanvi", 1)
    sa.event.listen(engine, "commit", lambda _: thawed.wait(20))
    with monkeypatch.context() as patch:
        for module in (ledger_module, trips):
            patch.setattr(module, "PATIENCE_S", 0.2)
        assert (await refusal(reservation.confirm())).message == "worker gone"
        assert not ledger.is_available and (await refusal(ledger.reserve(key, 1))).status == 503
    thawed.set()
    page = await ledger.usage(key, 10)
    assert (page.balance, page.plan.used, page.reserved, page.entries) == (100, 0, 0, [])
    assert ledger.is_available


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
async def test_dropped_connections_go_unnoticed(engine, ledger, new_key):
    key = new_key(credits=100)
    with engine.connect() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    await speak(ledger, key, 10)
    assert (await ledger.usage(key, 10)).balance == 90


async def test_usage_is_paged_newest_first_and_private(ledger, new_key, clock):
    key, other = new_key(), new_key()
    ids = ["पहला 🙂", "'); DROP TABLE usage_log; --", "%s %(key)s", "x" * 200]
    for request_id in ids:
        await speak(ledger, key, 10, request_id)
        await speak(ledger, other, 10, "other")
    first = await ledger.usage(key, 2)
    await speak(ledger, key, 10, "between pages")
    second = await ledger.usage(key, 2, first.next_cursor)
    assert [entry.request_id for entry in first.entries + second.entries] == ids[::-1]
    assert second.next_cursor is None
    assert first.entries[0].time.isoformat() == "2027-01-31T23:00:00+00:00"
    for cursor in (first.next_cursor, "7", "\0"):
        assert (await refusal(ledger.usage(other, 2, cursor))).status == 400


async def test_an_unstorable_request_id_does_not_stop_billing(ledger, new_key):
    key = new_key(credits=100)
    await speak(ledger, key, 10, "a\0b\ud800")
    assert [entry.request_id for entry in (await ledger.usage(key, 1)).entries] == ["a?b?"]


async def test_reservations_that_were_merged_are_charged_or_refunded_as_one(ledger, new_key):
    key = new_key(credits=100)
    for finish in (lambda first: first.refund(), lambda first: first.settle("r", "saanvi", 1)):
        first = await ledger.reserve(key, 10)
        first.absorb(await ledger.reserve(key, 5))
        finish(first)
        first.absorb(await ledger.reserve(key, 7))
    page = await ledger.usage(key, 10)
    assert (page.balance, page.reserved, [entry.characters for entry in page.entries]) == (85, 0, [15])

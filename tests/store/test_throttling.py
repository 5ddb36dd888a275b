"""Writes of every size on a table that throttles, and how long retries may take."""

from dataclasses import replace

import pytest

from infra.sizing import SECONDS
from peer_revenue.accounts.account import Account
from peer_revenue.store import dynamo
from peer_revenue.store.base import MAX_BODY_BYTES, Conflict, Delete, Key, Put, Throttled
from peer_revenue.store.retry import REQUEST_RETRY_SECONDS, request_deadline, retried, write_all
from peer_revenue.upgrade.backup import export_lines, restore_lines
from tests.support.memory import MemoryStore
from tests.support.stores import contents
from tests.support.throttling import UNITS_A_SECOND, ThrottlingTable
from tests.support.world import World, few_words


@pytest.fixture
def table(monkeypatch):
    return ThrottlingTable(monkeypatch)


def puts(items, size):
    return [Put(Key("p", f"{number:04d}"), "x" * size, None) for number in range(items)]


@pytest.mark.parametrize(("items", "size"), [(5, MAX_BODY_BYTES), (30, 130_000), (300, 6000), (2000, 10)])
def test_any_amount_is_written_to_one_partition_and_deleted_again(table, items, size):
    written = puts(items, size)
    write_all(table.store, written)
    assert (len(contents(table.memory)), table.throttled > 0) == (items, True)
    assert table.largest_write <= UNITS_A_SECOND
    write_all(table.store, [Delete(put.key) for put in written])
    assert contents(table.memory) == {}


def test_a_backup_with_large_items_is_restored(table):
    source = MemoryStore()
    write_all(source, puts(30, 130_000))
    lines = list(export_lines(source))
    assert restore_lines(table.store, lambda: lines) == 30
    assert contents(table.memory) == contents(source)


def test_throttling_that_lasts_is_not_taken_for_a_lost_race(table):
    table.units_a_second = table.units_left = 0
    with pytest.raises(Throttled):
        table.store.write(puts(2, 10))
    assert table.seconds > 5


def test_retries_within_retries_share_one_deadline_in_a_request(table):
    @retried
    def contended():
        table.store.write(puts(1, MAX_BODY_BYTES))
        raise Conflict

    with request_deadline(), pytest.raises((Conflict, Throttled)):
        contended()
    assert REQUEST_RETRY_SECONDS - 1 <= table.seconds <= REQUEST_RETRY_SECONDS
    table.store.write(puts(1, MAX_BODY_BYTES))


def test_the_last_call_that_a_request_may_start_ends_within_its_function():
    config = dynamo.CONFIG
    tries = config.retries["total_max_attempts"]
    # botocore pauses for up to 1, 2, 4... seconds between tries.
    slowest_call = tries * (config.connect_timeout + config.read_timeout) + 2 ** (tries - 1) - 1
    assert REQUEST_RETRY_SECONDS + slowest_call < min(SECONDS.values())


def test_a_queue_of_large_portfolios_is_served_a_few_at_a_time(table, monkeypatch):
    few_words(monkeypatch)
    world = World(table.store)
    world.settle(reasoning=3)
    tokens = [world.sign_up(f"player{number}") for number in range(19)]
    world.close()
    assert {world.order(token, "buy", 1).json["status"] for token in tokens} == {"queued"}
    # Each as large as a portfolio of every word.
    put = Account.put
    monkeypatch.setattr(Account, "put", lambda self: replace(put(self), body=put(self).body + " " * 30_000))
    world.settle(reasoning=3)
    assert {world.get("/orders", token)["orders"][0]["status"] for token in tokens} == {"filled"}
    assert table.largest_write <= UNITS_A_SECOND

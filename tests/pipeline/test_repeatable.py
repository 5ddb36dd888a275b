"""Whatever dies or runs twice, the store ends the same."""

from datetime import date, timedelta
from itertools import count

import pytest

from peer_revenue.features.trading.trading import Broker
from peer_revenue.papers.calendar import expect_days, read_calendar
from peer_revenue.papers.intake import record_listing
from peer_revenue.pipeline.steps import catch_up
from tests.support.memory import MemoryStore
from tests.support.stores import Killed, Watched, contents, dying
from tests.support.world import World, entry, few_words, listing

DAYS = [date(2025, 9, 2), date(2025, 9, 3)]


@pytest.fixture
def evening(monkeypatch):
    """A store with a long, a doomed short and a queue, and two listings that are about to arrive."""
    few_words(monkeypatch)
    world = World(MemoryStore())
    first = listing(world.next_day, reasoning=3, memory=5)
    world.settle(first)
    ada, bob = world.sign_up("ada"), world.sign_up("bob")
    world.order(ada, "buy", 10, "MEM")
    world.order(bob, "short", 10)
    world.close()
    world.order(ada, "sell", 5, "MEM")
    world.order(bob, "buy", 5, "MEM", limit_price="1")
    world.now += timedelta(days=1)
    changes = [
        entry(DAYS[0], id=first[0].id, type="replace", abstract="Now about prompts."),
        entry(DAYS[0], id=first[1].id, type="cross", categories=["cs.DC", "cs.OS"]),
    ]
    listings = [listing(DAYS[0], 120, reasoning=90, memory=9) + changes, listing(DAYS[1], memory=5)]

    def ingest(store):
        expect_days(store, DAYS, "import")
        for day, entries in reversed(list(zip(DAYS, listings, strict=True))):
            record_listing(store, day, entries, "import")

    def price(store, **options):
        catch_up(Broker(store, lambda: world.now, offline=False), **options)

    clean = MemoryStore(world.store.scan())
    ingest(clean)
    price(clean)
    assert read_calendar(clean).settled == DAYS[1]
    return lambda: MemoryStore(world.store.scan()), ingest, price, contents(clean)


def test_importing_and_pricing_again_writes_nothing(evening):
    copy, ingest, price, _ = evening
    store = Watched(copy())
    ingest(store)
    price(store)
    store.calls.clear()
    ingest(store)
    price(store)
    assert "write" not in store.calls


def test_killed_at_any_write_and_run_again(evening):
    copy, ingest, price, expected = evening
    for write_number in count(1):
        store = copy()
        try:
            ingest(doomed := dying(store, write_number))
            price(doomed)
            break
        except Killed:
            ingest(store)
            price(store)
        assert contents(store) == expected, write_number
    assert write_number > 20


def test_overtaken_by_a_second_pricer_at_any_call(evening):
    copy, ingest, price, expected = evening
    ingest(sealed := copy())
    price(counted := Watched(MemoryStore(sealed.scan())))
    for call_number in range(len(counted.calls)):
        store, calls = MemoryStore(sealed.scan()), count()
        price(Watched(store, lambda *_, s=store, c=calls, n=call_number: next(c) == n and price(s)))
        assert contents(store) == expected, call_number


def test_out_of_time_the_next_run_carries_on(evening):
    copy, ingest, price, expected = evening
    ingest(store := copy())
    runs = 0
    while contents(store) != expected and runs < 30:
        steps = iter([True, True])
        price(store, has_time=lambda steps=steps: next(steps, False))
        runs += 1
    assert 5 < runs < 30


def test_a_failure_in_discovery_does_not_hold_up_settlement(evening, monkeypatch):
    copy, ingest, price, _ = evening
    monkeypatch.setattr("peer_revenue.pipeline.steps.after_settlement", lambda *_: 1 / 0)
    ingest(store := copy())
    price(store)
    assert read_calendar(store).settled == DAYS[1]

from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest

from peer_revenue.features.status.health import watch_progress
from peer_revenue.papers.intake import record_listing
from peer_revenue.search.state import STATE
from peer_revenue.store.base import Delete
from tests.support.stores import contents
from tests.support.world import PASSWORD, few_words, listing


@pytest.fixture(autouse=True)
def _few_words(monkeypatch):
    few_words(monkeypatch)


def failing(world, **after):
    world.now += timedelta(**after)
    watch_progress(world.runtime)
    reply = world.api("GET", "/health")
    assert (reply.status in (200, 503), reply.headers["Cache-Control"]) == (True, "no-store")
    return reply.json["figures"]["failing"].split(",") if reply.status == 503 else []


def test_work_that_waits_is_healthy_until_it_has_stood_still_too_long(world):
    assert (failing(world), contents(world.store)) == ([], {})
    world.settle()
    assert failing(world, days=3) == []
    record_listing(world.store, world.next_day, listing(world.next_day), "import")
    assert failing(world) == failing(world, minutes=14) == []
    assert failing(world, minutes=1) == ["index"]
    assert sorted(failing(world, minutes=45)) == ["index", "settlement"]
    world.price()
    assert world.api("GET", "/health").json == {"healthy": True}


def test_a_lost_index_fails_until_it_is_rebuilt(world):
    world.settle()
    world.store.write([Delete(STATE)])
    assert failing(world) == ["index"]
    world.index()
    assert failing(world) == []


def test_a_listing_that_is_late_fails(system):
    system.start()
    system.index()
    assert failing(system) == []
    assert "listing" in failing(system, days=4)


def test_a_disk_that_is_nearly_full_fails(world, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=99_000_000))
    assert failing(world) == ["store"]


def test_a_store_that_refuses_a_sign_up_fails_until_it_takes_one(world):
    def sign_up():
        body = {"handle": f"player{next(numbers)}", "password": PASSWORD}
        return world.api("POST", "/accounts", body).status

    numbers = count()
    world.store._db.execute("PRAGMA max_page_count = 1")
    while sign_up() == 201:
        pass
    assert (sign_up(), failing(world)) == (503, ["store"])
    world.store._db.execute("PRAGMA max_page_count = 1000")
    assert (failing(world), sign_up()) == ([], 201)

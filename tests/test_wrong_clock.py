"""What is stored while the clock is a year ahead holds nothing up once it has been corrected."""

from datetime import timedelta

import pytest

from peer_revenue.accounts.throttle import ORDERS
from peer_revenue.errors import TooMany
from peer_revenue.features.status.health import find_faults, watch_progress
from peer_revenue.ingest.state import LEASE, Backoff, IngestState, read_state
from peer_revenue.papers.intake import record_listing
from tests.support.fake_arxiv import Answer
from tests.support.following import MON, TUE
from tests.support.world import PASSWORD, few_words, listing

YEAR = timedelta(days=364)


@pytest.fixture(autouse=True)
def _few_words(monkeypatch):
    few_words(monkeypatch)


def test_an_address_can_sign_in_and_is_still_limited(world):
    def sign_in(password):
        return world.api("POST", "/sessions", {"handle": "ada", "password": password})

    world.sign_up()
    world.now += YEAR
    while sign_in("wrong").status == 401:
        pass
    world.now -= YEAR
    assert sign_in(PASSWORD).status == 201
    while (reply := sign_in("wrong")).status == 401:
        pass
    assert reply.headers["Retry-After"] == "900"


def test_a_window_opened_by_a_clock_a_little_ahead_still_counts(world):
    window = ORDERS.spend(None, world.now + timedelta(seconds=30), ORDERS.most)
    with pytest.raises(TooMany):
        ORDERS.spend(window, world.now)


def test_work_that_stands_still_fails_health(world):
    world.settle()
    record_listing(world.store, world.next_day, listing(world.next_day), "import")
    for step in (YEAR, -YEAR, timedelta(minutes=15)):
        world.now += step
        watch_progress(world.runtime)
    assert list(find_faults(world.runtime)) == ["index"]


def test_a_lease_is_over(world):
    assert IngestState(held_until=world.now + LEASE).is_held(world.now)
    assert not IngestState(held_until=world.now + YEAR).is_held(world.now)


def test_a_stop_that_arxiv_asked_for_keeps_its_length(world):
    now, day, ahead = world.now, timedelta(days=1), timedelta(days=3)
    stop = Backoff(cause="forbidden", reason="403", failures=1, retry_at=now + ahead + day)
    state = IngestState(last_request=now + ahead, services={"rss": stop}, partial={MON: now + YEAR})
    assert [state.put_clock_back(now), state.put_clock_back(now)] == [True, False]
    assert (stop.retry_at, state.partial[MON]) == (now + day, now)


@pytest.mark.parametrize("first_run", [False, True])
def test_the_next_listing_comes_and_settles_and_no_later_day_is_awaited(system, first_run):
    if not first_run:
        system.start()
    system.arxiv.fail("", Answer(503))
    system.at(MON + YEAR, "08:00").run(seconds=600, history=1)
    assert read_state(system.store)[0].missing[-1] == MON + YEAR
    system.arxiv.recover()
    system.announce(TUE)
    system.at(TUE, "08:00").run(history=1)
    status = system.status
    assert (status["settled"], status["market"], status["waiting_for"]) == (str(TUE), "open", [])
    assert read_state(system.store)[1].harvest.last <= TUE


def test_a_clock_that_is_behind_undoes_nothing(system):
    system.start()
    system.at(MON, "09:00").run()
    harvest = read_state(system.store)[1].harvest
    system.at(MON - YEAR, "08:00").run()
    assert read_state(system.store)[1].harvest == harvest is not None

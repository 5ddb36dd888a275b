import json
import sqlite3
from contextlib import suppress
from itertools import count

import pytest

from peer_revenue.accounts.account import find_account
from peer_revenue.errors import NotReady
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.base import FORMAT, Key, NewerFormat, Put
from peer_revenue.upgrade import runner
from peer_revenue.upgrade.backup import export_lines
from peer_revenue.upgrade.runner import stored_format, upgrade_store
from peer_revenue.upgrade.steps import Step
from tests.support.memory import MemoryStore
from tests.support.stores import Killed, Watched, contents, dying


@pytest.fixture
def pieces(monkeypatch):
    """Three steps of three pieces, one of them for a format that the store already has. Lists the pieces done."""
    done = []

    def step(format_, name):
        def run(store, place):
            for piece in (piece for piece in "abc" if piece > (place or "")):
                store.write([Put(Key(name, piece), "{}", None)])
                done.append(name + piece)
                yield piece

        return Step(format_, name, run)

    monkeypatch.setattr(runner, "STEPS", [step(1, "0"), step(2, "1"), step(2, "2")])
    return done


def test_steps_run_in_order_once_and_report_their_progress(released_store, pieces):
    lines = []
    assert upgrade_store(released_store, lines.append)
    assert not upgrade_store(released_store, lines.append)
    assert pieces == ["1a", "1b", "1c", "2a", "2b", "2c"]
    assert lines[1:3] == ["1: a", "1: b"]


def test_a_killed_upgrade_repeats_at_most_the_piece_that_it_was_in(released_store, pieces):
    items = list(released_store.scan())
    for write in count(1):
        pieces.clear()
        with suppress(Killed):
            upgrade_store(dying(store := MemoryStore(items), write))
            break
        assert read_calendar(store).format == 1
        upgrade_store(store)
        assert (len(set(pieces)), len(pieces) <= 7, read_calendar(store).format) == (6, True, FORMAT)
    assert write > 12


def test_the_real_steps_killed_at_every_write_end_with_the_same_store(released_store):
    """Each run gets one write further than the last, so every write is once the last before a kill."""
    items = list(released_store.scan())
    upgrade_store(calm := MemoryStore(items))
    store, writes, stuck = MemoryStore(items), 1, None
    while stored_format(store) < FORMAT:
        with suppress(Killed):
            upgrade_store(dying(store, writes + 1))
        progress = store.get(runner.UPGRADE)
        writes, stuck = writes + 1 if progress == stuck else 1, progress
    assert contents(store) == contents(calm)


def test_the_site_is_readable_after_every_write_of_the_upgrade(released_store, game):
    store = MemoryStore(released_store.scan())
    world, statuses = game.play(store), set()

    def read(name, _):
        if name == "write":
            statuses.update(world.request("GET", path).status for path in ("/", f"/words/{game.discovered}"))

    upgrade_store(Watched(store, after=read))
    assert statuses == {200}


def test_a_store_with_accounts_and_no_listing_is_upgraded_too(released_store, pieces):
    store = MemoryStore(
        item for item in released_store.scan() if item.key.pk.startswith(("account", "handle"))
    )
    assert upgrade_store(store)
    assert (len(pieces), stored_format(store)) == (6, FORMAT)


def test_an_empty_store_stays_empty_for_a_restore(store):
    assert not upgrade_store(store)
    assert contents(store) == {}


def test_half_an_upgrade_cannot_be_exported_under_either_label(released_store, pieces):
    with pytest.raises(Killed):
        upgrade_store(dying(released_store, 4))
    with pytest.raises(NotReady, match="upgrade"):
        list(export_lines(released_store))


@pytest.mark.parametrize("inside", [lambda body: body, lambda body: body["portfolio"]])
def test_an_item_with_a_field_from_a_later_release_is_refused_and_kept(world, inside):
    world.settle(reasoning=3)
    token = world.sign_up()
    item = world.store.get(find_account(world.store, "ada").key)
    inside(body := json.loads(item.body))["badges"] = ["gold"]
    world.store.write([Put(item.key, json.dumps(body), item.revision)])
    assert world.order(token, "buy", 1).refusal == (503, "newer_format")
    assert json.loads(world.store.get(item.key).body) == body


def test_an_open_store_stops_writing_once_a_later_release_has_upgraded_it(store):
    sqlite3.connect(store.path).execute(f"PRAGMA user_version = {FORMAT + 1}").connection.close()
    with pytest.raises(NewerFormat):
        store.write([Put(Key("some", "item"), "{}", None)])
    assert contents(store) == {}

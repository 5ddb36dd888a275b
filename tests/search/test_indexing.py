"""The index follows the store, through replacements, kills, races and damage."""

import os
import shutil
import time
from contextlib import suppress
from itertools import count

import pytest
from click.testing import CliRunner

from peer_revenue.cli.operating import reindex
from peer_revenue.features.trading.trading import Broker
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.intake import arriving_ids, record_listing
from peer_revenue.pipeline.after_settlement import MAX_TRIES
from peer_revenue.pipeline.steps import catch_up
from peer_revenue.search import indexing
from peer_revenue.search.indexing import start_rebuild, update_index
from peer_revenue.search.opening import open_index
from peer_revenue.search.query import EVERY_PAPER
from peer_revenue.search.state import STATE, read_index_state
from peer_revenue.store.base import Delete
from peer_revenue.store.files import FolderFiles
from peer_revenue.store.sqlite import SqliteStore
from peer_revenue.upgrade.backup import export_lines, restore_lines
from tests.support.memory import MemoryStore
from tests.support.searching import WatchedFiles, found, old_papers
from tests.support.stores import Killed, Watched, dying
from tests.support.world import World, entry


def total(world, text=""):
    return world.get(f"/search?q={text}")["total"]


def arrive(world, *entries):
    """Readable, but the pipeline has yet to run."""
    world.day = world.next_day
    made = [entry(world.day, **fields) for fields in entries]
    record_listing(world.store, world.day, made, "import")
    return [one.id for one in made]


def test_an_empty_store_has_no_hits_and_stays_empty(world):
    world.index()
    assert (total(world), world.get("/curve?q=a")["points"], list(world.store.scan())) == (0, [], [])


def test_a_replacement_s_text_replaces_the_old(world):
    first, _ = arrive(world, {"abstract": "Zebras."}, {})
    world.price()
    assert total(world, "zebra") == 1
    arrive(world, {"id": first, "type": "replace", "abstract": "Okapis."})
    world.price()
    assert (total(world, "zebra"), total(world, "okapi"), total(world)) == (0, 1, 2)
    assert [point["period"] for point in world.get("/curve?q=okapi&by=day")["points"]] == ["2025-09-01"]


def test_segments_are_merged_and_old_files_removed(world, monkeypatch):
    files = world.runtime.files
    for _ in range(9):
        arrive(world, {})
        world.index()
    before = open_index(world.store, files)
    (files.folder / "stored by a writer that is still at work").touch()
    start_rebuild(world.store)
    assert len(read_index_state(world.store).segments) == 2
    world.index()
    assert files.list().keys() > read_index_state(world.store).file_names | {
        "stored by a writer that is still at work"
    }
    later = time.time() + 4000
    monkeypatch.setattr("time.time", lambda: later)
    world.index()
    assert files.list().keys() == read_index_state(world.store).file_names
    assert len(before.ids(EVERY_PAPER)) == total(world) == 9


def test_a_kill_at_any_write_leaves_a_whole_index_and_loses_nothing(tmp_path):
    world = World(MemoryStore())
    old, kept = arrive(world, {"abstract": "Zebras."}, {})
    for _ in range(6):
        world.index()
        arrive(world, {})
    world.index()
    new, _ = arrive(world, {"abstract": "Okapis."}, {"id": old, "type": "replace", "abstract": "Okapis."})
    for fatal in count():
        store, writes = MemoryStore(world.store.scan()), count()
        files = FolderFiles(shutil.copytree(world.runtime.files.folder, tmp_path / str(fatal)))

        def before(name, _, writes=writes, fatal=fatal):
            if name == "write" and next(writes) == fatal:
                raise Killed

        try:
            update_index(Watched(store, before), WatchedFiles(files.folder, before))
            break
        except Killed:
            assert (found(store, files, "zebra"), found(store, files, "okapi")) in [
                ([old], []),
                ([], [old, new]),
            ]
        update_index(store, files)
        assert (found(store, files, "okapi"), len(found(store, files))) == ([old, new], 9)
    assert fatal > 14 and kept in found(store, files)


def test_a_pricer_killed_at_any_write_leaves_the_listing_to_be_found(tmp_path):
    world = World(MemoryStore())
    (old,) = arrive(world, {"abstract": "Zebras."})
    world.price()
    arrive(world, {"id": old, "type": "replace", "abstract": "Okapis."}, {})

    def price(store, files):
        catch_up(Broker(store, lambda: world.now, offline=True), files=files)

    for fatal in count(1):
        store = MemoryStore(world.store.scan())
        files = FolderFiles(shutil.copytree(world.runtime.files.folder, tmp_path / str(fatal)))
        with suppress(Killed):
            price(dying(store, fatal), files)
            break
        price(store, files)
        assert (found(store, files, "okapi"), found(store, files, "zebra")) == ([old], [])
        assert read_calendar(store).settled == world.day
    assert fatal > 5


def test_two_indexers_at_once_index_each_paper_once(world):
    (first,) = arrive(world, {})
    world.index()
    arrive(world, {"abstract": "Zebras."}, {"id": first, "type": "replace", "abstract": "Zebras."})
    rival = [world.index]
    update_index(
        Watched(world.store, lambda name, _: name == "write" and rival and rival.pop()()), world.runtime.files
    )
    assert (rival, total(world, "zebra"), total(world)) == ([], 2, 2)


def flip(path):
    status, content = path.stat(), path.read_bytes()
    path.write_bytes(bytes([content[0] ^ 1]) + content[1:])
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "damage", [flip, os.unlink, lambda path: path.write_bytes(b""), lambda path: shutil.rmtree(path.parent)]
)
def test_a_damaged_index_says_so_until_it_is_rebuilt(world, damage):
    world.settle()
    assert total(world) == 25
    damage(next(world.runtime.files.folder.glob("*.idx.*")))
    for route in ("/search?q=a", "/curve?q=a"):
        assert world.api("GET", route).refusal == (503, "indexing")
    assert len(world.get("/papers")["papers"]) == 25
    world.index()
    assert total(world) == 25


@pytest.mark.parametrize("cause", ["no index", "other version", "damaged item"])
def test_a_store_without_a_usable_index_gets_one(world, cause):
    world.settle()
    state = read_index_state(world.store)
    state.version = 0
    put = state.put()
    world.store.write(
        [
            {
                "no index": Delete(STATE),
                "other version": put,
                "damaged item": type(put)(STATE, "{", put.expect),
            }[cause]
        ]
    )
    assert world.api("GET", "/search").refusal == (503, "indexing")
    world.index()
    assert total(world) == 25


@pytest.mark.parametrize("only_catalogue", [False, True])
def test_a_restored_store_gets_an_index(world, tmp_path, only_catalogue):
    if only_catalogue:
        store_metadata(world.store, old_papers(25))
    else:
        world.settle()
    world.index()
    lines = list(export_lines(world.store))
    restored = World(SqliteStore(tmp_path / "restored.sqlite3"))
    restore_lines(restored.store, lambda: lines)
    assert restored.api("GET", "/search").refusal == (503, "indexing")
    restored.index()
    assert total(restored) == 25


def test_search_answers_in_full_all_through_a_rebuild_and_listings_go_first(world, monkeypatch):
    for _ in range(3):
        world.settle()
    monkeypatch.setattr(indexing, "PAPERS_A_STEP", 1)
    start_rebuild(world.store)
    assert not update_index(world.store, world.runtime.files, lambda: False)
    arrive(world, {})
    totals = []
    update_index(world.store, world.runtime.files, lambda: totals.append(total(world)) or True)
    assert len(totals) > 3 and set(totals) == {76}


def test_a_rebuild_keeps_the_papers_of_a_listing_that_was_cut_off_before_its_seal(world):
    def die_at_the_seal(name, args):
        if name == "write" and any(action.key.pk == "seal" for action in args[0]):
            raise Killed

    entries = [entry(world.next_day)]
    with pytest.raises(Killed):
        record_listing(Watched(world.store, die_at_the_seal), world.next_day, entries, "import")
    world.index()
    start_rebuild(world.store)
    world.index()
    world.settle(entries)
    assert (total(world), arriving_ids(world.store)) == (1, [])


def test_reindex_replaces_every_segment(world):
    world.settle()
    before = read_index_state(world.store).file_names
    result = CliRunner().invoke(reindex, ["--data", str(world.store.path.parent)])
    assert "Indexed 25 papers" in result.output
    assert before.isdisjoint(read_index_state(world.store).file_names) and total(world) == 25


def test_an_index_that_cannot_be_written_does_not_hold_up_settlement(world):
    world.runtime.files.folder.write_text("A file where the folder should be.")
    world.settle()
    world.settle()
    assert read_calendar(world.store).settled == world.day
    world.runtime.files.folder.unlink()
    world.index()
    assert total(world) == 50


def test_indexing_that_kills_the_pricer_does_not_hold_up_settlement(world):
    def die(*_):
        raise Killed

    world.set(files=WatchedFiles(world.runtime.files.folder, die))
    for _ in range(2):
        arrive(world, *[{}] * 25)
        # As many runs as it takes for discovery, which needs the index, to be given up for the night.
        for _ in range(MAX_TRIES + 1):
            with suppress(Killed):
                world.price()
        assert read_calendar(world.store).settled == world.day

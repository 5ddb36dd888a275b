"""Listings, the catalogue, indexers, readers, damage and faults, interleaved by one seed.

As in the market's simulation, an actor is interrupted at a call by running others there.
"""

import os
import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest

from peer_revenue.arxiv.schedule import next_listing_day
from peer_revenue.errors import NotReady
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.paper import Paper
from peer_revenue.search import indexing, writing
from peer_revenue.search.indexing import index_listings, start_rebuild, update_index
from peer_revenue.search.state import read_index_state
from peer_revenue.store.base import Conflict, Unavailable
from peer_revenue.store.files import FolderFiles
from tests.support.memory import MemoryStore
from tests.support.searching import WatchedFiles, found, old_papers
from tests.support.stores import Killed, Watched
from tests.support.world import MONDAY, entry

OPERATIONS = int(os.environ.get("PEER_REVENUE_SIMULATE", 0)) or 150
ANIMALS = ("zebra", "okapi", "tapir")
FAULTS = (Killed, Unavailable, Conflict)
WEIGHTS = {"announce": 20, "harvest": 8, "index": 25, "price": 10, "read": 25, "rebuild": 3, "damage": 2}


class Simulator:
    def __init__(self, seed, folder):
        self.random, self.memory, self.plain_files = random.Random(seed), MemoryStore(), FolderFiles(folder)
        self.store = Watched(self.memory, self._before_call, self._after_call)
        self.files = WatchedFiles(folder, self._before_call)
        self.day, self.listed, self.depth, self.events = MONDAY, [], 0, Counter()
        self.due = {}
        # Every paper that a search has found. None may vanish.
        self.seen = set()

    def run(self, operations):
        while self.events["operations"] < operations:
            self._act()
            if self.random.random() < 0.1:
                self._check_at_rest()
        self._check_at_rest()
        return self.events

    def _act(self):
        self.events["operations"] += 1
        self.depth += 1
        with suppress(*FAULTS):
            getattr(self, self.random.choices(list(WEIGHTS), WEIGHTS.values())[0])()
        self.depth -= 1

    def _before_call(self, name, _):
        if self.depth < 2 and self.random.random() < 0.05:
            self._act()
        self._perhaps_fail(name, 0.02, "before")

    def _after_call(self, name, _):
        self._perhaps_fail(name, 0.1, "after")

    def _perhaps_fail(self, name, chance, when):
        if name == "write" and self.random.random() < chance:
            self.events[f"faults {when}"] += 1
            raise self.random.choice(FAULTS)

    def announce(self):
        self.day = day = next_listing_day(self.day)
        entries = [entry(day, abstract=self.random.choice(ANIMALS))]
        for old in self.random.sample(self.listed, min(len(self.listed), 1)):
            entries.append(entry(day, id=old, type="replace", abstract=self.random.choice(ANIMALS)))
        self.listed.append(entries[0].id)
        self.due[day] = entries
        self.ingest(self.store)

    def ingest(self, store):
        for day, entries in list(self.due.items()):
            record_listing(store, day, entries, "import")
            self.due.pop(day, None)

    def harvest(self):
        as_of = MONDAY + timedelta(days=self.events["operations"])
        store_metadata(self.store, old_papers(self.random.randint(1, 6), self.random.choice(ANIMALS), as_of))

    def index(self):
        update_index(self.store, self.files, lambda: self.random.random() < 0.8)

    def price(self):
        index_listings(self.store, self.files)

    def rebuild(self):
        start_rebuild(self.store)

    def damage(self):
        if (state := read_index_state(self.memory)) and state.segments:
            self.events["damage"] += 1
            self.plain_files.delete(min(self.random.choice(state.segments).sizes))

    def read(self):
        with suppress(NotReady):
            ids = found(self.memory, self.plain_files)
            assert len(ids) == len(set(ids)), "a paper is in the index twice"
            assert self.seen <= set(ids), "a paper has vanished"
            self.seen.update(ids)
            self.events["answers"] += 1

    def _check_at_rest(self):
        self.ingest(self.memory)
        update_index(self.memory, self.plain_files)
        papers = [Paper.of(item) for item in self.memory.scan() if item.key.pk.startswith("paper#")]
        for animal in ANIMALS:
            expected = sorted(paper.id for paper in papers if paper.abstract == animal)
            assert found(self.memory, self.plain_files, animal) == expected, "the index and the store differ"


@pytest.fixture(autouse=True)
def _rebuilds_take_several_steps(monkeypatch):
    monkeypatch.setattr(indexing, "PAPERS_A_STEP", 8)


def test_the_index_follows_the_store_through_races_faults_and_damage(tmp_path):
    events = Simulator(1, tmp_path).run(OPERATIONS)
    assert all(events[kind] for kind in ("faults before", "faults after", "damage", "answers")), events


def test_it_finds_a_replacement_that_leaves_the_old_text(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "without", lambda files, segments, ids: segments)
    with pytest.raises(AssertionError, match=r"twice|differ"):
        Simulator(1, tmp_path).run(OPERATIONS)

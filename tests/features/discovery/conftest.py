"""Eight weeks of invented papers, in whose second half kelp routing takes off."""

import shutil

import pytest

from peer_revenue.papers.intake import record_listing
from tests.support.memory import MemoryStore
from tests.support.world import World, entry, few_words

TICKERS = ("RSNG", "MEM", "PRMT", "LANG")


def invent(day, number):
    def paper(title, abstract, category="cs.DC", authors=None):
        authors = authors or [f"Author {number} {len(papers)}"]
        papers.append(entry(day, title=title, abstract=abstract, categories=[category], authors=authors))

    papers = []
    for n in range(8):
        paper("Nets", "It needs memory." if n < (1 if number > 20 else 6) else "Nothing to see.")
        paper("Minds", "On reasoning." if n < (6 if number > 20 else 1) else "Nothing to see.", "cs.AI")
    if number % 2:
        paper("Reef Codes and Dune Maps", "We read tide tables. On reef codes, and on dune maps.", "math.NA")
    else:
        paper("Tides", r"No $\text{tide tables}$ here.", "math.NA")
    if number > 20 or number == 5:
        paper(r"Kelp Routing in $\alpha$ Steps", "Nets are slow. We speed up kelp-\nrouting.", "cs.NI")
        paper("Kelp Routing", "On kelp routing, as all kelp routing is.", "cs.NI")
    if number > 20:
        paper("Squid Caching", "On squid caching.", authors=[f"Student {number}", "One Professor"])
    return papers


@pytest.fixture(scope="session")
def _eve():
    with pytest.MonkeyPatch.context() as patch:
        few_words(patch, *TICKERS)
        world = World(MemoryStore())
        for number in range(1, 40):
            world.settle(invent(world.next_day, number))
    day = world.next_day
    record_listing(world.store, day, invent(day, 40), "import")
    world.index()
    world.day = day
    return world


def copy_of(world):
    copy = World(MemoryStore(world.store.scan()), offline=True)
    shutil.copytree(world.runtime.files.folder, copy.runtime.files.folder, dirs_exist_ok=True)
    copy.day, copy.now = world.day, world.now
    return copy


@pytest.fixture
def eve(_eve):
    """Makes a world whose 40th listing is sealed and not yet settled: the first that can list a word."""
    return lambda: copy_of(_eve)


@pytest.fixture(scope="session")
def _market(_eve):
    world = copy_of(_eve)
    world.price()
    return world


@pytest.fixture
def market(_market):
    return copy_of(_market)


@pytest.fixture
def settle_more():
    def settle(world, listings):
        for _ in range(listings):
            world.settle(invent(world.next_day, 41))

    return settle

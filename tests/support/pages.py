"""Fixtures for tests of pages, with and without a browser."""

import shutil

import pytest

from peer_revenue.store.sqlite import SqliteStore
from tests.support.browser import CHROMIUM, NO_CHROMIUM, chromium
from tests.support.firefox import WANTS_FIREFOX, firefox
from tests.support.server import serving_here
from tests.support.world import World, entry, few_words, listing

FILLER = " The rest of this abstract is here to make it longer than the few lines that a list shows." * 6


@pytest.fixture
def few_launch_words(monkeypatch):
    few_words(monkeypatch)


def fill(world):
    world.settle(reasoning=3, memory=2)
    day = world.next_day
    known = [
        entry(
            day,
            id="2508.00001",
            title="Reasoning about queues",
            abstract=f"Reasoning is hard, and reasoning about memory is harder.{FILLER}",
            authors=["Ada Nemo", 'Kurt G\\"odel', "Chen Ibid", "Dara Lemma", "Emmy A. Noether"],
            comments="12 pages",
        ),
        entry(
            day,
            id="2508.00002",
            title="Gossip in $O(\\log n)$ rounds",
            abstract=f"We spread rumours in $\\frac{{n}}{{2}}$ steps, with no schedulers.{FILLER}",
            authors=["Ada Nemo", "Bo Erratum", "Cy Passim"],
        ),
        entry(
            day, id="2508.00003", title="Borrowed", abstract="On reasoning.", categories=["cs.LG", "cs.DC"]
        ),
    ]
    others = [paper.model_copy(update={"categories": ["cs.AI"]}) for paper in listing(day, 22, reasoning=2)]
    world.settle(known + others)


@pytest.fixture(scope="session")
def _filled(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        few_words(patch)
        fill(world := World(SqliteStore(tmp_path_factory.mktemp("site") / "store.sqlite3")))
    return world


@pytest.fixture
def site(world, _filled, few_launch_words):
    """Two listings. The second, on Tuesday 2 September, starts with three papers that the tests know."""
    _filled.store._db.backup(world.store._db)
    shutil.copytree(_filled.runtime.files.folder, world.runtime.files.folder, dirs_exist_ok=True)
    world.day, world.now = _filled.day, _filled.now
    return world


@pytest.fixture(scope="module")
def address():
    with serving_here() as served:
        yield served


@pytest.fixture(scope="session")
def browser():
    if not (WANTS_FIREFOX or CHROMIUM):
        pytest.skip(NO_CHROMIUM)
    with firefox() if WANTS_FIREFOX else chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser, address, site):
    """Opens a browser with nothing remembered. A script error, or a request to anyone else, fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        if WANTS_FIREFOX and (options.get("java_script_enabled") is False or options.get("is_mobile")):
            pytest.skip(
                "Playwright can neither turn scripts off nor imitate a phone in the machine's own Firefox"
            )
        defaults = {"base_url": address, "locale": "en-GB", "timezone_id": "Asia/Tokyo"}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or faults.append(sent.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def market(world, few_launch_words):
    """Open, with $RSNG at 120 and $MEM at 200."""
    world.settle(reasoning=3, memory=5)
    return world

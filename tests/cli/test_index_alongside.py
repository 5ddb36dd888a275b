import multiprocessing
import time

import pytest

from peer_revenue.cli import importing
from peer_revenue.cli.importing import indexing_alongside
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.changes import BULK, read_notes
from tests.support.searching import found, old_papers


@pytest.fixture(autouse=True)
def _at_once(monkeypatch):
    monkeypatch.setattr(importing, "START_AFTER_SECONDS", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)


def test_papers_are_indexed_while_the_import_goes_on(world):
    before, deadline = multiprocessing.active_children(), time.monotonic() + 60
    with indexing_alongside(world.store):
        store_metadata(world.store, old_papers(3))
        while read_notes(world.store, BULK, 1) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert len(found(world.store, world.runtime.files)) == 3
    assert multiprocessing.active_children() == before


def test_an_interrupted_import_leaves_no_process(world):
    before = set(multiprocessing.active_children())
    with pytest.raises(KeyboardInterrupt), indexing_alongside(world.store):
        while not (started := set(multiprocessing.active_children()) - before):
            time.sleep(0.01)
        raise KeyboardInterrupt
    (process := started.pop()).join(60)
    assert process.exitcode == -9

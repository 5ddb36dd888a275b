from datetime import timedelta

import pytest

from tests.support.server import run
from tests.support.world import MONDAY, listing, save_listing


@pytest.fixture
def listings(tmp_path):
    """Two days in a folder, in which "reasoning" rises and "memory" stays."""
    (folder := tmp_path / "listings").mkdir()
    for day, papers in ((MONDAY, 3), (MONDAY + timedelta(days=1), 6)):
        save_listing(folder / f"{day}.jsonl", listing(day, reasoning=papers, memory=5))
    return folder


@pytest.fixture
def data(tmp_path, listings):
    assert run("import", listings, "--data", tmp_path / "data").returncode == 0
    return tmp_path / "data"

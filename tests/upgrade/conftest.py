import pytest

from peer_revenue.store.sqlite import SqliteStore
from tests.support.released import Game
from tests.support.world import few_words


@pytest.fixture
def game(request):
    """That of format 1, unless a test gives another format as its parameter."""
    return Game(getattr(request, "param", 1))


@pytest.fixture
def released_folder(tmp_path, game):
    return game.data_folder(tmp_path / "released")


@pytest.fixture
def released_store(released_folder):
    """Opened, and not yet upgraded."""
    return SqliteStore(released_folder / "store.sqlite3")


@pytest.fixture(autouse=True)
def _one_new_launch_word(monkeypatch):
    """The released game has four launch words, and would otherwise gain hundreds."""
    few_words(monkeypatch, "RSNG", "MEM", "PRMT", "LANG", "BRANE")

import pytest

from peer_revenue.runtime import configure
from peer_revenue.store.sqlite import SqliteStore
from tests.support.subjects import fill
from tests.support.world import World, few_words


@pytest.fixture(scope="session")
def _subjects(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        few_words(patch)
        return fill(World(SqliteStore(tmp_path_factory.mktemp("ranking") / "store.sqlite3")))


@pytest.fixture
def subjects(_subjects):
    """Shared by every test, so none may add papers to it."""
    configure(_subjects.runtime)
    return _subjects


@pytest.fixture
def own_site(world, monkeypatch):
    few_words(monkeypatch)
    return fill(world)

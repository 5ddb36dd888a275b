import pytest

from tests.support.world import few_words


@pytest.fixture
def market(world, monkeypatch):
    """Open, with $RSNG at 120, $MEM at 200 and $PRMT at 80."""
    few_words(monkeypatch)
    world.settle(reasoning=3, memory=5, prompts=2)
    return world

import pytest

from peer_revenue.features.trading.audit import run_audit
from tests.support.world import few_words


@pytest.fixture
def market(world, monkeypatch):
    """Open, with $RSNG at 120 and $MEM at 200. Whatever a test does to it, the audit must be clean after."""
    few_words(monkeypatch)
    world.settle(reasoning=3, memory=5)
    yield world
    assert run_audit(world.store).differences == []

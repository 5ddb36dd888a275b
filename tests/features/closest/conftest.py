import pytest

from tests.support.closest import PAPERS, embed
from tests.support.world import entry


@pytest.fixture
def held(world, few_launch_words):
    """A dozen papers on six subjects, with no vectors."""
    world.settle([entry(**paper) for paper in PAPERS])
    return world


@pytest.fixture
def embedded(held, sentence_model):
    embed(held)
    return held

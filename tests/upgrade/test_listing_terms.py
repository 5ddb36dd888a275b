from peer_revenue.features.discovery.recent_papers import LISTING_TERMS, respell_terms
from peer_revenue.store.base import Put
from tests.support.memory import MemoryStore
from tests.support.world import World, entry


def test_terms_are_spelt_again_from_wherever_the_step_stopped():
    world = World(MemoryStore())
    for _ in range(3):
        world.settle([entry(world.next_day, title="Implicit Biases", abstract="On implicit biases.")])
    store = world.store
    due = store.query(LISTING_TERMS)
    assert ["implicit bias" in item.body for item in due] == [True] * 3
    store.write([Put(item.key, item.body.replace("bias", "biase"), None) for item in due])

    list(respell_terms(store, next(respell_terms(store, None))))
    assert [item.body for item in store.query(LISTING_TERMS)] == [item.body for item in due]

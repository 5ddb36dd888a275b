from peer_revenue.accounts.account import find_account, personal_key
from peer_revenue.store.base import Put
from peer_revenue.upgrade.small_steps import move_reading_lists
from tests.support.library import library_of, many_ids
from tests.support.stores import Killed, dying


def test_a_reading_list_is_the_library_before_during_and_after_the_upgrade(released_store, game):
    world, key = (
        game.play(released_store),
        personal_key(find_account(released_store, "ada").id, "preferences"),
    )
    released = game.answers["/me/preferences"]
    ids = [*released["reading_list"], "not an id", *many_ids(497)]
    body = released_store.get(key).body.replace('"1706.90002"', ",".join(f'"{one}"' for one in ids[1:]))
    released_store.write([Put(key, body, None, format=1)])
    for store in (dying(released_store, 1), dying(released_store, 2), released_store):
        assert list(library_of(world, game.sign_in)) == ids
        try:
            list(move_reading_lists(store, None))
        except Killed:
            assert "reading_list" in released_store.get(key).body
    assert "reading_list" not in released_store.get(key).body
    assert world.get("/me/preferences", game.sign_in).items() >= (released | {"reading_list": ids}).items()
    assert {paper["saved"] for paper in world.get("/me/library", game.sign_in)["papers"]} == {None}

from peer_revenue.accounts import credentials
from peer_revenue.accounts.account import find_account
from tests.support.world import PASSWORD


def test_a_password_is_kept_as_argon2id_at_owasps_cost(world, real_hasher, monkeypatch):
    monkeypatch.setattr(credentials, "HASHER", real_hasher)
    world.sign_up()
    assert find_account(world.store, "ada").password_hash.startswith("$argon2id$v=19$m=19456,t=2,p=1$")
    replies = [
        world.api("POST", "/sessions", {"handle": "ada", "password": one}) for one in (PASSWORD, "wrong")
    ]
    assert [reply.status for reply in replies] == [201, 401]

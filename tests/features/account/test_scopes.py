import re

import pytest

from peer_revenue.web.declaration import ANYONE, OPTIONAL
from peer_revenue.web.routing import routes

THE_MARKETS = re.compile(r"/(orders|proposals|calls|me$|me/(history|trades|news|profit|calls))")


def key_with(world, token, *scopes):
    return world.api("POST", "/me/keys", {"name": "helper", "scopes": scopes}, token).json["token"]


def test_every_route_of_the_market_needs_trade_and_no_other_write_is_open_to_read():
    guarded = [one.route for one in routes() if one.route.access not in (ANYONE, OPTIONAL)]
    assert all((one.access.value == "trade") == bool(THE_MARKETS.search(one.path)) for one in guarded)
    assert {one.method for one in guarded if one.access.value == "read"} == {"GET"}
    assert [one.path for one in guarded if one.access.value == "key"] == ["/api/v1/sessions"]


@pytest.mark.parametrize(
    ("scope", "allowed"), [("read", "look"), ("library", "look save"), ("trade", "portfolio quote buy")]
)
def test_a_key_does_what_its_scope_says_and_can_revoke_itself(world, scope, allowed):
    world.settle(reasoning=3)
    key = key_with(world, world.sign_up(), scope)
    saving = {"changes": [{"kind": "paper", "key": "2509.00001", "value": True}]}
    replies = {
        "look": world.api("GET", "/me/library", token=key),
        "save": world.api("POST", "/me/library/changes", saving, key),
        "portfolio": world.api("GET", "/me", token=key),
        "quote": world.api("GET", "/quotes/RSNG?mine=true", token=key),
        "buy": world.order(key, "buy", 2),
    }
    assert [name for name, reply in replies.items() if reply.status < 300] == allowed.split()
    assert {one.refusal for one in replies.values() if one.status > 300} == {(403, "scope_required")}
    assert world.api("DELETE", "/sessions", token=key).status == 204


def test_no_scopes_means_all_but_an_empty_or_unknown_one_is_refused(world):
    token = world.sign_up()
    assert world.api("POST", "/me/keys", {"name": "bot"}, token).json["scopes"] == [
        "read",
        "library",
        "trade",
    ]
    for scopes in ([], ["admin"]):
        assert world.api("POST", "/me/keys", {"name": "bot", "scopes": scopes}, token).status == 422

from peer_revenue.accounts.account import find_account
from peer_revenue.accounts.preferences import Change, change_preferences
from peer_revenue.features.trading.membership import delete_account
from peer_revenue.features.trading.trading import Broker
from tests.support.races import overtaken


def change(market, token, *changes):
    body = {"changes": [{"kind": kind, "key": key, "value": value} for kind, key, value in changes]}
    return market.api("POST", "/me/preferences/changes", body, token)


def test_a_refused_change_is_named_and_holds_up_no_other(market):
    token = market.sign_up()
    market.api("PUT", "/me/preferences", {"watch": [f"W{n}" for n in range(20)]}, token)
    changes = [
        ("watch", "MEM", True),
        ("watch", "W0", None),
        ("watch", "RSNG", True),
        ("watch", "RSNG", True),
    ]
    refusals = change(market, token, *changes, ("keywords", "x" * 81, True), ("apply", "x", True)).json[
        "refusals"
    ]
    assert [refusal and (refusal["code"], refusal["figures"]) for refusal in refusals] == [
        ("list_full", {"limit": 20}),
        *[None] * 3,
        ("invalid_change", {"limit": 80}),
        ("invalid_change", {}),
    ]
    assert market.get("/me/preferences", token)["watch"] == [*(f"W{n}" for n in range(1, 20)), "RSNG"]


def test_changes_that_race_both_survive(market):
    token = market.sign_up()
    account_id = find_account(market.store, "ada").id
    other = Change(kind="dismissed", key="2509.00001", value=True)
    market.set(store=overtaken(market.store, lambda: change_preferences(market.store, account_id, [other])))
    change(market, token, ("dismissed", "2509.00002", True))
    assert market.get("/me/preferences", token)["dismissed"] == ["2509.00002", "2509.00001"]


def test_a_change_that_races_a_deletion_leaves_nothing(market):
    token, broker = market.sign_up(), Broker.of(market.runtime)
    account_id = find_account(market.store, "ada").id
    market.set(store=overtaken(market.store, lambda: delete_account(broker, account_id)))
    assert change(market, token, ("keywords", "private", True)).status == 401
    assert not [item for item in market.store.scan() if "private" in item.body]


def test_a_put_replaces_the_lists_but_keeps_searches_that_it_does_not_mention(market):
    token = market.sign_up()
    change(market, token, ("searches", "kv cache", True), ("keywords", "gossip", True))
    lists = market.api("PUT", "/me/preferences", {"watch": ["cs.DC"]}, token).json
    assert lists == market.get("/me/preferences", token)
    assert (lists["watch"], lists["keywords"], lists["searches"]) == (["cs.DC"], [], ["kv cache"])
    assert market.api("PUT", "/me/preferences", {"searches": []}, token).json["searches"] == []

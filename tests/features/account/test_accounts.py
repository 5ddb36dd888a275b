import logging
from dataclasses import replace
from datetime import timedelta

import pytest

from peer_revenue.accounts import throttle
from peer_revenue.accounts.throttle import SIGN_UPS, spend
from peer_revenue.errors import TooMany
from tests.support.stores import Watched
from tests.support.world import PASSWORD

OWN_PAGE = {"origin": "https://example.org"}


def sign_in(market, password=PASSWORD, handle="ada", **options):
    return market.api("POST", "/sessions", {"handle": handle, "password": password}, **options)


def admits(market, token):
    return market.api("GET", "/me", token=token).status == 200


def test_a_handle_is_one_whatever_its_case(market):
    market.sign_up("Ada")
    assert market.api("POST", "/accounts", {"handle": "aDA", "password": PASSWORD}).refusal == (
        409,
        "handle_taken",
    )
    assert market.get("/me", sign_in(market, handle=" ADA ").json["token"])["handle"] == "Ada"


def test_a_wrong_password_and_an_unknown_handle_get_the_same_answer(market):
    market.sign_up()
    assert sign_in(market, "not it").json == sign_in(market, handle="nobody").json
    assert sign_in(market, "not it").refusal == (401, "wrong_credentials")


def test_signing_out_ends_that_sign_in_alone_and_time_ends_the_rest(market):
    first, second = market.sign_up(), sign_in(market).json["token"]
    market.api("DELETE", "/sessions", token=first)
    assert (admits(market, first), admits(market, second)) == (False, True)
    market.now += timedelta(days=90)
    assert not admits(market, second)


def test_changing_the_password_ends_other_sign_ins_and_keeps_api_keys(market):
    here, elsewhere = market.sign_up(), sign_in(market).json["token"]
    key = market.api("POST", "/me/keys", {"name": "bot"}, here).json["token"]
    market.api("POST", "/me/password", {"password": PASSWORD, "new_password": "a better one"}, here)
    assert [admits(market, token) for token in (here, elsewhere, key)] == [True, False, True]
    assert (sign_in(market).status, sign_in(market, "a better one").status) == (401, 201)


def test_a_recovery_code_works_once_and_locks_everyone_else_out(market):
    opened = market.api("POST", "/accounts", {"handle": "ada", "password": PASSWORD}).json
    key = market.api("POST", "/me/keys", {"name": "bot"}, opened["token"]).json["token"]
    typed = opened["recovery_code"].upper().replace("-", " ")
    body = {"handle": "ada", "recovery_code": typed, "password": "a better one"}
    recovered = market.api("POST", "/recoveries", body).json
    assert [admits(market, token) for token in (recovered["token"], opened["token"], key)] == [
        True,
        False,
        False,
    ]
    assert market.api("POST", "/recoveries", body).refusal == (401, "wrong_credentials")
    assert (
        market.api("POST", "/recoveries", body | {"recovery_code": recovered["recovery_code"]}).status == 201
    )


def test_an_api_key_trades_but_cannot_manage_the_account_and_only_its_owner_revokes_it(market):
    ada, bob = market.sign_up("ada"), market.sign_up("bob")
    key = market.api("POST", "/me/keys", {"name": "<my> bot"}, ada).json
    assert market.order(key["token"], "buy", 1).status == 201
    assert market.api("POST", "/me/keys", {"name": "more"}, key["token"]).refusal == (403, "sign_in_required")
    assert market.api("POST", "/me/deletion", {"password": PASSWORD}, key["token"]).status == 403
    assert market.get("/me/keys", ada)["keys"] == [
        {name: key[name] for name in ("id", "name", "created", "scopes")}
    ]
    assert market.api("DELETE", f"/me/keys/{key['id']}", token=bob).status == 404
    assert market.api("DELETE", f"/me/keys/{key['id']}", token=ada).status == 204
    assert not admits(market, key["token"])


def test_a_browser_gets_a_cookie_that_only_our_own_pages_can_write_with(market):
    body = {"handle": "ada", "password": PASSWORD, "cookie": True}
    other_page = {"origin": "https://example.net"}
    assert market.api("POST", "/accounts", body, headers=other_page).refusal == (403, "wrong_origin")
    reply = market.api("POST", "/accounts", body, headers=OWN_PAGE)
    pair, *attributes = reply.cookies[0].split("; ")
    assert reply.json["token"] is None
    assert {"HttpOnly", "Secure", "SameSite=Strict"} <= set(attributes)
    order, sent = {"ticker": "RSNG", "side": "buy", "shares": 1}, {"cookie": pair, "Idempotency-Key": "k"}
    statuses = [
        market.api("POST", "/orders", order, headers=sent | page).status
        for page in ({}, other_page, OWN_PAGE)
    ]
    assert statuses == [403, 403, 201]


def test_preferences_follow_their_owner(market):
    ada, bob = market.sign_up("ada"), market.sign_up("bob")
    market.api("PUT", "/me/preferences", {"watch": ["cs.DC", "RSNG"]}, ada)
    assert market.api("PUT", "/me/preferences", {"watchlist": []}, ada).status == 422
    assert [market.get("/me/preferences", token)["watch"] for token in (ada, bob)] == [["cs.DC", "RSNG"], []]


def test_sign_ups_are_limited_by_address_and_no_header_changes_the_address(market):
    for _ in range(throttle.SIGN_UPS.most):
        throttle.spend(market.store, throttle.SIGN_UPS, "192.0.2.1", market.now)
    body = {"handle": "ada", "password": PASSWORD}
    refused = market.api("POST", "/accounts", body, headers={"x-forwarded-for": "192.0.2.7"})
    assert (refused.refusal, refused.headers["Retry-After"]) == ((429, "rate_limited"), "3600")
    assert market.api("POST", "/accounts", body, address="192.0.2.2").status == 201


def test_wrong_passwords_are_limited_and_right_ones_do_not_count_as_wrong(market):
    market.sign_up()
    for _ in range(throttle.FAILED_SIGN_INS.most - 1):
        sign_in(market, handle="nobody")
    assert [sign_in(market, password).status for password in (PASSWORD, PASSWORD, "not it", PASSWORD)] == [
        201,
        201,
        401,
        429,
    ]
    market.now += timedelta(seconds=throttle.FAILED_SIGN_INS.seconds)
    assert sign_in(market).status == 201


def test_orders_are_limited_by_account_and_a_repeated_key_is_still_answered(market):
    ada, bob = market.sign_up("ada"), market.sign_up("bob")
    statuses = [market.order(ada, "sell" if n % 2 else "buy", 1, key=f"k{n}").status for n in range(121)]
    assert statuses == [201] * 120 + [429]
    assert market.order(ada, "buy", 1, key="k0").status == market.order(bob, "buy", 1).status == 201
    market.now += timedelta(seconds=60)
    assert market.order(ada, "buy", 1).status == 201


@pytest.mark.parametrize(
    "path", ["/me", "/me/history", "/me/keys", "/me/preferences", "/me/trades.csv", "/orders"]
)
def test_personal_routes_need_a_token_and_are_never_cached(market, path):
    assert market.api("GET", path).refusal == (401, "not_signed_in")
    assert market.api("GET", path, token="prs_guess").refusal == (401, "invalid_token")
    assert market.api("GET", path, token=market.sign_up()).headers["Cache-Control"] == "no-store"


def test_no_secret_reaches_the_store_or_a_log_even_when_a_request_fails(market, caplog):
    caplog.set_level(logging.DEBUG)
    opened = market.api("POST", "/accounts", {"handle": "ada", "password": PASSWORD}).json
    key = market.api("POST", "/me/keys", {"name": "bot"}, opened["token"]).json["token"]
    too_short = market.api("POST", "/accounts", {"handle": "bob", "password": "hunter2"})
    market.set(store=Watched(market.store, before=lambda *_: 1 / 0))
    failed = [sign_in(market), market.api("GET", "/me", token=key)]
    assert [reply.refusal for reply in failed] == [(500, "internal_error")] * 2
    assert "ZeroDivisionError" in caplog.text
    seen = " ".join(
        [caplog.text, too_short.text, *(f"{item.key} {item.body}" for item in market.store.scan())]
    )
    assert not [
        secret
        for secret in (PASSWORD, "hunter2", opened["token"], opened["recovery_code"], key)
        if secret in seen
    ]


def test_right_passwords_are_limited_too_before_any_is_hashed(market, monkeypatch):
    token = market.sign_up()
    for _ in range(throttle.PASSWORD_CHECKS.most - 1):
        throttle.spend(market.store, throttle.PASSWORD_CHECKS, "192.0.2.1", market.now)
    assert sign_in(market).status == 201
    assert sign_in(market, address="192.0.2.2").status == 201
    monkeypatch.setattr("peer_revenue.accounts.credentials.HASHER", None)
    assert market.api("POST", "/me/recovery-code", {"password": PASSWORD}, token).status == 429
    assert sign_in(market).json["detail"].endswith("in 15 minutes. Try again in 15 minutes.")
    market.now += timedelta(seconds=899)
    assert sign_in(market).json["detail"].endswith("Try again in 1 second.")


def test_a_new_recovery_code_needs_the_password_and_a_sign_in(market):
    token = market.sign_up()
    key = market.api("POST", "/me/keys", {"name": "bot"}, token).json["token"]
    tries = [(key, PASSWORD), (token, "not it"), (token, PASSWORD)]
    replies = [market.api("POST", "/me/recovery-code", {"password": typed}, who) for who, typed in tries]
    assert [reply.refusal for reply in replies] == [
        (403, "sign_in_required"),
        (403, "wrong_password"),
        (201, None),
    ]
    assert admits(market, token) and admits(market, key)


def test_a_request_meant_for_another_account_is_refused_even_under_the_same_handle(market):
    first = market.api("POST", "/accounts", {"handle": "ada", "password": PASSWORD}).json
    expected = {"Expected-Account": first["account"]}
    assert market.api("POST", "/me/deletion", {"password": PASSWORD}, first["token"], expected).status == 204
    assert market.api("GET", "/me", token=market.sign_up(), headers=expected).refusal == (
        403,
        "wrong_account",
    )


def test_a_limit_that_is_reworded_keeps_its_count(world):
    spend(world.store, SIGN_UPS, "192.0.2.1", world.now, SIGN_UPS.most)
    with pytest.raises(TooMany, match="new accounts"):
        spend(world.store, replace(SIGN_UPS, what="new accounts"), "192.0.2.1", world.now)

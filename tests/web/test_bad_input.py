import re

import pytest

from peer_revenue.errors import NotFound, Refusal
from peer_revenue.store.base import Conflict, Unavailable
from peer_revenue.web.errors import explain
from tests.support.stores import Watched

BUY = '"ticker": "RSNG", "side": "buy"'


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (f'{{{BUY}, "shares": -1}}', 422, "shares"),
        (f'{{{BUY}, "shares": 1.5}}', 422, "shares"),
        (f'{{{BUY}, "shares": true}}', 422, "shares"),
        (f'{{{BUY}, "shares": 1e999}}', 422, "shares"),
        (f'{{{BUY}, "shares": {"9" * 400}}}', 422, "shares"),
        (f'{{{BUY}, "amount": NaN}}', 422, "amount"),
        (f'{{{BUY}, "amount": "1e999"}}', 422, "amount"),
        (f'{{{BUY}, "amount": "1e-999999999"}}', 422, "amount"),
        (f'{{{BUY}, "amount": "100.001"}}', 422, "amount"),
        (f'{{{BUY}, "shares": 1, "amount": 5}}', 422, "shares or amount"),
        (f'{{{BUY}, "shares": 1, "limit_price": "Infinity"}}', 422, "limit_price"),
        (f'{{{BUY}, "shares": 1, "limit_prise": 1}}', 422, "limit_prise"),
        ('{"ticker": "RSNG", "side": "hold", "shares": 1}', 422, "side"),
        ('{"ticker": "NOPE", "side": "buy", "shares": 1}', 404, "ticker"),
        ('{"ticker": "\\ud800", "side": "buy", "shares": 1}', 422, "body"),
        ("", 422, "body"),
        ("[]", 422, "body"),
        ("shares=1", 422, "body"),
        pytest.param("[" * 60_000, 422, "body", id="deep"),
        pytest.param(" " * 1_000_000, 413, "body", id="1 MB"),
    ],
)
def test_a_malformed_order_is_refused_with_the_field_named(market, body, status, named):
    reply = market.api("POST", "/orders", body.encode(), market.sign_up(), {"Idempotency-Key": "k"})
    assert (reply.status, reply.headers["Content-Type"]) == (status, "application/problem+json")
    assert named in reply.json["detail"]


def test_an_order_needs_its_key_but_may_start_with_a_byte_order_mark(market):
    token, body = market.sign_up(), f'\ufeff{{{BUY}, "shares": 1}}\r\n'.encode()
    assert "idempotency-key" in market.api("POST", "/orders", body, token).json["detail"].lower()
    assert market.api("POST", "/orders", body, token, {"Idempotency-Key": "k"}).status == 201


@pytest.mark.parametrize(
    ("target", "status", "named"),
    [
        ("/papers?limit=0", 422, "limit"),
        ("/papers?limit=101", 422, "limit"),
        ("/papers?limit=NaN", 422, "limit"),
        ("/papers?cursor=%00%ff", 422, "cursor"),
        ("/papers?cursor=bm9uc2Vuc2U", 422, "cursor"),
        ("/papers?day=2025-02-30", 422, "day"),
        ("/papers?category=cs.NOPE", 404, "category"),
        ("/papers?word=NOPE", 404, "ticker"),
        ("/papers/nonsense", 404, "id"),
        ("/papers/2509.99999", 404, "id"),
        ("/words?cursor=%25", 422, "cursor"),
        ("/words/RSNG/history?cursor=x", 422, "cursor"),
        ("/leaderboard?ranking=luck", 422, "ranking"),
        ("/nowhere", 404, None),
    ],
)
def test_a_malformed_query_is_refused_with_the_field_named(market, target, status, named):
    reply = market.api("GET", target)
    assert (reply.status, reply.json["field"]) == (status, named)


def test_a_new_kind_of_refusal_gets_the_status_of_its_parent():
    class Gone(NotFound):
        pass

    class Unheard(Refusal):
        pass

    assert (explain(Gone("gone", "Gone."))[0], explain(Unheard("no", "No."))[0]) == (404, 400)


@pytest.mark.parametrize("handle", ["a", "x" * 33, "=1+1", "<b>", "аda", "two words"])
def test_a_handle_that_could_pass_for_another_or_for_markup_is_refused(market, handle):
    reply = market.api("POST", "/accounts", {"handle": handle, "password": "long enough"})
    assert (reply.status, reply.json["field"]) == (422, "handle")


@pytest.mark.parametrize(
    ("fault", "refusal"), [(Conflict, (429, "busy")), (Unavailable, (503, "unavailable"))]
)
def test_a_store_that_is_busy_or_down_asks_for_the_request_again(market, monkeypatch, fault, refusal):
    def fail(name, _):
        if name == "write":
            raise fault

    token = market.sign_up()
    monkeypatch.setattr("peer_revenue.store.retry.MAX_ATTEMPTS", 2)
    market.set(store=Watched(market.store, fail))
    assert market.order(token, "buy", 1).refusal == refusal


@pytest.mark.parametrize(
    ("method", "path", "body", "named"),
    [
        ("POST", "/accounts", {"handle": "bob", "password": "x" * 257}, "password: .* 256"),
        ("POST", "/quotes", {"ticker": "RSNG", "side": "buy", "shares": 10**9 + 1}, "shares: .* 1000000000"),
        ("PUT", "/me/preferences", {"watch": ["cs.DC"] * 21}, "watch: .* 20"),
        ("PUT", "/me/preferences", {"keywords": ["x"] * 101}, "keywords: .* 100"),
        ("PUT", "/me/preferences", {"reading_list": ["2509.00001"] * 10_001}, "reading_list: .* 10000"),
    ],
)
def test_input_past_a_limit_is_told_the_limit(market, method, path, body, named):
    assert re.match(named, market.api(method, path, body, market.sign_up()).json["detail"])


def test_the_eleventh_api_key_is_refused(market):
    token = market.sign_up()
    assert [market.api("POST", "/me/keys", {"name": "bot"}, token).status for _ in range(11)] == [
        201
    ] * 10 + [409]

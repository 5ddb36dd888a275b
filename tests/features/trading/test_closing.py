"""The market closes at each announcement, queues orders, and serves them once the listing has settled."""

from datetime import UTC, date, datetime, timedelta

from peer_revenue.accounts.account import find_account
from peer_revenue.features.trading.membership import set_suspended
from peer_revenue.features.trading.trading import MAX_QUEUED, Broker
from peer_revenue.market.trade import Terms
from peer_revenue.papers.calendar import expect_days, seal_without_listing
from peer_revenue.papers.intake import record_listing
from peer_revenue.pipeline.steps import catch_up
from tests.support.stores import Watched
from tests.support.world import listing

TUESDAY, WEDNESDAY = date(2025, 9, 2), date(2025, 9, 3)


def fate(market, token, reply):
    return market.get(f"/orders/{reply.json['id']}", token)


def test_the_market_closes_at_the_instant_of_the_announcement(market):
    token = market.sign_up()
    assert market.get("/status")["open_until"] == "2025-09-02T00:00:00Z"
    market.now = datetime(2025, 9, 2, tzinfo=UTC) - timedelta(microseconds=1)
    assert market.order(token, "buy", 1).json["status"] == "filled"
    market.close()
    assert market.order(token, "buy", 1).json["status"] == "queued"
    assert market.get("/status")["market"] == "closed"


def test_reading_tonights_listing_early_gains_nothing(market):
    token = market.sign_up()
    market.close()
    queued = market.order(token, "buy", amount="10000")
    market.settle(reasoning=20)
    assert float(fate(market, token, queued)["average_price"]) > 460
    assert float(market.get("/me", token)["worth"]) < 10_000


def test_a_queued_order_reserves_its_cash_until_it_is_cancelled(market):
    token = market.sign_up()
    market.close()
    order = market.order(token, "buy", 50).json
    me = market.get("/me", token)
    assert (me["cash"], me["reserved"], me["worth"]) == ("3878.63", "6121.37", "10000.00")
    assert market.order(token, "buy", 50).refusal == (409, "insufficient_cash")
    for _ in range(2):
        assert market.api("DELETE", f"/orders/{order['id']}", token=token).json["status"] == "cancelled"
    market.settle(reasoning=3)
    me = market.get("/me", token)
    assert (me["cash"], me["positions"]) == ("10000.00", [])


def test_a_queued_sale_reserves_its_shares_and_cannot_be_cancelled_once_filled(market):
    token = market.sign_up()
    market.order(token, "buy", 10)
    market.close()
    order = market.order(token, "sell", 7).json
    assert market.order(token, "sell", 4).refusal == (409, "insufficient_shares")
    market.settle(reasoning=3)
    assert market.api("DELETE", f"/orders/{order['id']}", token=token).refusal == (409, "order_ended")
    assert market.get("/me", token)["positions"][0]["shares"] == 3


def test_queued_orders_fill_in_order_of_arrival_and_before_a_live_one(market):
    tokens = [market.sign_up(handle) for handle in ("zed", "ada", "late")]
    market.close()
    replies = [market.order(token, "buy", 10) for token in tokens[:2]]
    record_listing(market.store, TUESDAY, listing(TUESDAY, reasoning=3), "import")

    def cut_in(name, arguments):
        if name == "query" and arguments[0] == "queue#RSNG" and len(replies) == 2:
            replies.append(market.order(tokens[2], "buy", 10))

    catch_up(Broker(Watched(market.store, cut_in), lambda: market.now, offline=False))
    values = [float(fate(market, *pair)["value"]) for pair in zip(tokens, replies, strict=True)]
    assert values[0] < values[1] < values[2]


def test_a_queued_order_that_cannot_fill_ends_with_its_reason_and_a_release(market):
    ada, bob = market.sign_up("ada"), market.sign_up("bob")
    market.close()
    replies = [
        market.order(ada, "buy", 5, limit_price="125"),
        market.order(ada, "buy", 70),
        market.order(bob, "buy", 1),
    ]
    set_suspended(market.store, "bob", suspended=True)
    market.settle(reasoning=10)
    ended = [fate(market, *pair) for pair in zip([ada, ada, bob], replies, strict=True)]
    assert {order["status"] for order in ended} == {"rejected"}
    assert [order["reason"] for order in ended] == [
        "limit_exceeded",
        "insufficient_cash",
        "account_suspended",
    ]
    assert market.get("/me", ada)["cash"] == "10000.00"


def test_the_queue_waits_until_every_announced_listing_is_in(market):
    token = market.sign_up()
    market.close()
    queued = market.order(token, "buy", 1)
    market.now += timedelta(days=1)
    record_listing(market.store, TUESDAY, listing(TUESDAY, reasoning=3), "import")
    market.price()
    assert (market.get("/status")["market"], fate(market, token, queued)["status"]) == ("closed", "queued")
    record_listing(market.store, WEDNESDAY, listing(WEDNESDAY, reasoning=3), "import")
    market.price()
    assert (market.get("/status")["market"], fate(market, token, queued)["status"]) == ("open", "filled")


def test_a_day_without_a_listing_reopens_the_market_unchanged(market):
    market.order(market.sign_up(), "buy", 50)
    before = market.get("/words/RSNG")
    market.close()
    expect_days(market.store, [TUESDAY], "import")
    seal_without_listing(market.store, TUESDAY, "empty", "A holiday.")
    market.price()
    assert (market.get("/status")["market"], market.get("/words/RSNG")) == ("open", before)


def test_offline_the_market_does_not_close(market):
    market.set(offline=True)
    market.now += timedelta(days=400)
    assert market.order(market.sign_up(), "buy", 1).json["status"] == "filled"
    assert market.get("/status")["market"] == "open"


def test_an_account_can_queue_only_so_many_orders(market):
    token = market.sign_up()
    market.close()
    assert {market.order(token, "buy", 1).status for _ in range(MAX_QUEUED)} == {201}
    assert market.order(token, "buy", 1).refusal == (409, "too_many_queued")


def test_an_order_that_read_the_quote_before_settlement_does_not_fill_on_it(market):
    market.sign_up()

    def settle_first(name, _):
        if name == "write" and market.day != TUESDAY:
            market.settle(reasoning=20)

    broker = Broker(Watched(market.store, settle_first), lambda: market.now, offline=False)
    order = broker.place(
        find_account(market.store, "ada").id, Terms(ticker="RSNG", side="buy", shares=1), "key"
    )
    assert order.value > 46_000


def test_a_word_on_which_an_order_lands_after_every_look_at_the_board_still_settles_and_reopens(market):
    token = market.sign_up()
    market.close()
    record_listing(market.store, TUESDAY, listing(TUESDAY, reasoning=3), "import")

    def cut_in(name, arguments):
        if (name, arguments[0]) == ("query", "stock"):
            market.order(token, "buy", 1)

    catch_up(Broker(Watched(market.store, after=cut_in), lambda: market.now, offline=False))
    assert market.get("/status").items() >= {"settled": str(TUESDAY), "market": "open"}.items()
    assert {order["status"] for order in market.get("/orders", token)["orders"]} == {"filled"}


def test_a_long_queue_is_served_many_orders_to_a_write(market):
    tokens = [market.sign_up(f"p{number}") for number in range(20)]
    market.close()
    replies = [market.order(token, "buy", 1) for token in tokens * 2]
    record_listing(market.store, TUESDAY, listing(TUESDAY, reasoning=3), "import")
    catch_up(Broker(watched := Watched(market.store), lambda: market.now, offline=False))
    values = [float(fate(market, *pair)["value"]) for pair in zip(tokens * 2, replies, strict=True)]
    assert values == sorted(set(values))
    assert watched.calls.count("write") < len(replies) / 2

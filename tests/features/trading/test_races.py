"""Real threads on SQLite, and on DynamoDB where PEER_REVENUE_TEST_ENDPOINT names one: moto has no locks."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from peer_revenue.accounts.account import find_account
from peer_revenue.errors import Rejected
from peer_revenue.features.trading.audit import run_audit
from peer_revenue.features.trading.membership import sign_up
from peer_revenue.features.trading.trading import Broker
from peer_revenue.market.trade import Terms
from peer_revenue.papers.stocks import find_stock
from tests.support.stores import ENDPOINT, dynamo_store
from tests.support.world import PASSWORD


@pytest.fixture(params=["sqlite", "dynamodb"] if ENDPOINT else ["sqlite"])
def store(request, store):
    if request.param == "sqlite":
        yield store
    else:
        with dynamo_store() as table:
            yield table


def together(action, jobs):
    def attempt(job):
        try:
            return action(*job)
        except Rejected as refusal:
            return refusal.code

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(attempt, jobs))


def player(market, handle):
    market.sign_up(handle)
    return find_account(market.store, handle).id


def buy(shares, ticker="RSNG"):
    return Terms(ticker=ticker, side="buy", shares=shares)


def test_orders_racing_on_one_word_each_fill_once_at_a_price_of_their_own(market):
    players = [player(market, f"p{n}") for n in range(8)]
    orders = together(
        Broker.of(market.runtime).place, [(one, buy(2), f"k{n}") for n in range(5) for one in players]
    )
    assert len({order.value for order in orders}) == 40
    assert find_stock(market.store, "RSNG").held == 80


def test_orders_racing_on_one_account_never_overspend(market):
    ada = player(market, "ada")
    jobs = [(ada, buy(25, "RSNG") if n % 2 else buy(15, "MEM"), f"k{n}") for n in range(16)]
    assert together(Broker.of(market.runtime).place, jobs).count("insufficient_cash") == 13


def test_one_key_sent_many_times_at_once_is_one_order(market):
    orders = together(Broker.of(market.runtime).place, [(player(market, "ada"), buy(50), "same")] * 16)
    assert len({order.id for order in orders}) == 1
    assert find_stock(market.store, "RSNG").held == 50


def test_one_of_many_racing_sign_ups_gets_the_handle(market):
    jobs = [
        (market.store, handle, PASSWORD, "192.0.2.1", market.now) for handle in ("ada", "Ada", "ADA", "aDa")
    ]
    assert together(sign_up, jobs).count("handle_taken") == 3


def test_the_audit_is_clean_while_trading_goes_on(market):
    players = [player(market, f"p{n}") for n in range(4)]
    trades = [(Broker.of(market.runtime).place, one, buy(1), f"k{n}") for n in range(10) for one in players]
    jobs = [job for trade in trades for job in (trade, (run_audit, market.store))]
    reports = together(lambda action, *arguments: action(*arguments), jobs)[1::2]
    assert [report.differences for report in reports] == [[]] * 40
    assert len({report.entries for report in reports}) > 1

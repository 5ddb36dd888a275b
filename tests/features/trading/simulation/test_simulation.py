"""For a long run: PEER_REVENUE_SIMULATE=1000000 make test ARGS="tests/features/trading/simulation -s"."""

import logging
import os
from collections import Counter
from dataclasses import replace

import pytest

from peer_revenue.features.calls import call
from peer_revenue.features.trading import orders, trading
from peer_revenue.market import portfolio
from peer_revenue.papers import stocks
from tests.features.trading.simulation.referee import CALL_LISTINGS, Breach
from tests.features.trading.simulation.simulator import FORMS, Simulator
from tests.support.world import few_words

A_SEED = 2_500
SEEDS = range(int(os.environ.get("PEER_REVENUE_SIMULATE", 10_000)) // A_SEED)


@pytest.fixture(autouse=True)
def _quick(monkeypatch, caplog):
    few_words(monkeypatch, *FORMS)
    monkeypatch.setattr("peer_revenue.features.calls.nightly.LISTINGS", CALL_LISTINGS)
    monkeypatch.setattr("peer_revenue.store.retry.time.sleep", lambda _: None)
    caplog.set_level(logging.CRITICAL, "peer_revenue")


def test_the_market_keeps_to_the_model_through_faults_and_races():
    events = Counter()
    for seed in SEEDS:
        try:
            events += Simulator(seed).run(A_SEED)
        except Breach as breach:
            raise AssertionError(f"seed {seed}: {breach}") from breach
    print(dict(events))
    reached = {
        "short failed",
        "rejected from the queue",
        "cancelled from the queue",
        "account deleted",
        "call right",
        "call wrong",
        "Killed after",
    }
    assert reached <= set(events)


def forgets_keys(patch):
    patch.setattr(orders.IdempotencyRecord, "get", lambda *_: None)
    patch.setattr(orders.IdempotencyRecord, "put", lambda self: replace(orders.Record.put(self), expect=None))


def ignores_a_race_on_the_quote(patch):
    patch.setattr(stocks.Stock, "put", lambda self: replace(stocks.Record.put(self), expect=None))


def never_closes(patch):
    patch.setattr(stocks.Stock, "is_current", lambda self, *_, **__: self.open_until is not None)


def lets_live_orders_pass_the_queue(patch):
    patch.setattr(stocks.Stock, "is_open", stocks.Stock.is_current)


def ignores_limits(patch):
    patch.setattr(trading, "check_limit", lambda _: None)


def keeps_failed_shorts(patch):
    patch.setattr(portfolio.Position, "has_failed", lambda *_: False)


def starts_a_call_from_the_index_on_show(patch):
    patch.setattr(call, "_newest_readable", lambda _, stock, __: stock.day)


@pytest.mark.parametrize(
    "plant",
    [
        forgets_keys,
        ignores_a_race_on_the_quote,
        never_closes,
        lets_live_orders_pass_the_queue,
        ignores_limits,
        keeps_failed_shorts,
        starts_a_call_from_the_index_on_show,
    ],
)
def test_a_planted_bug_is_found(plant, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(Breach):
        for seed in range(4):
            Simulator(seed).run(A_SEED)

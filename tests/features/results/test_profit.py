import random
from decimal import Decimal

import pytest

from peer_revenue.features.results import profit as trades


def rows(market, token):
    return {(row["ticker"], row["kind"]): row for row in market.get("/me/profit", token)["rows"]}


def index(market, ticker="RSNG"):
    return float(market.get(f"/words/{ticker}")["index"])


def test_a_closed_trade_has_a_row_split_into_papers_hype_and_fees(market):
    token, other = market.sign_up(), market.sign_up("bo")
    bought = market.order(token, "buy", 20).json
    market.settle(reasoning=6, memory=5)
    market.order(other, "buy", 50)
    sold = market.order(token, "sell", 5).json
    closed, held = rows(market, token)["RSNG", "sold"], rows(market, token)["RSNG", "open"]
    rise = index(market) - 120
    assert (closed["shares"], held["shares"]) == (5, 15)
    assert (float(closed["papers"]), float(held["papers"])) == pytest.approx((5 * rise, 15 * rise), abs=0.02)
    assert float(closed["fees"]) == pytest.approx(-float(bought["fee"]) / 4 - float(sold["fee"]), abs=0.02)
    hype = float(sold["value"]) - 5 * index(market) - (float(bought["value"]) - 20 * 120) / 4
    assert float(closed["hype"]) == pytest.approx(hype, abs=0.03)
    assert held["profit"] == market.get("/me", token)["positions"][0]["profit"]


def test_a_failed_short_is_a_row_that_loses_the_stake_and_no_more(market):
    token = market.sign_up()
    market.order(token, "short", 10)
    [short] = market.get("/me", token)["positions"]
    market.settle(reasoning=25)
    [row] = market.get("/me/profit", token)["rows"]
    assert (row["kind"], row["shares"], row["profit"]) == ("failed", -10, f"-{short['cost']}")
    assert float(row["papers"]) == pytest.approx(-1200, abs=5)


def test_the_rows_add_up_to_the_profit_however_one_trades(market, monkeypatch):
    dice, token = random.Random(4), market.sign_up()
    market.order(token, "short", 30, "PRMT")
    for _ in range(8):
        for _ in range(10):
            side, ticker = (
                dice.choice(["buy", "sell", "short", "cover"]),
                dice.choice(["RSNG", "MEM", "PRMT"]),
            )
            market.order(token, side, dice.randint(1, 6), ticker)
        market.settle(reasoning=dice.randint(0, 20), memory=dice.randint(0, 9), prompts=dice.randint(0, 25))
        profit, worth = market.get("/me/profit", token), market.get("/me", token)["worth"]
        assert sum(Decimal(row["profit"]) for row in profit["rows"]) == Decimal(worth) - 10_000
    assert {row["kind"] for row in profit["rows"]} == {"open", "sold", "covered", "failed"}

    monkeypatch.setattr(trades, "MAX_ENTRIES", 6)
    cut = market.get("/me/profit", token)
    assert (cut["profit"], cut["earlier"] != "0.00") == (profit["profit"], True)
    assert [row["shares"] for row in cut["rows"] if row["kind"] == "open"] == [
        position["shares"] for position in market.get("/me", token)["positions"]
    ]

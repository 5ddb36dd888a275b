import pytest

from peer_revenue.features.trading import settlement
from peer_revenue.features.trading.membership import set_suspended
from tests.support.stores import Watched
from tests.support.world import PASSWORD


def board(market, query=""):
    return {row["handle"]: float(row["score"]) for row in market.get(f"/leaderboard?{query}")["leaderboard"]}


def test_foresight_ranks_after_ten_settlements_and_is_read_in_one_call(market):
    for handle, side in (("bull", "buy"), ("bear", "short")):
        market.order(market.sign_up(handle), side, 10)
    market.sign_up("idle")
    for _ in range(9):
        market.settle(reasoning=4, memory=5)
    assert (board(market), list(board(market, "ranking=worth"))) == ({}, ["bull", "idle", "bear"])
    market.settle(reasoning=4, memory=5)
    gain = 10 * (float(market.get("/words/RSNG")["index"]) - 120)
    market.set(store=(watched := Watched(market.store)))
    assert board(market) == pytest.approx(
        {"bull": (gain - 6) / 10_000, "bear": (-gain - 6) / 10_000}, abs=1e-4
    )
    assert watched.calls == ["get"]


def test_a_newcomer_can_win_the_month(market):
    market.order(market.sign_up("veteran"), "buy", 15)
    while market.next_day.month == 9:
        market.settle(reasoning=6, memory=5)
    market.order(market.sign_up("newcomer"), "buy", 5, "MEM")
    for _ in range(10):
        market.settle(reasoning=6, memory=7)
    for ranking in ("foresight", "worth"):
        assert list(board(market, f"ranking={ranking}")) == ["veteran", "newcomer"]
        assert list(board(market, f"ranking={ranking}&period=month")) == ["newcomer", "veteran"]


def test_a_ring_of_twenty_lifts_an_accounts_worth_but_not_its_foresight(market):
    """Both players know that $RSNG will rise. The ring pumps it for one of them, before and during the rise."""
    alone, fed = market.sign_up("alone"), market.sign_up("fed")
    ring = [market.sign_up(f"ring{n}") for n in range(20)]
    market.order(fed, "buy", 45, "MEM")
    for member in ring:
        market.order(member, "buy", ticker="MEM", amount="5000")
    market.order(fed, "sell", 45, "MEM")
    market.order(alone, "buy", 17)
    market.order(fed, "buy", 26)
    for member in ring:
        market.order(member, "buy", amount="4900")
    for _ in range(10):
        market.settle(reasoning=5, memory=5)
    worth, foresight = board(market, "ranking=worth"), board(market)
    assert worth["fed"] > 1.4 * worth["alone"]
    assert 0 < foresight["fed"] <= foresight["alone"]


def test_every_account_is_marked_however_many_steps_it_takes(market, monkeypatch):
    monkeypatch.setattr(settlement, "ACCOUNTS_A_WRITE", 2)
    monkeypatch.setattr(settlement, "WRITES_A_STEP", 2)
    for shares in range(1, 6):
        market.order(market.sign_up(f"p{shares}"), "buy", shares)
    market.settle(reasoning=9)
    first = market.get("/leaderboard?ranking=worth&limit=3")
    rest = market.get(f"/leaderboard?ranking=worth&limit=3&cursor={first['next']}")
    rows = first["leaderboard"] + rest["leaderboard"]
    assert [(row["rank"], row["handle"]) for row in rows] == [(rank, f"p{6 - rank}") for rank in range(1, 6)]
    assert rest["next"] is None


def test_suspended_and_deleted_accounts_leave_the_rankings_at_once_and_stay_off(market):
    tokens = {handle: market.sign_up(handle) for handle in ("stays", "cheat", "leaver")}
    market.settle(reasoning=3)
    set_suspended(market.store, "CHEAT", suspended=True)
    market.api("POST", "/me/deletion", {"password": PASSWORD}, tokens["leaver"])
    assert list(board(market, "ranking=worth")) == ["stays"]
    market.settle(reasoning=3)
    assert list(board(market, "ranking=worth")) == ["stays"]
    assert market.order(tokens["cheat"], "buy", 1).refusal == (403, "account_suspended")

import math

import pytest


def hype(market):
    word = market.get("/words/RSNG")
    return math.log(float(word["price"]) / float(word["index"]))


def test_a_short_shows_as_negative_shares_and_gains_when_the_word_falls(market):
    token = market.sign_up()
    market.order(token, "short", 50)
    assert market.get("/me", token)["positions"][0]["shares"] == -50
    market.settle(reasoning=0)
    market.order(token, "cover", 50)
    me = market.get("/me", token)
    assert me["positions"] == []
    assert float(me["cash"]) > 12_800


def test_a_short_that_the_index_overtakes_is_forfeited_without_moving_the_hype(market):
    token = market.sign_up()
    market.order(token, "short", 50)
    cash, before = market.get("/me", token)["cash"], hype(market)
    market.close()
    cover = market.order(token, "cover", 50).json
    market.settle(reasoning=10)
    me = market.get("/me", token)
    assert (me["cash"], me["worth"], me["positions"]) == (cash, cash, [])
    assert hype(market) == pytest.approx(before * 2**-0.1, abs=1e-6)
    assert market.get(f"/orders/{cover['id']}", token)["reason"] == "insufficient_shares"
    assert market.get("/me/history", token)["history"][-1]["worth"] == cash


def test_a_ring_that_shorts_and_pumps_has_no_debt_written_off(market):
    shorts, pumps = (
        [market.sign_up(f"{role}{n}") for n in range(size)] for role, size in (("s", 3), ("p", 30))
    )
    for side, tokens in (("short", shorts), ("buy", pumps)):
        assert {market.order(token, side, amount="10000").status for token in tokens} == {201}
    assert hype(market) > math.log(2.2)
    market.settle(reasoning=3)
    for side, tokens in (("sell", pumps), ("cover", shorts)):
        for token in tokens:
            [position] = market.get("/me", token)["positions"]
            assert market.order(token, side, abs(position["shares"])).status == 201
    assert sum(float(market.get("/me", token)["cash"]) for token in shorts + pumps) < 33 * 10_000

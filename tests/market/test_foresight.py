from decimal import Decimal

import pytest

from peer_revenue.market.portfolio import STARTING_CASH, Portfolio, Position, capital_of, daily_return
from tests.support.market import at, execute

WORDS = [f"W{n}" for n in range(10)]


def score(portfolio, index_after):
    before, after = dict.fromkeys(WORDS, Decimal(1)), dict.fromkeys(WORDS, Decimal(index_after))
    return float(daily_return(portfolio, before, after, portfolio.turnover, STARTING_CASH))


def test_the_return_is_the_gain_at_the_index_less_fees_over_capital():
    positions = {"W0": Position(shares=1000), "W1": Position(shares=-500, collateral=100_000)}
    portfolio = Portfolio(cash=850_000, positions=positions, turnover=150_000)
    assert score(portfolio, "1.1") == pytest.approx((1000 * 0.1 - 500 * 0.1 - 7.5) / 10_000)


def test_no_word_counts_for_more_than_a_fifth_of_capital():
    assert score(Portfolio(positions={"W0": Position(shares=10_000)}), "1.1") == pytest.approx(0.02)


def test_a_ring_that_sinks_prices_gives_no_leverage():
    """Shorts sold cheap lock little, so stakes outgrow capital: the cap on each word alone would pay for that."""
    alone, fed = Portfolio(cash=STARTING_CASH), Portfolio(cash=STARTING_CASH)
    ring = [Portfolio(cash=STARTING_CASH) for _ in range(20)]
    for number, word in enumerate(WORDS):
        quote = at(1)
        for member in ring[2 * number : 2 * number + 2]:
            quote = execute(member, quote, "short", word, amount=STARTING_CASH)
        execute(fed, quote, "short", word, shares=990)
        execute(alone, at(1), "short", word, shares=990)

    def with_only_the_word_cap(portfolio):
        capital = portfolio.cash + sum(
            one.collateral + 100 * one.shares for one in portfolio.positions.values()
        )
        return 9900 * 100 * 0.1 / capital

    assert with_only_the_word_cap(fed) > 1.09 * with_only_the_word_cap(alone)
    assert score(fed, "0.9") <= score(alone, "0.9")


def test_selling_into_a_pump_does_not_thin_the_fee():
    fed, alone = (
        Portfolio(cash=2 * STARTING_CASH, turnover=800_000),
        Portfolio(cash=STARTING_CASH, turnover=800_000),
    )
    assert score(fed, 1) == score(alone, 1) == -0.004


def test_a_shorts_loss_stops_at_its_collateral():
    player = Portfolio(cash=STARTING_CASH)
    execute(player, at(1), "short", "W0", shares=2000)
    assert score(player, 6) == score(player, 60) == pytest.approx(-0.2, abs=0.002)
    assert capital_of(player, {"W0": Decimal(6)}) == player.cash


def test_a_short_sold_into_a_sunk_price_is_no_free_bet():
    alone, fed = Portfolio(cash=STARTING_CASH), Portfolio(cash=STARTING_CASH)
    execute(alone, at(1), "short", "W0", shares=1000)
    execute(fed, at(1).with_hype(Decimal(-3)), "short", "W0", shares=1000)
    assert fed.positions["W0"].ends_at < 1.1
    assert score(fed, "1.5") <= score(alone, "1.5") < -0.05

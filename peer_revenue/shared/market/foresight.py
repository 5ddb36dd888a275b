"""Foresight: a player's return with everything valued at the index, so that hype counts for nothing."""

from collections.abc import Mapping
from decimal import Decimal

from peer_revenue.shared.market.portfolio import Portfolio
from peer_revenue.shared.market.quote import FEE

WORD_CAP = Decimal("0.2")
RANKED_AFTER = 10


def daily_return(
    portfolio: Portfolio, before: Mapping[str, Decimal], after: Mapping[str, Decimal], turnover: int
) -> Decimal:
    """The return over one settlement, on the holdings at the close. `turnover` is what was traded since the last.

    It depends only on how capital is spread over words, and any spread that counts is one that a lone
    player can have. So a ring has nothing to give: not cheaper fees, which are taken at the index, and
    not leverage (shorts sold into a sunk price), since all words together count for at most the capital.
    """
    stakes = {
        ticker: 100 * position.shares * before[ticker] for ticker, position in portfolio.positions.items()
    }
    collateral = sum(position.collateral for position in portfolio.positions.values())
    capital = portfolio.cash + portfolio.reserved + collateral + sum(stakes.values(), Decimal(0))
    if capital <= 0:
        return Decimal(0)
    weights = {
        ticker: max(-WORD_CAP, min(WORD_CAP, stake / capital)) for ticker, stake in stakes.items() if stake
    }
    leverage = max(Decimal(1), sum(map(abs, weights.values()), Decimal(0)))
    gain = sum(
        (weight * (after[ticker] / before[ticker] - 1) for ticker, weight in weights.items()), Decimal(0)
    )
    return max(Decimal(-1), gain / leverage - FEE * turnover / capital)

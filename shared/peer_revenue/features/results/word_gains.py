"""What each word added to an account's worth between two settlements, and the papers behind that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from peer_revenue.features.results.trades import PastTrade, at_index, held_before, moved_at_index, past_quotes
from peer_revenue.market.portfolio import Portfolio
from peer_revenue.papers.stocks import read_history
from peer_revenue.store.base import Store

WORDS_TOLD = 3
# Over a year of listings.
LONGEST_ABSENCE = 300


@dataclass(frozen=True)
class WordGain:
    ticker: str
    # In cents: all that it gained, and the part of that which its index gave.
    gain: int
    from_papers: int
    # How many papers used it while it was held, and how many would have kept its index still.
    papers: int
    expected: float
    # The newest listing with such a paper.
    last_used: date | None


def word_gains(
    store: Store, portfolio: Portfolio, trades: Sequence[PastTrade], since: date, until: date, total: int
) -> list[WordGain]:
    """The largest few. `trades` are all since the listing `since` settled, and `total` is the change in worth."""
    between = [trade for trade in trades if trade.day < until]
    ends = [
        (since, -1, held_before(portfolio, trades)),
        (until, 1, held_before(portfolio, trades[len(between) :])),
    ]
    wanted = [(ticker, day) for day, _, held in ends for ticker in held]
    quotes = past_quotes(store, wanted + [(trade.ticker, trade.day) for trade in between])
    gains, from_papers = Counter[str](), Counter[str]()
    for day, sign, held in ends:
        for ticker, position in held.items():
            gains[ticker] += sign * position.liquidation_value(quotes[ticker, day])
            from_papers[ticker] += sign * at_index(position, quotes[ticker, day])
    for trade in between:
        gains[trade.ticker] += trade.moved.cash
        from_papers[trade.ticker] -= moved_at_index(trade.moved, quotes[trade.ticker, trade.day])
    largest = sorted(filter(gains.get, gains), key=lambda ticker: (-abs(gains[ticker]), ticker))[:WORDS_TOLD]
    if largest:
        # History rounds prices, which leaves a few cents over.
        gains[largest[0]] += total - gains.total()
    held_from = {trade.ticker: trade.day for trade in reversed(between)} | dict.fromkeys(ends[0][2], since)
    held_until = {trade.ticker: trade.day for trade in between} | dict.fromkeys(ends[1][2], until)
    return [
        _told(store, one, gains[one], from_papers[one], held_from[one], held_until[one]) for one in largest
    ]


def _told(store: Store, ticker: str, gain: int, from_papers: int, since: date, until: date) -> WordGain:
    first, *later = read_history(store, ticker, str(since), min((until - since).days, LONGEST_ABSENCE) + 1)
    points = [point for point in later if point.day <= until]
    return WordGain(
        ticker,
        gain,
        from_papers,
        papers=sum(point.papers for point in points),
        expected=round(float(first.index or 0) * sum(point.total for point in points) / 1000, 1),
        last_used=max((point.day for point in points if point.papers), default=None),
    )

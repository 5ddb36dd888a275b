"""A stock as a financial page shows it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from peer_revenue.papers.stocks import Stock


@dataclass(frozen=True)
class QuoteRow:
    stock: Stock
    ticker: str
    name: str
    price: float | None
    index: float | None
    # The price over the index, and the index's change over one listing and over the last twenty: 0.1 is 10%.
    hype: float | None
    day: float | None
    month: float | None

    @classmethod
    def of(cls, stock: Stock) -> "QuoteRow":
        quote = stock.quote
        price, index = (quote.price, quote.index) if quote.priced else (None, None)
        return cls(
            stock=stock,
            ticker=stock.ticker,
            name=stock.word.name,
            price=None if price is None else float(price),
            index=None if index is None else float(index),
            hype=change([index, price]),
            day=change(stock.last_move),
            month=change(stock.trend),
        )

    @property
    def sparkline(self) -> str:
        """The points of a polyline in a box of 100 by 24."""
        values = [float(value) for value in self.stock.trend]
        if len(values) < 2:
            return ""
        low, high, step = min(values), max(values), 100 / (len(values) - 1)
        heights = [(value - low) / (high - low) if high > low else 0.5 for value in values]
        return " ".join(f"{n * step:.0f},{23 - 22 * height:.0f}" for n, height in enumerate(heights))


def change(values: Sequence[Decimal | None]) -> float | None:
    """From the first value to the last. A rise from zero is infinite, so it ranks above every other."""
    if len(values) < 2 or values[0] is None or values[-1] is None:
        return None
    if not values[0]:
        return math.inf if values[-1] else None
    return float(values[-1] / values[0]) - 1

"""Up to five words' histories, side by side."""

import csv
import io
import re
from typing import NamedTuple

from peer_revenue.shared.errors import Invalid
from peer_revenue.shared.exchange.stocks import Point, Stock, find_stock, recent_history
from peer_revenue.shared.store.base import Store

MAX_COMPARED = 5
# About a year.
DEFAULT_LISTINGS = 250


class Series(NamedTuple):
    stock: Stock
    # Oldest first. A word listed later may start later than the others.
    points: list[Point]


def named_tickers(text: str) -> list[str]:
    """Those in a text such as `RSNG, $mem lang`, in that order and each once."""
    return list(dict.fromkeys(re.findall(r"[^\s,;+$]+", text.upper())))


def compare(store: Store, tickers: str, listings: int = DEFAULT_LISTINGS) -> list[Series]:
    names = named_tickers(tickers)
    if not 1 <= len(names) <= MAX_COMPARED:
        raise Invalid(
            "invalid_words",
            f"words: name 1 to {MAX_COMPARED} tickers, such as RSNG,MEM. You named {len(names)}.",
        )
    stocks = [find_stock(store, name) for name in names]
    return [Series(stock, recent_history(store, stock.ticker, listings)) for stock in stocks]


def as_csv(comparison: list[Series]) -> str:
    """A row for each day and word. No cell is anyone's free text, so a spreadsheet can run none as a formula."""
    points = sorted((point for series in comparison for point in series.points), key=lambda point: point.day)
    columns = ["day", "ticker", "papers", "total", "index", "price"]
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([getattr(point, name) for name in columns] for point in points)])
    return text.getvalue()

"""Up to five words' histories, side by side."""

import re
from typing import NamedTuple

from peer_revenue.errors import Invalid
from peer_revenue.papers.stocks import HistoryPoint, Stock, find_stock, recent_history
from peer_revenue.store.base import Store

MAX_COMPARED = 5
# About a year.
DEFAULT_LISTINGS = 250


class WordHistory(NamedTuple):
    stock: Stock
    # Oldest first. A word listed later may start later than the others.
    points: list[HistoryPoint]


def named_tickers(text: str) -> list[str]:
    """Those in a text such as `RSNG, $mem lang`, in that order and each once."""
    return list(dict.fromkeys(re.findall(r"[^\s,;+$]+", text.upper())))


def compare(store: Store, tickers: str, listings: int = DEFAULT_LISTINGS) -> list[WordHistory]:
    names = named_tickers(tickers)
    if not 1 <= len(names) <= MAX_COMPARED:
        raise Invalid(
            "invalid_words",
            f"Name 1 to {MAX_COMPARED} tickers, such as RSNG,MEM. You named {len(names)}.",
            field="words",
            limit=MAX_COMPARED,
        )
    stocks = [find_stock(store, name) for name in names]
    return [WordHistory(stock, recent_history(store, stock.ticker, listings)) for stock in stocks]

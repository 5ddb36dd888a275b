"""An account's latest trades, what it held before them, and the quotes of their days."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from peer_revenue.accounts.account import Account
from peer_revenue.features.trading.ledger import LedgerEntry, read_entries
from peer_revenue.market.portfolio import Movement, Portfolio, Position
from peer_revenue.market.quote import Quote
from peer_revenue.papers.stocks import HistoryPoint
from peer_revenue.store.base import Store

# A bot's ledger has no end, and a request must have one.
MAX_ENTRIES = 2000
WordOnDay = tuple[str, date]


@dataclass(frozen=True)
class PastTrade:
    """A movement of shares, on the index of `day`."""

    ticker: str
    day: date
    moved: Movement


def latest_entries(store: Store, account: Account, most: int) -> list[LedgerEntry]:
    """Oldest first, ending with the last that is behind the account as it was read."""
    count = min(most, MAX_ENTRIES, account.ledger_length)
    return read_entries(store, account.id, account.ledger_length - count + 1, count) if count > 0 else []


def trades_among(entries: Iterable[LedgerEntry]) -> list[PastTrade]:
    return [
        PastTrade(one.movement.ticker, one.day, one.movement)
        for one in entries
        if one.day and one.movement.ticker
    ]


def held_before(portfolio: Portfolio, latest: Iterable[PastTrade]) -> dict[str, Position]:
    """The shares and collateral that the portfolio had before its latest trades."""
    held = defaultdict[str, Position](Position)
    for ticker, position in portfolio.positions.items():
        held[ticker] = Position(shares=position.shares, collateral=position.collateral)
    for trade in latest:
        held[trade.ticker].shares -= trade.moved.shares
        held[trade.ticker].collateral -= trade.moved.collateral
    return {ticker: position for ticker, position in held.items() if position.shares}


def past_quotes(store: Store, wanted: Iterable[WordOnDay]) -> dict[WordOnDay, Quote]:
    """As each word reopened after that listing, to the four places that history keeps."""
    quotes = defaultdict[WordOnDay, Quote](Quote)
    for point in HistoryPoint.get_many(store, {HistoryPoint.key_of(*one) for one in wanted}).values():
        if point.index:
            hype = (point.price / point.index).ln() if point.price else Decimal(0)
            quotes[point.ticker, point.day] = Quote(used=point.index, total=Decimal(1000), hype=hype)
    return quotes


def at_index(position: Position, quote: Quote) -> int:
    """The shares at the index, in cents. A short's are negative, and stop at its collateral."""
    return max(round(100 * position.shares * quote.index), -position.collateral)


def moved_at_index(moved: Movement, quote: Quote) -> int:
    """The same for a movement. A failed short is bought back at its collateral, however far the index went."""
    return moved.house if moved.kind == "forfeit" else round(100 * moved.shares * quote.index)

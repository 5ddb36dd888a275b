"""Where an account's profit came from: a row for each position and each word's closed trades, which add up to it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from peer_revenue.accounts.account import Account
from peer_revenue.features.results.trades import (
    PastTrade,
    at_index,
    held_before,
    latest_entries,
    moved_at_index,
    past_quotes,
    trades_among,
)
from peer_revenue.market.portfolio import STARTING_CASH, Portfolio, Position
from peer_revenue.market.quote import Quote
from peer_revenue.store.base import Store

RowKind = Literal["open", "sold", "covered", "failed"]
CLOSED_BY: dict[str, RowKind] = {"sell": "sold", "cover": "covered", "forfeit": "failed"}


@dataclass
class ProfitRow:
    """In cents. `papers` is what the index gave, `fees` is negative, and hype is all the rest."""

    ticker: str
    kind: RowKind
    shares: int = 0
    gain: int = 0
    papers: int = 0
    fees: int = 0
    # Of a closed row: the listing on whose index the last of it was closed.
    day: date | None = None

    @property
    def hype(self) -> int:
        return self.gain - self.papers - self.fees


@dataclass
class Profit:
    total: int
    open: list[ProfitRow]
    # The latest first.
    closed: list[ProfitRow]

    @property
    def earlier(self) -> int:
        """What was made before the entries that were read."""
        return self.total - sum(row.gain for row in (*self.open, *self.closed))


@dataclass
class _Books:
    """Trades played again. A closing trade takes its share of what the position cost, as the portfolio does."""

    portfolio: Portfolio = field(default_factory=Portfolio)
    # Of the shares still held: what they were at the index when they were opened, and the fees paid then.
    opened_at: Counter[str] = field(default_factory=Counter)
    fees: Counter[str] = field(default_factory=Counter)
    closed: dict[tuple[str, RowKind], ProfitRow] = field(default_factory=dict)

    def bring_forward(self, ticker: str, position: Position, quote: Quote) -> None:
        self.opened_at[ticker] = at_index(position, quote)
        position.cost = position.collateral + self.opened_at[ticker]
        self.portfolio.positions[ticker] = position

    def play(self, trade: PastTrade, quote: Quote) -> None:
        ticker, moved = trade.ticker, trade.moved
        before, opened_at, fees = self.portfolio.position(ticker), self.opened_at[ticker], self.fees[ticker]
        self.portfolio.apply(moved)
        if moved.kind not in CLOSED_BY:
            self.opened_at[ticker] += moved_at_index(moved, quote)
            self.fees[ticker] += moved.fee
            return
        left, kind = self.portfolio.position(ticker), CLOSED_BY[moved.kind]
        self.opened_at[ticker] = opened_at * left.shares // before.shares
        self.fees[ticker] = fees * left.shares // before.shares
        # Taken out and put back, so that the rows are in the order of their last trades.
        row = self.closed[ticker, kind] = self.closed.pop((ticker, kind), ProfitRow(ticker, kind))
        row.day = trade.day
        row.shares -= moved.shares
        row.gain += moved.cash - (before.cost - left.cost)
        row.papers -= moved_at_index(moved, quote) + opened_at - self.opened_at[ticker]
        row.fees -= moved.fee + fees - self.fees[ticker]

    def open_row(self, ticker: str, quote: Quote) -> ProfitRow:
        position = self.portfolio.positions[ticker]
        closing_fee = 0 if position.has_failed(quote) else quote.fill(-position.shares).fee
        return ProfitRow(
            ticker,
            "open",
            position.shares,
            gain=position.liquidation_value(quote) - position.cost,
            papers=at_index(position, quote) - self.opened_at[ticker],
            fees=-self.fees[ticker] - closing_fee,
        )


def read_profit(
    store: Store,
    account: Account,
    quotes: Mapping[str, Quote],
    after_entry: int = 0,
    since: date | None = None,
) -> Profit:
    """`quotes` has the present quote of each word that is held.

    What was already held at the ledger's entry `after_entry` counts from its index of the listing `since`.
    """
    entries = latest_entries(store, account, account.ledger_length - after_entry)
    trades = trades_among(entries)
    if len(entries) < account.ledger_length - after_entry:
        since = trades[0].day if trades else None
    held = held_before(account.portfolio, trades)
    wanted = [(trade.ticker, trade.day) for trade in trades] + [(ticker, since) for ticker in held if since]
    past, books = past_quotes(store, wanted), _Books()
    for ticker, position in held.items():
        books.bring_forward(ticker, position, past[ticker, since] if since else quotes[ticker])
    for trade in trades:
        books.play(trade, past[trade.ticker, trade.day])
    return Profit(
        total=account.portfolio.worth(quotes) - STARTING_CASH,
        open=[books.open_row(ticker, quotes[ticker]) for ticker in sorted(books.portfolio.positions)],
        closed=list(reversed(books.closed.values())),
    )

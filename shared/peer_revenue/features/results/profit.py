"""Where an account's profit came from, by playing its latest trades again: row by row, and between two settlements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from peer_revenue.accounts.account import Account
from peer_revenue.features.trading.ledger import LedgerEntry, read_entries
from peer_revenue.market.portfolio import STARTING_CASH, Movement, Portfolio, Position
from peer_revenue.market.quote import Quote
from peer_revenue.papers.stocks import HistoryPoint, read_history
from peer_revenue.store.base import Store

# A bot's ledger has no end, and a request must have one.
MAX_ENTRIES = 2000
WordOnDay = tuple[str, date]

RowKind = Literal["open", "sold", "covered", "failed"]

WORDS_TOLD = 3
# Over a year of listings.
LONGEST_ABSENCE = 300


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


def _held_before(portfolio: Portfolio, latest: Iterable[PastTrade]) -> dict[str, Position]:
    """The shares and collateral that the portfolio had before its latest trades."""
    held = defaultdict[str, Position](Position)
    for ticker, position in portfolio.positions.items():
        held[ticker] = Position(shares=position.shares, collateral=position.collateral)
    for trade in latest:
        held[trade.ticker].shares -= trade.moved.shares
        held[trade.ticker].collateral -= trade.moved.collateral
    return {ticker: position for ticker, position in held.items() if position.shares}


def _past_quotes(store: Store, wanted: Iterable[WordOnDay]) -> dict[WordOnDay, Quote]:
    """As each word reopened after that listing, to the four places that history keeps."""
    quotes = defaultdict[WordOnDay, Quote](Quote)
    for point in HistoryPoint.get_many(store, {HistoryPoint.key_of(*one) for one in wanted}).values():
        if point.index:
            hype = (point.price / point.index).ln() if point.price else Decimal(0)
            quotes[point.ticker, point.day] = Quote(used=point.index, total=Decimal(1000), hype=hype)
    return quotes


def _at_index(position: Position, quote: Quote) -> int:
    """The shares at the index, in cents. A short's are negative, and stop at its collateral."""
    return max(round(100 * position.shares * quote.index), -position.collateral)


def _moved_at_index(moved: Movement, quote: Quote) -> int:
    """The same for a movement. A failed short is bought back at its collateral, however far the index went."""
    return moved.house if moved.kind == "forfeit" else round(100 * moved.shares * quote.index)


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
        self.opened_at[ticker] = _at_index(position, quote)
        position.cost = position.collateral + self.opened_at[ticker]
        self.portfolio.positions[ticker] = position

    def play(self, trade: PastTrade, quote: Quote) -> None:
        ticker, moved = trade.ticker, trade.moved
        before, opened_at, fees = self.portfolio.position(ticker), self.opened_at[ticker], self.fees[ticker]
        self.portfolio.apply(moved)
        if moved.kind not in CLOSED_BY:
            self.opened_at[ticker] += _moved_at_index(moved, quote)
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
        row.papers -= _moved_at_index(moved, quote) + opened_at - self.opened_at[ticker]
        row.fees -= moved.fee + fees - self.fees[ticker]

    def open_row(self, ticker: str, quote: Quote) -> ProfitRow:
        position = self.portfolio.positions[ticker]
        closing_fee = 0 if position.has_failed(quote) else quote.fill(-position.shares).fee
        return ProfitRow(
            ticker,
            "open",
            position.shares,
            gain=position.liquidation_value(quote) - position.cost,
            papers=_at_index(position, quote) - self.opened_at[ticker],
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
    held = _held_before(account.portfolio, trades)
    wanted = [(trade.ticker, trade.day) for trade in trades] + [(ticker, since) for ticker in held if since]
    past, books = _past_quotes(store, wanted), _Books()
    for ticker, position in held.items():
        books.bring_forward(ticker, position, past[ticker, since] if since else quotes[ticker])
    for trade in trades:
        books.play(trade, past[trade.ticker, trade.day])
    return Profit(
        total=account.portfolio.worth(quotes) - STARTING_CASH,
        open=[books.open_row(ticker, quotes[ticker]) for ticker in sorted(books.portfolio.positions)],
        closed=list(reversed(books.closed.values())),
    )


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
    # Whether it was only ever short meanwhile.
    short: bool


def word_gains(
    store: Store, portfolio: Portfolio, trades: Sequence[PastTrade], since: date, until: date, total: int
) -> list[WordGain]:
    """The largest few. `trades` are all since the listing `since` settled, and `total` is the change in worth."""
    between = [trade for trade in trades if trade.day < until]
    ends = [
        (since, -1, _held_before(portfolio, trades)),
        (until, 1, _held_before(portfolio, trades[len(between) :])),
    ]
    wanted = [(ticker, day) for day, _, held in ends for ticker in held]
    quotes = _past_quotes(store, wanted + [(trade.ticker, trade.day) for trade in between])
    gains, from_papers = Counter[str](), Counter[str]()
    for day, sign, held in ends:
        for ticker, position in held.items():
            gains[ticker] += sign * position.liquidation_value(quotes[ticker, day])
            from_papers[ticker] += sign * _at_index(position, quotes[ticker, day])
    for trade in between:
        gains[trade.ticker] += trade.moved.cash
        from_papers[trade.ticker] -= _moved_at_index(trade.moved, quotes[trade.ticker, trade.day])
    largest = sorted(filter(gains.get, gains), key=lambda ticker: (-abs(gains[ticker]), ticker))[:WORDS_TOLD]
    if largest:
        # History rounds prices, which leaves a few cents over.
        gains[largest[0]] += total - gains.total()
    held_from = {trade.ticker: trade.day for trade in reversed(between)} | dict.fromkeys(ends[0][2], since)
    held_until = {trade.ticker: trade.day for trade in between} | dict.fromkeys(ends[1][2], until)
    owned = {trade.ticker for trade in between if trade.moved.kind in ("buy", "sell")}
    owned |= {ticker for ticker, position in ends[1][2].items() if position.shares > 0}
    return [
        _told(store, one, gains[one], from_papers[one], held_from[one], held_until[one], one not in owned)
        for one in largest
    ]


def _told(
    store: Store, ticker: str, gain: int, from_papers: int, since: date, until: date, short: bool
) -> WordGain:
    first, *later = read_history(store, ticker, str(since), min((until - since).days, LONGEST_ABSENCE) + 1)
    points = [point for point in later if point.day <= until]
    return WordGain(
        ticker,
        gain,
        from_papers,
        papers=sum(point.papers for point in points),
        expected=round(float(first.index or 0) * sum(point.total for point in points) / 1000, 1),
        last_used=max((point.day for point in points if point.papers), default=None),
        short=short,
    )

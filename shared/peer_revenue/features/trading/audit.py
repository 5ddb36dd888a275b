"""Replays the ledger against every balance, position and quote.

Stocks are read first and accounts after. Each says how many entries lie behind it, and entries never
change, so each is checked as it was when read, while trading goes on.
"""

import heapq
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from peer_revenue.accounts.account import ROSTER, Account
from peer_revenue.features.trading.ledger import LedgerEntry, read_ledger
from peer_revenue.market.portfolio import STARTING_CASH
from peer_revenue.market.quote import HALF_LIFE, Quote
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.stocks import HistoryPoint, Stock, history_partition, read_stocks
from peer_revenue.store.base import Store
from peer_revenue.store.record import each_item


class WordMove(NamedTuple):
    ticker: str
    number: int
    # The last listing in the index at the time, as YYYY-MM-DD.
    day: str
    kind: str
    shares: int
    house: int
    fee: int
    # How it changed the shares held long or short.
    held: int


class WordMoves:
    """The ledger's movements of shares, by word. Years of them would not fit in memory, so they go to disk."""

    def __init__(self) -> None:
        # An empty name makes a temporary file, which goes when it is closed.
        self._db = sqlite3.connect("")
        self._db.execute(f"CREATE TABLE moves ({', '.join(WordMove._fields)})")
        self._db.execute("CREATE INDEX in_turn ON moves (ticker, number)")

    def add(self, move: WordMove) -> None:
        self._db.execute(f"INSERT INTO moves VALUES ({', '.join('?' * len(move))})", move)

    def of(self, ticker: str, last: int) -> Iterator[WordMove]:
        query = "SELECT * FROM moves WHERE ticker = ? AND number <= ? ORDER BY number"
        return map(WordMove._make, self._db.execute(query, (ticker, last)))

    def close(self) -> None:
        self._db.close()


@dataclass
class Report:
    entries: int = 0
    accounts: int = 0
    words: int = 0
    fees: int = 0
    differences: list[str] = field(default_factory=list)

    def compare(self, what: str, stored: object, replayed: object) -> None:
        if stored != replayed:
            self.differences.append(f"{what}: the store has {stored}, and the replay gives {replayed}.")


def run_audit(store: Store) -> Report:
    read_calendar(store).require_not_restoring()
    report = Report()
    stocks = read_stocks(store)
    with closing(WordMoves()) as moves:
        for item in each_item(store, ROSTER):
            if account := Account.find(store, item.key.sk):
                _audit_account(store, account, moves, report)
            else:
                report.differences.append(f"Account {item.key.sk} is missing.")
        for stock in stocks:
            _audit_stock(store, stock, moves.of(stock.ticker, stock.movements), report)
    return report


def _audit_account(store: Store, account: Account, moves: WordMoves, report: Report) -> None:
    name = f"Account {account.handle or account.id}"
    # Sums of its own, not `Portfolio.apply`, so that a fault there shows.
    replayed: Counter[str] = Counter()
    length = 0
    for length, entry in enumerate(read_ledger(store, account), 1):
        moved = entry.movement
        _audit_entry(f"{name}, entry {length}", length, entry, report)
        before = replayed[f"{moved.ticker} shares"]
        replayed.update({"cash in cents": moved.cash, "reserved cents": moved.reserved})
        replayed.update(
            {f"{moved.ticker} shares": moved.shares, f"{moved.ticker} collateral": moved.collateral}
        )
        replayed[f"{moved.ticker} reserved shares"] += moved.reserved_shares
        if (
            min(replayed["cash in cents"], replayed["reserved cents"], replayed[f"{moved.ticker} collateral"])
            < 0
        ):
            report.differences.append(f"{name}, entry {length}: a balance falls below zero.")
        if moved.ticker and moved.shares:
            held = abs(before + moved.shares) - abs(before)
            place = moved.ticker, entry.word_number or 0, str(entry.day)
            moves.add(WordMove(*place, moved.kind, moved.shares, moved.house, moved.fee, held))
    report.compare(f"{name}, number of entries", account.ledger_length, length)
    if _has_stray_entry(store, account):
        report.differences.append(f"{name}: the ledger goes on past entry {account.ledger_length}.")
    stored = _balances(account)
    for balance in sorted({*stored, *replayed}):
        report.compare(f"{name}, {balance}", stored[balance], replayed[balance])
    report.accounts += 1


def _has_stray_entry(store: Store, account: Account) -> bool:
    """A later entry is a trade made since the account was read, unless the account has not moved."""
    following = store.get(LedgerEntry.key_of(account.id, account.ledger_length + 1))
    return following is not None and Account.get(store, account.key) == account


def _audit_entry(name: str, number: int, entry: LedgerEntry, report: Report) -> None:
    moved = entry.movement
    report.compare(f"{name}, number", entry.number, number)
    report.compare(
        f"{name}, sum of its amounts",
        moved.cash + moved.reserved + moved.collateral + moved.house + moved.fee,
        0,
    )
    if not moved.shares and moved.kind != "leave":
        report.compare(f"{name}, cents from the house", -moved.house, STARTING_CASH if number == 1 else 0)
    report.entries += 1
    report.fees += moved.fee


def _balances(account: Account) -> Counter[str]:
    portfolio = account.portfolio
    balances = Counter({"cash in cents": portfolio.cash, "reserved cents": portfolio.reserved})
    for ticker, position in portfolio.positions.items():
        balances.update({f"{ticker} shares": position.shares, f"{ticker} collateral": position.collateral})
    for hold in portfolio.holds.values():
        balances[f"{hold.ticker} reserved shares"] += hold.shares
    return balances


def _audit_stock(store: Store, stock: Stock, moves: Iterator[WordMove], report: Report) -> None:
    """Rebuilds the quote from the word's counts and trades, and prices each trade again on the way."""
    name = f"${stock.ticker}"
    history = map(
        HistoryPoint.of, each_item(store, history_partition(stock.ticker), high=str(stock.day or date.min))
    )
    points = (point for point in history if point.day > (stock.listed or date.min))
    quote, day, count, held = stock.opening or Quote(), stock.listed, 0, 0
    # The merge is stable, so a day's settlement comes before its trades.
    events: Iterable[HistoryPoint | WordMove] = heapq.merge(points, moves, key=lambda event: str(event.day))
    for event in events:
        if isinstance(event, HistoryPoint):
            quote, day = _replay_settlement(stock, quote, event, report), event.day
        else:
            report.compare(f"{name}, day of movement {event.number}", event.day, str(day))
            quote, count, held = _replay_trade(name, quote, event, report), count + 1, held + event.held
    report.compare(f"{name}, number of movements", stock.movements, count)
    report.compare(f"{name}, shares held", stock.held, held)
    report.compare(f"{name}, quote", stock.quote, quote)
    report.words += 1


def _replay_settlement(stock: Stock, before: Quote, point: HistoryPoint, report: Report) -> Quote:
    in_format_1 = point.day < (stock.own_half_life_since or date.max)
    quote = before.settled(point.papers, point.total, HALF_LIFE if in_format_1 else None)
    due = HistoryPoint.at(point.ticker, point.day, point.papers, point.total, quote)
    report.compare(
        f"${stock.ticker}, index and price on {point.day}", (point.index, point.price), (due.index, due.price)
    )
    return quote


def _replay_trade(name: str, quote: Quote, move: WordMove, report: Report) -> Quote:
    if move.kind == "forfeit":
        return quote
    value, fee, hype = quote.fill(move.shares)
    due = (value if move.shares > 0 else -value, fee)
    report.compare(f"{name}, value and fee of movement {move.number}", (move.house, move.fee), due)
    return quote.with_hype(hype)

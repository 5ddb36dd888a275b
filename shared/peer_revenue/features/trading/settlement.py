"""One listing's settlement: settle every word, mark every account, end failed shorts, and reopen the market.

Each write records how far it has come, so a pricer can die between any two, or run twice at once.
"""

from collections.abc import Callable, Mapping
from datetime import date, datetime

from peer_revenue.accounts.account import ROSTER, Account
from peer_revenue.arxiv.schedule import announcement, next_listing_day
from peer_revenue.features.trading.ledger import post
from peer_revenue.features.trading.rankings import (
    Holders,
    Mark,
    Tables,
    Valuer,
    enter_marks,
    read_leaderboard,
)
from peer_revenue.features.trading.trading import Broker
from peer_revenue.market.portfolio import forfeit
from peer_revenue.papers.calendar import Calendar, read_calendar
from peer_revenue.papers.stocks import Stock, change_stocks, find_stock, read_stocks
from peer_revenue.store.base import MAX_ACTIONS, Conflict, Key, Put, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

ACCOUNTS_A_WRITE = MAX_ACTIONS - 1
# Every step reads all the stocks, which costs more than marking one write's accounts.
WRITES_A_STEP = 20


class Settlement(Record):
    KEY = Key("night", "{day}")
    day: date
    # The count is fixed here before any word settles, so that a late paper cannot reach only some of them.
    total: int
    using: dict[str, int]
    # The next account to mark, or None when all are marked.
    next_account: str | None = ""
    # Marked accounts whose shorts have failed, with the word.
    failed: list[tuple[str, str]] = []
    tables: Tables
    holders: Holders = Holders()

    def is_behind(self, stock: Stock) -> bool:
        return (stock.day or date.min) < self.day

    def settle(self, stock: Stock) -> list[Put]:
        if not self.is_behind(stock):
            return []
        point = stock.settle(self.day, self.using.get(stock.ticker, 0), self.total)
        return [stock.put(), point.put()]


def begin_settlement(
    store: Store, calendar: Calendar, day: date, total: int, using: Mapping[str, int]
) -> None:
    """Closes the market on the day's counts: its new papers, and how many of them use each word."""
    calendar.note_settling(day)
    settlement = Settlement(day=day, total=total, using=dict(sorted(using.items())), tables=Tables())
    store.write([calendar.put(), settlement.put()])


def continue_settlement(store: Store, calendar: Calendar, now: datetime) -> None:
    settlement = Settlement.find(store, calendar.settling)
    if not settlement:
        raise Conflict(calendar.key)
    stocks = read_stocks(store)
    if any(map(settlement.is_behind, stocks)):
        change_stocks(store, stocks, settlement.settle)
    elif settlement.failed:
        _end_failed_shorts(store, settlement, now)
    elif settlement.next_account is not None:
        _mark_accounts(store, settlement, calendar.settled, Valuer(settlement.day, stocks))
    else:
        _finish(store, calendar, settlement)


def _mark_accounts(store: Store, settlement: Settlement, previous: date | None, valuer: Valuer) -> None:
    """No word reopens before this is done, so the holdings are those of the closing instant."""
    for _ in range(WRITES_A_STEP):
        marks = _mark_next(store, settlement, previous, valuer)
        settlement.write(store, *(mark.put() for mark in marks))
        if settlement.failed or settlement.next_account is None:
            return


def _mark_next(store: Store, settlement: Settlement, previous: date | None, valuer: Valuer) -> list[Mark]:
    ids = [
        item.key.sk for item in store.query(ROSTER, low=settlement.next_account, limit=ACCOUNTS_A_WRITE + 1)
    ]
    settlement.next_account = ids.pop() if len(ids) > ACCOUNTS_A_WRITE else None
    found = Account.get_many(store, map(Account.key_of, ids)).values()
    accounts = sorted(
        (account for account in found if account.state != "deleted"), key=lambda account: account.id
    )
    last = Mark.get_many(store, [Mark.key_of(account.id, previous) for account in accounts if previous])
    last_by_account = {mark.account_id: mark for mark in last.values()}
    marked = [(account, valuer.mark(account, last_by_account.get(account.id))) for account in accounts]
    enter_marks(settlement.tables, marked)
    settlement.holders.count(accounts, valuer.quotes)
    settlement.failed = [
        (account.id, ticker)
        for account in accounts
        for ticker, position in account.portfolio.positions.items()
        if position.has_failed(valuer.quotes[ticker])
    ]
    return [mark for _, mark in marked]


def _end_failed_shorts(store: Store, settlement: Settlement, now: datetime) -> None:
    for account_id, ticker in settlement.failed:
        _end_short(store, account_id, ticker, settlement.day, now)
    settlement.failed = []
    store.write([settlement.put()])


@retried
def _end_short(store: Store, account_id: str, ticker: str, day: date, now: datetime) -> None:
    account, stock = Account.find(store, account_id), find_stock(store, ticker)
    if account and stock.day == day and (short := account.portfolio.position(ticker)).has_failed(stock.quote):
        entry = post(account, forfeit(ticker, short), now, stock)
        store.write([account.put(), stock.put(), entry])


def _finish(store: Store, calendar: Calendar, settlement: Settlement) -> None:
    leaderboard = read_leaderboard(store)
    ranked = {row.account_id for rows in settlement.tables.rows.values() for row in rows}
    accounts = Account.get_many(store, map(Account.key_of, ranked)).values()
    leaderboard.day = settlement.day
    leaderboard.tables = settlement.tables.without(
        {account.id for account in accounts if account.state != "active"}
    )
    calendar.settling, calendar.settled, calendar.passed = None, settlement.day, settlement.day
    del calendar.awaited[settlement.day]
    store.write([calendar.put(), leaderboard.put(), settlement.holders.put_regardless(), settlement.delete()])


@retried
def reopen_market(broker: Broker, has_time: Callable[[], bool]) -> None:
    """Once every listing that it waits for has settled."""
    calendar = read_calendar(broker.store)
    if not (calendar.passed and _may_reopen(calendar, broker.offline)):
        return
    until = announcement(next_listing_day(calendar.passed))

    def is_due(stock: Stock) -> bool:
        # Another pricer may have gone further since the calendar was read.
        return stock.day == calendar.settled and not (stock.open_until and stock.open_until >= until)

    def reopen(stock: Stock) -> list[Put]:
        if not is_due(stock):
            return []
        stock.open_until = until
        return [stock.put()]

    stocks = read_stocks(broker.store)
    if any(map(is_due, stocks)):
        change_stocks(broker.store, stocks, reopen)
        # Orders may have joined a queue until the moment that its word reopened.
        stocks = read_stocks(broker.store)
    # A word stays closed to live orders until its queue is served. Words take turns, so a long queue delays no other.
    queues = [stock.ticker for stock in stocks if stock.queued]
    while queues:
        queues = [ticker for ticker in queues if has_time() and broker.serve_queue(ticker)]
    if calendar.open_until != until and has_time():
        calendar.open_until = until
        broker.store.write([calendar.put()])


def _may_reopen(calendar: Calendar, offline: bool) -> bool:
    return not calendar.settling and (offline or not calendar.awaited)

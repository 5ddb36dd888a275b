"""One listing's night: count its papers, settle every word, mark every account, end failed shorts.

Each write records how far it has come, so a pricer can die between any two, or run twice at once.
"""

from datetime import date, datetime

from peer_revenue.shared.accounts.account import ROSTER, Account, account_key
from peer_revenue.shared.days import Calendar, read_calendar, seal_key
from peer_revenue.shared.exchange.leaderboard import Tables, read_leaderboard
from peer_revenue.shared.exchange.ledger import post
from peer_revenue.shared.exchange.marks import Mark, Valuer, enter_marks, mark_key
from peer_revenue.shared.exchange.stocks import Stock, change_stocks, find_stock, read_stocks
from peer_revenue.shared.exchange.vocabulary import read_vocabulary
from peer_revenue.shared.market.portfolio import forfeit
from peer_revenue.shared.papers.publishing import publish_day
from peer_revenue.shared.store.base import MAX_ACTIONS, Conflict, Key, Put, Store
from peer_revenue.shared.store.record import Record
from peer_revenue.shared.store.retry import retried

ACCOUNTS_A_WRITE = MAX_ACTIONS - 1
# Every step reads all the stocks, which costs more than marking one write's accounts.
WRITES_A_STEP = 20


class Night(Record):
    day: date
    # The count is fixed here before any word settles, so that a late paper cannot reach only some of them.
    total: int
    using: dict[str, int]
    # The next account to mark, or None when all are marked.
    next_account: str | None = ""
    # Marked accounts whose shorts have failed, with the word.
    failed: list[tuple[str, str]] = []
    tables: Tables

    @property
    def key(self) -> Key:
        return _night_key(self.day)

    def is_behind(self, stock: Stock) -> bool:
        return (stock.day or date.min) < self.day

    def settle(self, stock: Stock) -> list[Put]:
        if not self.is_behind(stock):
            return []
        point = stock.settle(self.day, self.using.get(stock.ticker, 0), self.total)
        return [stock.put(), point.put()]


def _night_key(day: date | None) -> Key:
    return Key("night", str(day))


def begin_night(store: Store, day: date) -> None:
    vocabulary, seal = read_vocabulary(store), store.get(seal_key(day))
    counted = publish_day(store, day, vocabulary)
    calendar = read_calendar(store)
    if not calendar.is_ahead(day):
        return
    if calendar.vocabulary != vocabulary.number or min(calendar.awaited) != day:
        raise Conflict(calendar.key)
    calendar.settling, calendar.open_until = day, None
    # A seal written meanwhile brought papers that this pass may have missed.
    if store.get(seal_key(day)) == seal:
        calendar.unpublished = [other for other in calendar.unpublished if other != day]
    night = Night(day=day, total=counted.total, using=dict(sorted(counted.using.items())), tables=Tables())
    store.write([calendar.put(), night.put()])


def continue_night(store: Store, calendar: Calendar, now: datetime) -> None:
    night = Night.get(store, _night_key(calendar.settling))
    if not night:
        raise Conflict(calendar.key)
    stocks = read_stocks(store)
    if any(map(night.is_behind, stocks)):
        change_stocks(store, stocks, night.settle)
    elif night.failed:
        _end_failed_shorts(store, night, now)
    elif night.next_account is not None:
        _mark_accounts(store, night, calendar.settled, Valuer(night.day, stocks))
    else:
        _finish(store, calendar, night)


def _mark_accounts(store: Store, night: Night, previous: date | None, valuer: Valuer) -> None:
    """No word reopens before this is done, so the holdings are those of the closing instant."""
    for _ in range(WRITES_A_STEP):
        marks = _mark_next(store, night, previous, valuer)
        store.write([night.put(), *(mark.put() for mark in marks)])
        night.revision += 1
        if night.failed or night.next_account is None:
            return


def _mark_next(store: Store, night: Night, previous: date | None, valuer: Valuer) -> list[Mark]:
    ids = [item.key.sk for item in store.query(ROSTER, low=night.next_account, limit=ACCOUNTS_A_WRITE + 1)]
    night.next_account = ids.pop() if len(ids) > ACCOUNTS_A_WRITE else None
    found = Account.get_many(store, map(account_key, ids)).values()
    accounts = sorted(
        (account for account in found if account.state != "deleted"), key=lambda account: account.id
    )
    last = Mark.get_many(store, [mark_key(account.id, previous) for account in accounts if previous])
    last_by_account = {mark.account_id: mark for mark in last.values()}
    marked = [(account, valuer.mark(account, last_by_account.get(account.id))) for account in accounts]
    enter_marks(night.tables, marked)
    night.failed = [
        (account.id, ticker)
        for account in accounts
        for ticker, position in account.portfolio.positions.items()
        if position.has_failed(valuer.quotes[ticker])
    ]
    return [mark for _, mark in marked]


def _end_failed_shorts(store: Store, night: Night, now: datetime) -> None:
    for account_id, ticker in night.failed:
        _end_short(store, account_id, ticker, night.day, now)
    night.failed = []
    store.write([night.put()])


@retried
def _end_short(store: Store, account_id: str, ticker: str, day: date, now: datetime) -> None:
    account, stock = Account.get(store, account_key(account_id)), find_stock(store, ticker)
    if account and stock.day == day and (short := account.portfolio.position(ticker)).has_failed(stock.quote):
        entry = post(account, forfeit(ticker, short), now, stock)
        store.write([account.put(), stock.put(), entry])


def _finish(store: Store, calendar: Calendar, night: Night) -> None:
    leaderboard = read_leaderboard(store)
    ranked = {row.account_id for rows in night.tables.rows.values() for row in rows}
    accounts = Account.get_many(store, map(account_key, ranked)).values()
    leaderboard.day = night.day
    leaderboard.tables = night.tables.without(
        {account.id for account in accounts if account.state != "active"}
    )
    calendar.settling, calendar.settled, calendar.passed = None, night.day, night.day
    del calendar.awaited[night.day]
    store.write([calendar.put(), leaderboard.put(), night.delete()])

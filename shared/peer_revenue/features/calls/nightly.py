"""Once the market has reopened: the results of the calls that are due. A call leaves the open list as it gets one."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple

from peer_revenue.features.calls.call import LISTINGS, OPEN, Call, Result, TrackRecord
from peer_revenue.market.money import four_places
from peer_revenue.market.quote import DORMANT_BELOW
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.stocks import HistoryPoint, history_partition, read_history, read_stocks
from peer_revenue.store.base import MAX_ACTIONS, Delete, Key, Store
from peer_revenue.store.retry import retried

CALLS_A_WRITE = MAX_ACTIONS // 4
RESULTS_KEPT = 50
# History keeps four places, so a word that nobody has used for years reads as zero.
LEAST_INDEX = Decimal("0.0001")


def course_of(store: Store, call: Call) -> list[HistoryPoint]:
    """The index that it starts from, and those of its listings so far. A holiday or a skipped day has none."""
    start = store.query(history_partition(call.ticker), high=str(call.after), reverse=True, limit=1)
    return read_history(store, call.ticker, start[0].key.sk, LISTINGS + 1)


def change_between(first: HistoryPoint, last: HistoryPoint) -> Decimal:
    return (last.index or LEAST_INDEX) / (first.index or LEAST_INDEX) - 1


class _Month(NamedTuple):
    """Every word's change over the same listings."""

    last: date
    changes: dict[str, Decimal]
    # The words that could be traded at the start. So none has an opening step on the way.
    rivals: set[str]

    def result(self, ticker: str) -> Result:
        change, others = self.changes[ticker], self.rivals - {ticker}
        passed = sum((change - self.changes[other]) * change > 0 for other in others)
        share = four_places(Decimal(passed) / len(others)) if change and others else None
        return Result(day=self.last, change=round(change, 12), further_than=share)


def _read_month(store: Store, first: date, last: date) -> _Month:
    stocks = read_stocks(store)
    ends = {one.ticker: [HistoryPoint.key_of(one.ticker, day) for day in (first, last)] for one in stocks}
    points = HistoryPoint.get_many(store, (key for keys in ends.values() for key in keys))
    moves = {ticker: [points[key] for key in keys] for ticker, keys in ends.items() if keys[0] in points}
    traded = {one for one, (start, _) in moves.items() if start.price and (start.index or 0) >= DORMANT_BELOW}
    changes = {ticker: change_between(*move) for ticker, move in moves.items()}
    return _Month(last, changes, traded - {stock.ticker for stock in stocks if stock.hidden})


def resolve_calls(store: Store, has_time: Callable[[], bool]) -> None:
    month = cache(partial(_read_month, store))
    while has_time() and _resolve_next(store, month):
        pass


@retried
def _resolve_next(store: Store, month: Callable[[date, date], _Month]) -> bool:
    """Some of the oldest open calls, all from one day. Returns False if those are not due."""
    calendar, oldest = read_calendar(store), store.query(OPEN, limit=CALLS_A_WRITE)
    if not (oldest and calendar.open_until and calendar.settled):
        return False
    found = Call.get_many(store, [Call.key_of(item.key.sk) for item in oldest])
    if not (calls := [found[key] for key in sorted(found) if not found[key].result]):
        return False
    course = course_of(store, calls[0])
    if len(course) <= LISTINGS or course[-1].day > calendar.settled:
        return False
    calls = [call for call in calls if call.after == calls[0].after]
    records = TrackRecord.get_many(store, {TrackRecord.key_of(call.account_id) for call in calls})
    for call in calls:
        call.result = month(course[0].day, course[-1].day).result(call.ticker)
        # It is missing only if the account has been deleted meanwhile, and then the write fails.
        if record := records.get(TrackRecord.key_of(call.account_id)):
            record.open.pop(call.ticker, None)
            record.right += call.status == "right"
            record.wrong += call.status == "wrong"
            record.latest = [*record.latest, call.id][-RESULTS_KEPT:]
    closed = [Delete(Key(OPEN, call.id)) for call in calls]
    store.write([*(one.put() for one in (*calls, *records.values())), *closed])
    return True

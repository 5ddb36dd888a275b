"""The pricer. It does whatever the calendar shows to be undone, so it need not be told what woke it."""

import logging
from collections.abc import Callable
from datetime import date

from peer_revenue.shared import discovery
from peer_revenue.shared.arxiv.schedule import announcement, next_listing_day
from peer_revenue.shared.days import Calendar, read_calendar, seal_key
from peer_revenue.shared.exchange.settlement import begin_night, continue_night
from peer_revenue.shared.exchange.stocks import Stock, change_stocks, read_stocks
from peer_revenue.shared.exchange.trading import Desk
from peer_revenue.shared.exchange.vocabulary import list_launch_words, read_vocabulary
from peer_revenue.shared.papers.publishing import publish_day
from peer_revenue.shared.store.base import Check, Put, Store
from peer_revenue.shared.store.retry import retried

log = logging.getLogger(__name__)


def catch_up(desk: Desk, has_time: Callable[[], bool] = lambda: True) -> None:
    """Publishes and settles all that can be, then reopens. Out of time, it stops between two steps."""
    store = desk.store
    calendar = read_calendar(store)
    if not calendar.revision or calendar.restoring:
        return
    list_launch_words(store)
    while has_time() and _step(desk):
        pass
    _reopen(desk, has_time)
    _discover(store)


@retried
def _step(desk: Desk) -> bool:
    store = desk.store
    calendar = read_calendar(store)
    day = min(calendar.awaited, default=None)
    if calendar.settling:
        continue_night(store, calendar, desk.clock())
    elif day and calendar.awaited[day] == "listed":
        _discover(store)
        begin_night(store, day)
    elif day and calendar.awaited[day]:
        del calendar.awaited[day]
        calendar.passed = day
        store.write([calendar.put()])
    elif calendar.unpublished:
        _publish(store, calendar.unpublished[-1])
    else:
        return False
    return True


def _publish(store: Store, day: date) -> None:
    seal = store.get(seal_key(day))
    publish_day(store, day, read_vocabulary(store))
    calendar = read_calendar(store)
    calendar.unpublished = [other for other in calendar.unpublished if other != day]
    # A seal written meanwhile brought papers that this pass may have missed.
    store.write([calendar.put(), Check(seal_key(day), seal.revision if seal else 0)])


def _discover(store: Store) -> None:
    calendar = read_calendar(store)
    if calendar.settled and not calendar.settling:
        try:
            discovery.after_settlement(store, calendar.settled)
        except Exception:
            log.exception("Looking for new words failed. Settlement carries on.")


@retried
def _reopen(desk: Desk, has_time: Callable[[], bool]) -> None:
    calendar = read_calendar(desk.store)
    if not (calendar.passed and _may_reopen(calendar, desk.offline)):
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

    stocks = read_stocks(desk.store)
    if any(map(is_due, stocks)):
        change_stocks(desk.store, stocks, reopen)
        # Orders may have joined a queue until the moment that its word reopened.
        stocks = read_stocks(desk.store)
    # A word stays closed to live orders until its queue is served. Words take turns, so a long queue delays no other.
    queues = [stock.ticker for stock in stocks if stock.queued]
    while queues:
        queues = [ticker for ticker in queues if has_time() and desk.serve_queue(ticker)]
    if calendar.open_until != until and has_time():
        calendar.open_until = until
        desk.store.write([calendar.put()])


def _may_reopen(calendar: Calendar, offline: bool) -> bool:
    return not calendar.settling and (offline or not calendar.awaited)

"""Reopening the market once every listing that it waits for has settled."""

from collections.abc import Callable

from peer_revenue.arxiv.schedule import announcement, next_listing_day
from peer_revenue.features.trading.trading import Broker
from peer_revenue.papers.calendar import Calendar, read_calendar
from peer_revenue.papers.stocks import Stock, change_stocks, read_stocks
from peer_revenue.store.base import Put
from peer_revenue.store.retry import retried


@retried
def reopen_market(broker: Broker, has_time: Callable[[], bool]) -> None:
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

"""Format 1 counted a new word's opening step among its moves, and gave it prices from before it was added.

It also opened a word that was added by hand away from its papers' index. If nobody has traded that word, it is
put back on that index. Nothing trades or settles during an upgrade.
"""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from peer_revenue.features.discovery.new_words import why_added
from peer_revenue.market.money import four_places
from peer_revenue.market.quote import HALF_LIFE, Quote
from peer_revenue.papers.stocks import (
    TREND_LISTINGS,
    HistoryPoint,
    PapersOnly,
    Stock,
    history_partition,
    read_stocks,
    with_opening,
)
from peer_revenue.store.base import Store
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import write_all


def separate_opening_steps(store: Store, place: str | None) -> Iterator[str]:
    for stock in read_stocks(store, place):
        if stock.listed and stock.ticker != place:
            _separate(store, stock, stock.listed)
            yield stock.ticker


def _separate(store: Store, stock: Stock, added_on: date) -> None:
    points = [HistoryPoint.of(item) for item in each_item(store, history_partition(stock.ticker))]
    days, new_word = [point.day for point in points], why_added(store, stock)
    if not (added_on in days and stock.opening and new_word):
        # Its adding was cut short, and the next settlement writes its earlier history.
        stock.recent = stock.recent[-sum(day > added_on for day in days) - 1 :]
        store.write([stock.put()])
        return
    added, quotes = days.index(added_on), list(_papers_only(points))
    counted = [
        HistoryPoint.at(point.ticker, point.day, point.papers, point.total, quote)
        for point, quote in zip(points, quotes, strict=True)
    ]
    if new_word.by_hand and not stock.movements and not stock.queued:
        stock.opening, stock.quote = quotes[added], quotes[-1]
        new_word.opening_index = four_places(stock.opening.index)
        changed = [*with_opening(counted[: added + 1], stock.opening), *counted[added + 1 :]]
        stock.recent = _recent(counted)
    else:
        changed = with_opening(counted[: added + 1], stock.opening)
        stock.recent = _recent(points[added:])
        if len(stock.recent) <= TREND_LISTINGS:
            stock.papers_only = PapersOnly(quote=quotes[-1], recent=_recent(counted))
    write_all(store, (point.put_regardless() for point in changed))
    store.write([stock.put(), new_word.put()])


def _papers_only(points: list[HistoryPoint]) -> Iterator[Quote]:
    quote = Quote()
    for point in points:
        # In format 1, every word had the same half-life.
        quote = quote.settled(point.papers, point.total, HALF_LIFE)
        yield quote


def _recent(points: list[HistoryPoint]) -> list[Decimal]:
    return [point.index for point in points if point.index is not None][-TREND_LISTINGS - 1 :]

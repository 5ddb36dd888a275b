"""Format 2 has more launch words. A store gains each as if it had always had it: with its history and its papers.

The words are added at zero and settled through every stored listing, so each one's `day` says how far it has come.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import chain

from peer_revenue import typeset
from peer_revenue.features.discovery.rules.variants import ExistingWords
from peer_revenue.features.trading.settlement import Settlement
from peer_revenue.market.matcher import Matcher
from peer_revenue.papers.calendar import Calendar, read_calendar
from peer_revenue.papers.intake import read_manifest
from peer_revenue.papers.paper import read_papers
from peer_revenue.papers.publishing import Vocabulary, publish_papers, read_vocabulary
from peer_revenue.papers.stocks import (
    HistoryPoint,
    Stock,
    change_stocks,
    history_partition,
    launch_stocks,
    read_stocks,
)
from peer_revenue.store.base import Put, Store
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import batched, write_all


def add_new_launch_words(store: Store, place: str | None) -> Iterator[str]:
    calendar = read_calendar(store)
    # The first listing brings the whole launch list to a store that has none.
    if not calendar.vocabulary:
        return
    _add_missing(store, calendar)
    launched = [stock for stock in read_stocks(store) if not stock.listed]
    # Nothing but this step has settled a word in format 2.
    added = [stock for stock in launched if stock.own_half_life_since or not stock.day]
    if not added:
        return
    totals = _listing_sizes(store, calendar, max(launched, key=lambda stock: stock.day or date.min))
    vocabulary, find = read_vocabulary(store), Matcher(stock.word for stock in added).find
    tickers = {stock.ticker for stock in added}
    for day in sorted({*totals, *(date.fromisoformat(item.key.sk) for item in each_item(store, "manifest"))}):
        if str(day) > (place or ""):
            using = _count_and_highlight(store, day, find, vocabulary)
            if day in totals:
                _settle(store, calendar, tickers, day, using, totals[day])
            yield str(day)


def _add_missing(store: Store, calendar: Calendar) -> None:
    """The store's own words keep their forms, and stand in for a launch word whose first form they have.

    A ticker that is taken gains a digit.
    """
    existing = ExistingWords({stock.word: 0 for stock in read_stocks(store)})
    missing = [stock for stock in launch_stocks() if not existing.owner(stock.word.forms[0])]
    taken = set(existing.words)
    for stock in missing:
        choices = chain([stock.ticker], (f"{stock.ticker[:4]}{digit}" for digit in range(2, 10)))
        ticker = next(choice for choice in choices if choice not in taken)
        forms = tuple(form for form in stock.word.forms if not existing.owner(form))
        stock.word = stock.word.model_copy(update={"ticker": ticker, "forms": forms})
        taken.add(ticker)
    if missing:
        calendar.vocabulary += 1
        write_all(store, [calendar.put(), *(stock.put() for stock in missing)])


def _listing_sizes(store: Store, calendar: Calendar, oldest: Stock) -> dict[date, int]:
    """With a night that the release before left unfinished, since that was counted without the new words."""
    points = map(HistoryPoint.of, each_item(store, history_partition(oldest.ticker)))
    totals = {point.day: point.total for point in points}
    if night := Settlement.find(store, calendar.settling):
        totals[night.day] = night.total
    return totals


def _count_and_highlight(
    store: Store, day: date, find: typeset.Finder, vocabulary: Vocabulary
) -> Counter[str]:
    """Only the papers that use a new word are typeset again."""
    using, changed = Counter[str](), []
    for batch in batched(read_manifest(store, day).ids, 100):
        for paper in read_papers(store, batch).values():
            if found := find(typeset.prose(paper.abstract)):
                changed.append(paper.id)
            if paper.counted_on == day:
                voted = find(typeset.prose(paper.first_abstract)) if paper.first_abstract else found
                using.update({ticker for *_, ticker in voted})
    publish_papers(store, changed, vocabulary)
    return using


def _settle(
    store: Store, calendar: Calendar, tickers: set[str], day: date, using: Counter[str], total: int
) -> None:
    def settle(stock: Stock) -> list[Put]:
        if (stock.day or date.min) >= day:
            return []
        point = stock.settle(day, using[stock.ticker], total)
        stock.open_until = calendar.open_until if day == calendar.settled else None
        return [stock.put(), point.put()]

    change_stocks(store, [stock for stock in read_stocks(store) if stock.ticker in tickers], settle)

"""Adds a word, then fills in its history and its earlier papers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import chain

from peer_revenue import typeset
from peer_revenue.features.discovery.new_words import NEW_WORDS, Cause, NewWord
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules import opening
from peer_revenue.features.discovery.rules.evidence import PaperText, one_paper_per_author_group
from peer_revenue.market.bursts import RECENT_LISTINGS, Share, split
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.money import four_places
from peer_revenue.market.quote import Quote
from peer_revenue.market.word import Word
from peer_revenue.papers.paper import Paper
from peer_revenue.papers.publishing import add_stock, publish_papers, read_vocabulary
from peer_revenue.papers.stocks import (
    TREND_LISTINGS,
    HistoryPoint,
    PapersOnly,
    Stock,
    find_stock,
    history_partition,
    with_opening,
)
from peer_revenue.store.base import Action
from peer_revenue.store.retry import write_all

MAX_CAUSES = 8
OUTCOMES = 20


def add_with_history(
    window: RecentPapers,
    word: Word,
    *,
    by_hand: bool = False,
    proposer: str | None = None,
    hidden: bool = False,
    also: Sequence[Action] = (),
) -> None:
    """A word that was found or proposed opens at a forecast, and one added by hand at the index that its papers give.

    Raises `Conflict` if the calendar has moved since the window was opened.
    """
    counts = [0] * len(window.totals)
    recent: list[PaperText] = []
    causes = {}
    for paper in papers_using(window, word):
        if source := window.source(paper):
            counts[source.age] += 1
            if source.age < RECENT_LISTINGS:
                recent.append(source)
                causes[paper.id] = Cause(
                    id=paper.id, title=paper.title_plain[:300], announced=paper.announced
                )
    forecast = opening.for_proposal if proposer else opening.forecast
    expected = None if by_hand else max(opening.LOWEST, forecast(counts, window.totals))
    points, counted = _count_back(window, word.ticker, counts, window.day)
    indexes = [point.index for point in points if point.index is not None][-TREND_LISTINGS - 1 :]
    stock = Stock(word=word, quote=counted, recent=indexes, halted=hidden, hidden=hidden)
    if expected:
        rate = expected if proposer else opening.corrected(expected, _outcomes(window))
        stock.quote = counted.at_rate(four_places(Decimal(rate)))
        stock.recent = [four_places(stock.quote.index)]
        stock.papers_only = PapersOnly(quote=counted, recent=indexes)
    now, before = split(counts, window.totals)
    leading = one_paper_per_author_group(recent, word)
    new_word = NewWord(
        day=window.day,
        ticker=word.ticker,
        name=word.name,
        by_hand=by_hand,
        proposer=proposer,
        hidden=hidden,
        opening_index=four_places(stock.quote.index),
        forecast=expected and round(expected, 4),
        recent=now,
        before=before,
        groups=len(leading),
        causes=[causes[source.id] for source in leading[:MAX_CAUSES]],
    )
    # It trades at once, and a trade's profit is measured from this point. `fill_in` writes the earlier ones.
    opened = with_opening(points, stock.quote)[-1]
    add_stock(window.store, window.calendar, stock, [new_word.put(), opened.put(), *also])


def read_recently_added(window: RecentPapers) -> list[NewWord]:
    """In the window's listings, oldest first, hidden or not."""
    return list(map(NewWord.of, window.store.query(NEW_WORDS, low=str(window.scope.since))))


def _outcomes(window: RecentPapers) -> list[tuple[float, int]]:
    """Of the latest words that were found: the true rate since over the forecast, and the listings it has run."""
    outcomes = []
    for new_word in [one for one in read_recently_added(window) if one.discovered][-OUTCOMES:]:
        if new_word.forecast:
            partition, first = history_partition(new_word.ticker), str(new_word.day + timedelta(days=1))
            points = list(
                map(HistoryPoint.of, window.store.query(partition, low=first, limit=RECENT_LISTINGS))
            )
            since = Share(sum(point.papers for point in points), sum(point.total for point in points))
            outcomes.append((since.per_thousand / new_word.forecast, len(points)))
    return outcomes


def fill_in(window: RecentPapers) -> None:
    """Writes what the pricer would have, had each new word always been there. It is safe to repeat."""
    for new_word in read_recently_added(window):
        if not new_word.filled:
            _fill_in(window, new_word)


def _fill_in(window: RecentPapers, new_word: NewWord) -> None:
    store = window.store
    stock = find_stock(store, new_word.ticker)
    counted_on = {paper.id: paper.counted_on for paper in listed_papers_using(window, stock.word)}
    by_day = Counter(counted_on.values())
    counts = [by_day[day] for day in window.ages]
    counted, _ = _count_back(window, stock.ticker, counts, new_word.day)
    points = with_opening(counted, stock.opening or Quote()) if counted else []
    write_all(store, (point.put_regardless() for point in points))
    publish_papers(store, counted_on, read_vocabulary(store))
    new_word.filled = True
    store.write([new_word.put()])


def papers_using(window: RecentPapers, word: Word) -> Iterator[Paper]:
    return _matching(window.papers(word.forms), word)


def listed_papers_using(window: RecentPapers, word: Word) -> Iterator[Paper]:
    """The new papers, and the older ones that were cross-listed."""
    return _matching(chain(window.papers(word.forms), window.cross_listed()), word)


def _matching(papers: Iterable[Paper], word: Word) -> Iterator[Paper]:
    find = Matcher([word]).find
    return (paper for paper in papers if find(typeset.prose(paper.abstract)))


def _count_back(
    window: RecentPapers, ticker: str, counts: list[int], added: date
) -> tuple[list[HistoryPoint], Quote]:
    """What the market's rule gives on each listing up to the day `added`, oldest first, and the last quote."""
    points, quote = [], Quote()
    for day, age in reversed(window.ages.items()):
        if day <= added:
            quote = quote.settled(counts[age], window.totals[age])
            points.append(HistoryPoint.at(ticker, day, counts[age], window.totals[age], quote))
    return points, quote

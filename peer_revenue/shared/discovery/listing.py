"""Lists a word, then fills in its history and its earlier papers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal

from peer_revenue.shared import typeset
from peer_revenue.shared.discovery.archive import TALLIES, Tally, part_name, shelves_of
from peer_revenue.shared.discovery.new_listings import Cause, NewListing, read_new_listings
from peer_revenue.shared.discovery.window import Window
from peer_revenue.shared.exchange.stocks import RECENT_LISTINGS, Point, Stock, find_stock, history_partition
from peer_revenue.shared.exchange.vocabulary import list_stock, read_vocabulary
from peer_revenue.shared.market.money import four_places
from peer_revenue.shared.market.quote import EXACT, STORED_PLACES, Quote
from peer_revenue.shared.papers.lists import EVERYTHING
from peer_revenue.shared.papers.paper import Paper
from peer_revenue.shared.papers.publishing import publish_papers
from peer_revenue.shared.store.base import Action, Key, Put
from peer_revenue.shared.store.retry import write_all
from peer_revenue.shared.words import opening
from peer_revenue.shared.words.bursts import Share, split
from peer_revenue.shared.words.evidence import Source, spokespapers
from peer_revenue.shared.words.matcher import Matcher
from peer_revenue.shared.words.word import Word

MAX_CAUSES = 8
OUTCOMES = 20
# Several months' worth.
LISTINGS_TO_CHECK = 50


def list_word(window: Window, word: Word, *, by_hand: bool, also: Sequence[Action] = ()) -> None:
    """Raises `Conflict` if the calendar has moved since the window was opened."""
    counts = [0] * len(window.totals)
    recent: list[Source] = []
    causes = {}
    for paper in papers_using(window, word):
        if source := window.source(paper):
            counts[source.age] += 1
            if source.age < RECENT_LISTINGS:
                recent.append(source)
                causes[paper.id] = Cause(
                    id=paper.id, title=paper.title_plain[:300], announced=paper.announced
                )
    expected = None if by_hand else opening.forecast(counts, window.totals)
    rate = (
        opening.corrected(expected, _outcomes(window))
        if expected
        else opening.latest_rate(counts, window.totals)
    )
    index = four_places(Decimal(rate))
    # Every word shares one B, so a paper moves this index as much as it does any other.
    total = window.launch_stock.quote.total
    used = EXACT.quantize(EXACT.divide(EXACT.multiply(index, total), 1000), STORED_PLACES)
    stock = Stock(word=word, quote=Quote(used=used, total=total))
    points = _history(window, stock.ticker, counts, stock.quote, window.day)
    stock.recent = [point.index for point in points if point.index is not None][-RECENT_LISTINGS - 1 :]
    now, before = split(counts, window.totals)
    leading = spokespapers(recent, word)
    listing = NewListing(
        day=window.day,
        ticker=word.ticker,
        name=word.name,
        by_hand=by_hand,
        opening_index=index,
        forecast=expected and round(expected, 4),
        recent=now,
        before=before,
        groups=len(leading),
        causes=[causes[source.id] for source in leading[:MAX_CAUSES]],
    )
    list_stock(window.store, window.calendar, stock, [listing.put(), *also])


def _outcomes(window: Window) -> list[tuple[float, int]]:
    """Of the latest words that were found: the true rate since over the forecast, and the listings it has run."""
    outcomes = []
    for listing in read_new_listings(window.store, OUTCOMES)[0]:
        if listing.forecast:
            partition, first = history_partition(listing.ticker), str(listing.day + timedelta(days=1))
            points = list(map(Point.of, window.store.query(partition, low=first, limit=RECENT_LISTINGS)))
            since = Share(sum(point.papers for point in points), sum(point.total for point in points))
            outcomes.append((since.per_thousand / listing.forecast, len(points)))
    return outcomes


def fill_in(window: Window) -> None:
    """Writes what the pricer would have, had each new word always been listed. It can run any number of times."""
    for listing in read_new_listings(window.store, LISTINGS_TO_CHECK)[0]:
        if not listing.filled:
            _fill_in(window, listing)


def _fill_in(window: Window, listing: NewListing) -> None:
    store = window.store
    stock = find_stock(store, listing.ticker)
    ids = []
    shelves: dict[date, Counter[str]] = defaultdict(Counter)
    for paper in papers_using(window, stock.word):
        ids.append(paper.id)
        if paper.counted_on in window.ages and paper.counted_on <= listing.day:
            shelves[paper.counted_on].update(shelves_of(paper))
    counts = [shelves.get(day, Counter())[EVERYTHING] for day in window.ages]
    points = _history(window, stock.ticker, counts, stock.opening or Quote(), listing.day)
    tallies = [Tally(day=day, using={stock.ticker: using}) for day, using in shelves.items()]
    bodies = {point.key: point for point in points} | {
        Key(TALLIES, part_name(tally.day, stock.ticker)): tally for tally in tallies
    }
    write_all(store, (Put(key, body.model_dump_json(), None) for key, body in bodies.items()))
    publish_papers(store, ids, read_vocabulary(store))
    listing.filled = True
    store.write([listing.put()])


def papers_using(window: Window, word: Word) -> Iterator[Paper]:
    find = Matcher([word]).find
    return (
        paper for paper in window.papers(window.search(word.forms)) if find(typeset.prose(paper.abstract))
    )


def _history(window: Window, ticker: str, counts: list[int], first: Quote, listed: date) -> list[Point]:
    """Oldest first: the index as the rule gives it, and on the day of listing the opening index."""
    points, quote = [], Quote()
    for day, age in reversed(window.ages.items()):
        if day <= listed:
            quote = first if day == listed else quote.settled(counts[age], window.totals[age])
            points.append(Point.at(ticker, day, counts[age], window.totals[age], quote))
    return points

"""Rewrites each category's rising and falling phrases and words, and the fields of each word."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from peer_revenue.arxiv.taxonomy import ARCHIVES
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.trends.census import Census, measure
from peer_revenue.features.trends.moving_phrases import (
    Topic,
    independent_papers,
    moving_topics,
    read_sample,
    spans_for,
)
from peer_revenue.features.trends.records import (
    FIELDS,
    PHRASES,
    TRENDS,
    FieldUse,
    Mover,
    MovingPhrase,
    PhraseMover,
    PhraseTrends,
    Trends,
    Week,
    WordFields,
    read_phrase_trends,
    replace_all,
)
from peer_revenue.market.bursts import RECENT_LISTINGS, latest
from peer_revenue.papers.lists import EVERYTHING, read_day_lists, word_list
from peer_revenue.papers.stocks import Stock
from peer_revenue.search.scope import start_of

# Chance passes this about once in 5,000 tests.
MIN_STRENGTH = 14
MIN_EARLIER_LISTINGS = 10
MAX_MOVERS = 5
RISING_PHRASES, FALLING_PHRASES = 4, 2
MAX_FIELDS = 12

MAX_EACH_WAY = 12
PAPERS_READ = 20
PAPERS_SHOWN = 3
# Besides variants, two phrases are one topic if this share of the papers that use either use both.
SAME_TOPIC = 0.5
FRIDAY = 4


def summarise_words(window: RecentPapers, census: Census) -> None:
    recent = min(RECENT_LISTINGS, census.listings)
    earlier = census.listings - recent if census.listings - recent >= MIN_EARLIER_LISTINGS else 0
    movers: dict[str, list[tuple[float, Mover]]] = defaultdict(list)
    fields = []
    for stock in window.stocks:
        counts = census.count(_papers_of(window, stock))
        fields.append(_fields(window, stock, counts, census))
        for category in counts if earlier and not stock.hidden else ():
            move = measure(counts[category], census.totals[category], recent)
            if abs(move.strength) >= MIN_STRENGTH:
                mover = Mover(
                    ticker=stock.ticker, name=stock.word.name, recent=move.recent, before=move.before
                )
                movers[category].append((move.strength, mover))
    trends = []
    for category in sorted(census.totals):
        ranked = sorted(movers[category], key=lambda one: -abs(one[0]))
        rising = [mover for strength, mover in ranked if strength > 0][:MAX_MOVERS]
        falling = [mover for strength, mover in ranked if strength < 0][:MAX_MOVERS]
        trends.append(
            Trends(
                category=category,
                day=window.day,
                recent_listings=recent,
                earlier_listings=earlier,
                rising=rising,
                falling=falling,
                phrases=_other_phrases(read_phrase_trends(window.store, category), [*rising, *falling]),
            )
        )
    replace_all(window.store, window.calendar, TRENDS, trends)
    replace_all(window.store, window.calendar, FIELDS, fields)


def _other_phrases(trends: PhraseTrends, words: list[Mover]) -> list[PhraseMover]:
    shown = {word.ticker for word in words}
    rising, falling = (
        [one for one in way if one.ticker not in shown] for way in (trends.rising, trends.falling)
    )
    return [
        PhraseMover(phrase=one.phrase, recent=one.recent, before=one.before)
        for one in (*rising[:RISING_PHRASES], *falling[:FALLING_PHRASES])
    ]


def _papers_of(window: RecentPapers, stock: Stock) -> list[str]:
    """From its lists, which follow the market's matching to the letter, as a search does not."""
    if not stock.quote.used:
        return []
    lists = read_day_lists(window.store, word_list(stock.ticker), min(window.ages), window.day)
    return [paper_id for day_list in lists for paper_id in day_list.new]


def _fields(window: RecentPapers, stock: Stock, counts: dict[str, list[int]], census: Census) -> WordFields:
    shares = {
        category: latest(papers, census.totals[category], RECENT_LISTINGS)
        for category, papers in counts.items()
    }
    uses = [
        FieldUse(category=category, share=share)
        for category, share in shares.items()
        if share.papers and category != EVERYTHING and category not in ARCHIVES
    ]
    return WordFields(
        ticker=stock.ticker,
        day=window.day,
        listings=min(RECENT_LISTINGS, census.listings),
        papers=shares[EVERYTHING].papers if shares else 0,
        fields=sorted(uses, key=lambda use: (-use.share.papers, use.category))[:MAX_FIELDS],
    )


def summarise_phrases(window: RecentPapers, census: Census) -> None:
    replace_all(window.store, window.calendar, PHRASES, phrase_trends(window, census))


def phrase_trends(window: RecentPapers, census: Census) -> list[PhraseTrends]:
    if not spans_for(census.listings):
        return []
    hidden = {stock.ticker for stock in window.stocks if stock.hidden}
    topics = [
        one for one in moving_topics(window, census) if window.existing.owner(one.word.name) not in hidden
    ]
    first, last = min(window.ages), max(window.ages)
    cut = {start_of(day, "week") for day, whole in ((first, 0), (last, FRIDAY)) if day.weekday() != whole}
    records = []
    for category, totals in sorted(census.totals.items()):
        weeks = [
            Week(monday=monday, total=total, partial=monday in cut)
            for monday, total in sorted(_by_week(window, totals).items())
            if total
        ]
        rising, falling = (
            list(
                islice(
                    _phrases(window, census, category, weeks, _ranked(topics, category, way)), MAX_EACH_WAY
                )
            )
            for way in (1, -1)
        )
        records.append(
            PhraseTrends(
                category=category,
                day=window.day,
                listings=census.listings,
                weeks=weeks,
                rising=rising,
                falling=falling,
            )
        )
    return records


def _ranked(topics: list[Topic], category: str, way: int) -> list[Topic]:
    """Surest first, and each topic once: under its fullest phrase, in the place of its surest."""
    moved = [
        topic for topic in topics if category in topic.moves and way * topic.moves[category].move.strength > 0
    ]
    kept: list[Topic] = []
    for topic in sorted(moved, key=lambda topic: -way * topic.moves[category].move.strength):
        ids = set(topic.ids)
        for place, other in enumerate(kept):
            if topic.terms & other.terms or len(ids.intersection(other.ids)) >= SAME_TOPIC * len(
                ids.union(other.ids)
            ):
                kept[place] = max(other, topic, key=lambda one: len(one.word.name))
                break
        else:
            kept.append(topic)
    return kept


def _phrases(
    window: RecentPapers, census: Census, category: str, weeks: list[Week], topics: list[Topic]
) -> Iterator[MovingPhrase]:
    for word, ids, moves, _ in topics:
        move, wider, counts = moves[category]
        sample = read_sample(window, census.within(ids, category, move.higher_ages), PAPERS_READ)
        if papers := independent_papers(word, sample):
            weekly = _by_week(window, counts)
            yield MovingPhrase(
                phrase=word.name,
                ticker=window.existing.owner(word.name),
                listings=move.listings,
                recent=move.recent,
                before=move.before,
                wider=wider,
                weekly=[weekly[week.monday] for week in weeks],
                papers=[paper.id for paper in papers[:PAPERS_SHOWN]],
            )


def _by_week(window: RecentPapers, by_age: Sequence[int]) -> Counter[date]:
    weeks = Counter[date]()
    for day, age in window.ages.items():
        weeks[start_of(day, "week")] += by_age[age]
    return weeks

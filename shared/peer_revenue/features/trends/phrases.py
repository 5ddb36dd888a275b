"""Chooses each category's rising and falling phrases, and stores them with their curves and papers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.trends.census import Census
from peer_revenue.features.trends.moving_phrases import Topic, moving_topics, read_sample, spans_for
from peer_revenue.features.trends.phrase_records import PHRASES, MovingPhrase, PhraseTrends, Week
from peer_revenue.features.trends.records import replace_all
from peer_revenue.features.trends.topics import independent_papers
from peer_revenue.search.scope import start_of

MAX_EACH_WAY = 12
PAPERS_READ = 20
PAPERS_SHOWN = 3
# Besides variants, two phrases are one topic if this share of the papers that use either use both.
SAME_TOPIC = 0.5
FRIDAY = 4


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

"""A category's moving words, its moving phrases in each period, and a word's fields. Each is one item."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import Literal

from peer_revenue.market.bursts import Share, surprise
from peer_revenue.model import Model
from peer_revenue.papers.calendar import Calendar
from peer_revenue.store.base import Action, Delete, Key, Put, Store
from peer_revenue.store.record import Lookup, Record
from peer_revenue.store.retry import batched

TRENDS, FIELDS = "trends", "fields"
# Of up to 8 KB each, so that one write stays within what a partition takes in a second.
RECORDS_A_WRITE = 50

Period = Literal["month", "quarter", "year"]
PHRASES: dict[Period, str] = {"month": "phrases", "quarter": "phrases#quarter", "year": "phrases#year"}
# A share has moved if the one is this many times the other.
MIN_CHANGE = 1.15
# Whether a move lasted is told once the papers since would hold this many of the phrase's, at the higher share.
ENOUGH_SINCE = 8
# A surge has moved a share at this G, which chance passes once in 20 times.
BEYOND_CHANCE = 4


class Mover(Model):
    ticker: str
    name: str
    recent: Share
    before: Share


class PhraseMover(Model):
    phrase: str
    recent: Share
    before: Share

    @property
    def query(self) -> str:
        return search_text(self.phrase)


class Trends(Record):
    """The last `recent_listings` against the `earlier_listings` before them, surest first."""

    KEY = Key(TRENDS, "{category}")

    # A category, an archive, or "all".
    category: str
    day: date | None = None
    recent_listings: int = 0
    # 0 while there is too little history to compare with.
    earlier_listings: int = 0
    rising: list[Mover] = []
    falling: list[Mover] = []
    # The first few of the category's page of phrases, other than these words.
    phrases: list[PhraseMover] = []


class FieldUse(Model):
    category: str
    # Of the category's new papers, those cross-listed into it included.
    share: Share


class WordFields(Record):
    """The categories of a word's papers in the last `listings`, most papers first."""

    KEY = Key(FIELDS, "{ticker}")

    ticker: str
    day: date | None = None
    listings: int = 0
    # All its papers. One paper may be in several of `fields`, or in none.
    papers: int = 0
    fields: list[FieldUse] = []


def trends_in(category: str) -> Lookup[Trends]:
    key = Trends.key_of(category)
    return Lookup([key], lambda items: Trends.of(items[key]) if key in items else Trends(category=category))


def read_fields(store: Store, ticker: str) -> WordFields:
    return WordFields(ticker=ticker).load(store)


def replace_all(store: Store, calendar: Calendar, partition: str, records: Sequence[Record]) -> None:
    """Makes these the partition's items. Raises `Conflict` if the calendar has moved, so a newer night wins."""
    stored = {item.key: item.body for item in store.query(partition)}
    bodies = {record.key: record.model_dump_json() for record in records}
    actions: list[Action] = [Put(key, body, None) for key, body in bodies.items() if stored.get(key) != body]
    actions += [Delete(key) for key in stored if key not in bodies]
    for batch in batched(actions, RECORDS_A_WRITE):
        store.write([calendar.unchanged(), *batch])


class Week(Model):
    """Or a month, for a year's curve."""

    monday: date
    # The category's new papers.
    total: int
    # Whether the listings begin or end within it.
    partial: bool
    # It had far more papers than usual, as after a conference's deadline.
    surge: bool = False


class WeeklyCount(Model):
    # The week's Monday, or the first of the month.
    period: date
    papers: int
    total: int
    partial: bool


class Surge(Model):
    """Weeks in which the field had far more papers than usual, and a phrase's share around them."""

    since: date
    until: date
    before: Share
    during: Share
    after: Share
    # Whether half of the change has remained. None while it is too early to tell.
    lasted: bool | None


class MovingPhrase(Model):
    phrase: str
    # The word that has the phrase as a form.
    ticker: str | None = None
    # Its papers in the last `listings` (for a year, months), and in all the earlier ones.
    listings: int
    recent: Share
    before: Share
    # The move is sure only because it is part of one across all categories.
    wider: bool
    # For each of the record's weeks.
    weekly: list[int]
    # Ids: a few from the time when it was commoner.
    papers: list[str]

    @property
    def query(self) -> str:
        return search_text(self.phrase)


class PhraseTrends(Record):
    # A category, an archive, or "all".
    category: str
    period: Period = "month"
    # The period is from `since` to `day`, and is compared with the time from `earlier_since` up to it.
    earlier_since: date | None = None
    since: date | None = None
    day: date | None = None
    # How many were compared in all. 0 while there are too few.
    listings: int = 0
    # The words that were left out.
    hidden: list[str] = []
    weeks: list[Week] = []
    # Surest first.
    rising: list[MovingPhrase] = []
    falling: list[MovingPhrase] = []

    @property
    def key(self) -> Key:
        return Key(PHRASES[self.period], self.category)

    @property
    def by(self) -> Literal["week", "month"]:
        return "month" if self.period == "year" else "week"

    @property
    def paper_ids(self) -> set[str]:
        return {paper_id for phrase in (*self.rising, *self.falling) for paper_id in phrase.papers}

    def points(self, phrase: MovingPhrase) -> list[WeeklyCount]:
        return [
            WeeklyCount(period=week.monday, papers=papers, total=week.total, partial=week.partial)
            for week, papers in zip(self.weeks, phrase.weekly, strict=True)
        ]

    def surge(self, phrase: MovingPhrase) -> Surge | None:
        """The latest that may explain its move: one that brought it, or one that passed and bent the earlier share."""
        rose = phrase.recent.per_thousand > phrase.before.per_thousand
        runs = [
            list(run) for surged, run in groupby(enumerate(self.weeks), lambda one: one[1].surge) if surged
        ]
        for run in reversed(runs):
            first, end = run[0][0], run[-1][0] + 1
            before, during, after = (
                Share(sum(phrase.weekly[part]), sum(week.total for week in self.weeks[part]))
                for part in (slice(first), slice(first, end), slice(end, None))
            )
            usual, peak = before.per_thousand, during.per_thousand
            until = min(run[-1][1].monday + timedelta(days=4), self.day or date.max)
            is_recent = until >= (self.since or date.max)
            has_moved = (
                max(usual, peak) > MIN_CHANGE * min(usual, peak) and surprise(during, before) >= BEYOND_CHANCE
            )
            if not has_moved or (peak > usual) != (rose == is_recent):
                continue
            is_known = max(usual, peak) * after.total >= 1000 * ENOUGH_SINCE
            lasted = (after.per_thousand - usual) / (peak - usual) >= 0.5 if is_known else None
            if is_recent or lasted is False:
                return Surge(
                    since=run[0][1].monday,
                    until=until,
                    before=before,
                    during=during,
                    after=after,
                    lasted=lasted,
                )
        return None


def search_text(phrase: str) -> str:
    """The search that finds the papers which a phrase is counted in."""
    return f'"{phrase}"'


def read_phrase_trends(store: Store, category: str, period: Period = "month") -> PhraseTrends:
    return PhraseTrends(category=category, period=period).load(store)

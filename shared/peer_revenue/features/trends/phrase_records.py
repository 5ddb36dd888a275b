"""The phrases that rise and fall in a category: one item, rewritten every night, that holds all of its page."""

from datetime import date

from peer_revenue.market.bursts import Share
from peer_revenue.model import Model
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record

PHRASES = "phrases"


class Week(Model):
    monday: date
    # The category's new papers.
    total: int
    # Whether the listings begin or end within it.
    partial: bool


class WeeklyCount(Model):
    # The week's Monday.
    period: date
    papers: int
    total: int
    partial: bool


class MovingPhrase(Model):
    phrase: str
    # The word that has the phrase as a form.
    ticker: str | None = None
    # Its papers in the last `listings`, and in all the earlier ones.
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
    KEY = Key(PHRASES, "{category}")
    # A category, an archive, or "all".
    category: str
    day: date | None = None
    # How many were compared in all. 0 while there are too few.
    listings: int = 0
    weeks: list[Week] = []
    # Surest first.
    rising: list[MovingPhrase] = []
    falling: list[MovingPhrase] = []

    @property
    def paper_ids(self) -> set[str]:
        return {paper_id for phrase in (*self.rising, *self.falling) for paper_id in phrase.papers}

    def points(self, phrase: MovingPhrase) -> list[WeeklyCount]:
        return [
            WeeklyCount(period=week.monday, papers=papers, total=week.total, partial=week.partial)
            for week, papers in zip(self.weeks, phrase.weekly, strict=True)
        ]


def search_text(phrase: str) -> str:
    """The search that finds the papers which a phrase is counted in."""
    return f'"{phrase}"'


def read_phrase_trends(store: Store, category: str) -> PhraseTrends:
    return PhraseTrends(category=category).load(store)

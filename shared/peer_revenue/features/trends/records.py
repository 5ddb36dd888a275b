"""What rises and falls in a category, and which fields use a word. Each is one item, rewritten every night."""

from collections.abc import Sequence
from datetime import date

from peer_revenue.features.trends.phrase_records import search_text
from peer_revenue.market.bursts import Share
from peer_revenue.model import Model
from peer_revenue.papers.calendar import Calendar
from peer_revenue.store.base import Action, Delete, Key, Put, Store
from peer_revenue.store.record import Lookup, Record
from peer_revenue.store.retry import batched

TRENDS, FIELDS = "trends", "fields"
# Of up to 8 KB each, so that one write stays within what a partition takes in a second.
RECORDS_A_WRITE = 50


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

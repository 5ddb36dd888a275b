"""The subjects of a day, a span or a search. A new listing's are stored overnight, so that its page only reads them."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.features.overview.grouping import NamedSubject, sort_into_subjects
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.lists import EVERYTHING, DayList, category_list, lists_on, read_day_lists
from peer_revenue.papers.paper import LONGEST_ABSTRACT, Paper, read_papers
from peer_revenue.search.grammar import parse_query
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import Scope
from peer_revenue.store.base import STREAMED_PARTITION, Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import batched, retried

# More than arXiv's largest day. Of more papers, this many are sorted.
MOST_SORTED = 3000
PAPERS_A_READ = 100
# Sorting takes up to seconds, so a request is charged for it as so many questions, and may be refused.
PAPERS_A_QUESTION = 75
Charge = Callable[[int], None]
# A command waits for the first few listings to be sorted. A running site goes on to the rest, in the background.
NEWEST_LISTINGS, HALF_A_YEAR = 5, 130


class Overview(NamedTuple):
    # With the day filled in, if none was asked for.
    scope: Scope
    total: int
    subjects: Sequence[NamedSubject]
    # For a day's list, the last earlier day that has one.
    before: date | None = None

    @property
    def sample(self) -> int | None:
        return MOST_SORTED if self.total > MOST_SORTED else None

    @property
    def day(self) -> date | None:
        return self.scope.since if self.scope.since == self.scope.until else None


class DaySubjects(Record):
    KEY = Key("subjects#{name}", "{day}")
    name: str
    day: date
    # Of the list's ids. If it has changed since, these subjects are not used.
    digest: str
    subjects: list[NamedSubject]


class SortedListings(Record):
    KEY = Key("subjects", "sorted")
    # By day, the revision of the listing's seal.
    seals: dict[str, int] = {}


def read_overview(store: Store, text: str, scope: Scope, charge: Charge | None = None) -> Overview:
    """With no search and no dates, it is the newest day. A day has the papers of its list, late cross-lists too."""
    if text.strip() or scope.since != scope.until:
        total, ids = current_index(scope.since, scope.until).sample(parse_query(text), scope, MOST_SORTED)
        return Overview(scope, total, _sorted_now(store, ids, charge))
    name = category_list(scope.category) if scope.category else EVERYTHING
    # A day may have nothing but replacements.
    lists = [
        one
        for one in read_day_lists(store, name, date.min, scope.until or date.max, 4)
        if one.new or one.cross
    ]
    before = next((one.day for one in lists if one.day < (scope.until or lists[0].day)), None)
    if not lists or scope.until not in (None, lists[0].day):
        return Overview(scope, 0, [], before)
    day, ids = lists[0].day, lists[0].new + lists[0].cross
    subjects = _stored(store, lists[0]) or _sorted_now(store, ids, charge)
    return Overview(Scope(scope.category, day, day), len(ids), subjects, before)


def _stored(store: Store, listed: DayList) -> list[NamedSubject] | None:
    stored = DaySubjects.find(store, listed.name, listed.day)
    return stored.subjects if stored and stored.digest == _digest(listed) else None


def _digest(listed: DayList) -> str:
    return sha256(" ".join(listed.new + listed.cross).encode()).hexdigest()[:16]


def _sorted_now(store: Store, ids: list[str], charge: Charge | None = None) -> list[NamedSubject]:
    size = min(len(ids), MOST_SORTED)
    return _remembered(store, charge, *(ids[at * len(ids) // size] for at in range(size)))


# Opening a subject asks again.
@lru_cache(maxsize=32)
def _remembered(store: Store, charge: Charge | None, *ids: str) -> list[NamedSubject]:
    if charge:
        charge(len(ids) // PAPERS_A_QUESTION)
    return sort_into_subjects(_texts(store, ids))


def _texts(store: Store, ids: Sequence[str]) -> list[Paper]:
    """With only what sorting reads: a paper may have thousands of authors."""
    return [
        Paper(
            **paper.model_dump(include={"id", "updated", "title", "categories"}),
            abstract=paper.abstract[: LONGEST_ABSTRACT // 5],
            authors=[],
        )
        for batch in batched(ids, PAPERS_A_READ)
        for paper in read_papers(store, batch).values()
    ]


@retried
def store_recent_subjects(
    store: Store, has_time: Callable[[], bool] = lambda: True, listings: int = NEWEST_LISTINGS
) -> None:
    """Newest first. Safe to stop anywhere, and to run again. What is stored stays as it grows older."""
    done = SortedListings().load(store)
    seals = store.query(STREAMED_PARTITION, reverse=True, limit=listings)
    for seal in seals:
        if done.seals.get(seal.key.sk) != seal.revision:
            day = date.fromisoformat(seal.key.sk)
            if not (read_calendar(store).is_writable and _store_day(store, day, has_time)):
                return
            done.seals = dict(sorted((done.seals | {seal.key.sk: seal.revision}).items())[-HALF_A_YEAR:])
            store.write([done.put_regardless()])


def _store_day(store: Store, day: date, has_time: Callable[[], bool]) -> bool:
    everything = [one for listed in lists_on(store, [EVERYTHING], day) for one in listed.new + listed.cross]
    categories = with_archives(one for paper in _texts(store, everything) for one in paper.categories)
    for listed in lists_on(store, [EVERYTHING, *map(category_list, sorted(categories))], day):
        # Fewer are sorted in no time.
        if len(ids := listed.new + listed.cross) > 3 and not _stored(store, listed):
            if not has_time():
                return False
            subjects = _sorted_now(store, ids)
            record = DaySubjects(name=listed.name, day=day, digest=_digest(listed), subjects=subjects)
            store.write([record.put_regardless()])
    return True

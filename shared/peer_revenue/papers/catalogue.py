"""Stores records from arXiv's catalogue: older papers, and the details that listings lack."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from peer_revenue.arxiv.description import Description, Entry, Metadata
from peer_revenue.papers.calendar import Seal, read_calendar
from peer_revenue.papers.changes import write_papers
from peer_revenue.papers.holdings import note_catalogue_ids
from peer_revenue.papers.intake import PAPERS_A_WRITE, read_manifest, record_listing
from peer_revenue.papers.lists import DayList, category_list
from peer_revenue.papers.paper import read_papers
from peer_revenue.papers.updating import apply_metadata
from peer_revenue.store.base import Store
from peer_revenue.store.retry import batched, retried

# arXiv announces no replacement from this version on. Only its catalogue shows them.
FIRST_UNLISTED_VERSION = 6
# A weekend and a holiday. A record that changed later than this after its last submission has only been edited.
LONGEST_WAIT = timedelta(days=6)


@dataclass
class Stored:
    added: int = 0
    updated: int = 0


def store_metadata(store: Store, records: Sequence[Metadata], *, bulk: bool = True) -> Stored:
    """Takes one page of records, or any other part. It is safe to repeat, and to run beside anything else.

    The search index takes `bulk` papers only when it has nothing else to do.
    """
    _prepare(store)
    note_catalogue_ids(store, (record.id for record in records))
    stored, days = Stored(), set()
    for batch in batched(sorted(records, key=lambda record: record.id), PAPERS_A_WRITE):
        days |= _store_batch(store, batch, stored, bulk)
    for day in sorted(days):
        _typeset_again(store, day)
    return stored


@retried
def _prepare(store: Store) -> None:
    calendar = read_calendar(store)
    calendar.require_writable()
    # It states the store's format, which would otherwise be read from every item.
    if not calendar.revision:
        store.write([calendar.put()])


@retried
def _store_batch(store: Store, records: list[Metadata], stored: Stored, bulk: bool) -> set[date]:
    """Returns the listings whose papers it has changed the text of."""
    known = read_papers(store, (record.id for record in records))
    papers = dict(known)
    for record in records:
        papers[record.id] = apply_metadata(papers.get(record.id), record)
    changed = [paper for paper in papers.values() if paper != known.get(paper.id)]
    write_papers(store, changed, bulk=bulk)
    stored.added += len(papers) - len(known)
    stored.updated += sum(paper.id in known for paper in changed)
    return {paper.announced for paper in papers.values() if paper.announced and not paper.rendering}


@retried
def _typeset_again(store: Store, day: date) -> None:
    """Leaves it to the pricer, which knows the words. Writing the seal wakes it."""
    calendar, seal = read_calendar(store), Seal.find(store, day)
    if seal:
        calendar.unpublished = sorted({day, *calendar.unpublished})
        store.write([calendar.put(), seal.put()])


def list_late_versions(store: Store, records: Sequence[Metadata]) -> int:
    """Lists each as a replacement on the day that its record changed, if that day is stored. Returns how many."""
    by_day = defaultdict(list)
    for record in records:
        if _is_fresh_late_version(record) and not _is_listed_earlier(store, record):
            by_day[record.as_of].append(record)
    days = [day for day in sorted(by_day) if read_manifest(store, day).ids]
    for day in days:
        fields = (record.model_dump(include=set(Description.model_fields)) for record in by_day[day])
        entries = [Entry(**one, announced=day, type="replace") for one in fields]
        record_listing(store, day, entries, "arxiv", complete=False)
    return sum(len(by_day[day]) for day in days)


def _is_fresh_late_version(record: Metadata) -> bool:
    last = record.versions[-1] if record.versions else None
    return bool(
        last and last.number >= FIRST_UNLISTED_VERSION and record.as_of - last.submitted <= LONGEST_WAIT
    )


def _is_listed_earlier(store: Store, record: Metadata) -> bool:
    """An edit of its details, days after the version was announced, changes the record again."""
    submitted = record.versions[-1].submitted
    days = (submitted + timedelta(days) for days in range(1, (record.as_of - submitted).days))
    lists = DayList.get_many(
        store, [DayList.key_of(category_list(record.categories[0]), day) for day in days]
    )
    return any(record.id in day_list.replaced for day_list in lists.values())

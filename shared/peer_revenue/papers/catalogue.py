"""Stores records from arXiv's catalogue: older papers, and the details that listings lack."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from peer_revenue.arxiv.metadata import Metadata
from peer_revenue.papers.calendar import Seal, read_calendar
from peer_revenue.papers.catalogue_ids import note_catalogue_ids
from peer_revenue.papers.changes import write_papers
from peer_revenue.papers.intake import PAPERS_A_WRITE
from peer_revenue.papers.paper import read_papers
from peer_revenue.papers.updating import apply_metadata
from peer_revenue.store.base import Store
from peer_revenue.store.retry import batched, retried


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

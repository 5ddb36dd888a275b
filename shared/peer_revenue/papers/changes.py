"""Notes of which papers have changed, left for the search index. It deletes each note once it has acted on it."""

from collections.abc import Iterable
from hashlib import sha256

from peer_revenue.papers.paper import Paper
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import writes_of

LISTED, BULK = "changed#listed", "changed#bulk"


class ChangeNote(Record):
    KEY = Key("{partition}", "{name}")
    partition: str
    name: str
    ids: list[str]


def write_papers(store: Store, papers: Iterable[Paper], *, bulk: bool = False) -> None:
    """Each write carries its own note, so no kill can hide a change. `bulk` papers wait behind a listing's."""
    by_key = {paper.key: paper for paper in papers}
    for puts in writes_of((paper.put() for paper in by_key.values()), spare=1):
        store.write([*puts, _note([by_key[put.key] for put in puts], bulk)])


def _note(papers: list[Paper], bulk: bool) -> Put:
    # Named by the revisions that it reports, so that a later change never reuses a note that is being deleted.
    digest = sha256(repr([(paper.id, paper.revision) for paper in papers]).encode()).hexdigest()[:16]
    ids = [paper.id for paper in papers]
    note = ChangeNote(partition=BULK if bulk else LISTED, name=f"{min(ids)}#{digest}", ids=ids)
    return note.put_regardless()


def has_notes(store: Store) -> bool:
    return bool(read_notes(store, LISTED, 1) or read_notes(store, BULK, 1))


def read_notes(store: Store, partition: str, limit: int) -> list[ChangeNote]:
    return [ChangeNote.of(item) for item in store.query(partition, reverse=True, limit=limit)]

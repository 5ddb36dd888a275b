"""The ids of a listing that is being stored. Until its seal they are in no manifest, and a rebuild would miss them."""

from collections.abc import Collection
from datetime import date

from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record, each_item
from peer_revenue.store.retry import retried

PARTITION = "arriving"


class Arriving(Record):
    KEY = Key(PARTITION, "{day}")
    day: date
    ids: list[str]


@retried
def note_arriving(store: Store, day: date, ids: Collection[str]) -> None:
    """Call it before the papers are written. Sealing the day deletes the note."""
    known = Arriving.find(store, day)
    store.write([Arriving(revision=known.revision if known else 0, day=day, ids=sorted(ids)).put()])


def arriving_ids(store: Store) -> list[str]:
    return [paper_id for item in each_item(store, PARTITION) for paper_id in Arriving.of(item).ids]

"""The table's items that name the index's files and bucket. A reader sees one whole set, or the one before."""

from datetime import date
from typing import Self

from peer_revenue.model import Model
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.holdings import catalogue_ids
from peer_revenue.store.base import Item, Key, Store, Unavailable
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

STATE = Key("search", "index")


class Segment(Model):
    """Some papers, as one of tantivy's segments."""

    id: str
    # Counting those that were deleted, as a replacement does to the text before it.
    written: int
    deleted: int = 0
    # tantivy's number for the file of deletions.
    stamp: int = 0
    # By the ending of its name, each file's size and CRC-32.
    files: dict[str, tuple[int, int]]
    # Unix seconds by which the files were stored.
    stored_at: int
    # Only segments of one period are merged.
    period: date
    # The range of its papers' first days, and of their ids' months.
    days: tuple[date, date]
    months: tuple[int, int]
    # The number of rebuilds begun before it was written.
    generation: int

    @property
    def papers(self) -> int:
        return self.written - self.deleted

    def file_name(self, ending: str) -> str:
        """With the checksum, as two writers may each make a file of deletions under one number."""
        return f"{self.id}.{ending}.{self.files[ending][1]:08x}"

    @property
    def sizes(self) -> dict[str, int]:
        return {self.file_name(ending): size for ending, (size, _) in self.files.items()}


class IndexState(Record):
    KEY = STATE
    version: int
    segments: list[Segment] = []
    # Whether it has every paper, those aside that `papers.changes` has notes of.
    whole: bool = False
    generation: int = 0
    # How far a pass over every stored paper has come: "" at its start, and None if none is under way.
    rebuilding: str | None = ""
    # Files that the set before this one had. A reader may yet be fetching them.
    retired: list[str] = []
    changed_at: int = 0

    @classmethod
    def of(cls, item: Item) -> Self:
        try:
            return super().of(item)
        except Unavailable:
            # A damaged item is as good as an outdated index: both are built again.
            return cls(version=0, revision=item.revision)

    @property
    def file_names(self) -> set[str]:
        return {name for segment in self.segments for name in segment.sizes}


def read_index_state(store: Store) -> IndexState | None:
    return IndexState.get(store, STATE)


class BucketRecord(Record):
    """So that a command given `--table` needs nothing more."""

    KEY = Key(STATE.pk, "bucket#{table}")
    # A copy of the table has another name, and so never writes to the original's bucket.
    table: str
    bucket: str = ""


def recorded_bucket(store: Store, table: str) -> str:
    return BucketRecord(table=table).load(store).bucket


@retried
def record_bucket(store: Store, table: str, bucket: str) -> None:
    """Only once there is an index: an empty table must stay so, for a backup to be restored into it."""
    record = BucketRecord(table=table).load(store)
    if record.bucket != bucket and store.get(STATE) and read_calendar(store).is_writable:
        record.bucket = bucket
        store.write([record.put()])


def holds_papers(store: Store) -> bool:
    return bool(read_calendar(store).latest or next(catalogue_ids(store), None))

"""The table says which bucket holds its index, so that a command given `--table` needs nothing more."""

from peer_revenue.papers.calendar import read_calendar
from peer_revenue.search.state import STATE
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried


class BucketRecord(Record):
    KEY = Key(STATE.pk, "bucket#{table}")
    # A copy of the table has another name, and so never writes to the original's bucket.
    table: str
    bucket: str = ""


def _read(store: Store, table: str) -> BucketRecord:
    return BucketRecord(table=table).load(store)


def recorded_bucket(store: Store, table: str) -> str:
    return _read(store, table).bucket


@retried
def record_bucket(store: Store, table: str, bucket: str) -> None:
    """Only once there is an index: an empty table must stay so, for a backup to be restored into it."""
    record = _read(store, table)
    if record.bucket != bucket and store.get(STATE) and read_calendar(store).is_writable:
        record.bucket = bucket
        store.write([record.put()])

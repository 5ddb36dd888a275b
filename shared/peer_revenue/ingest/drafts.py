"""The subjects that a look at /catchup already has, so that a run which is cut short loses none."""

import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from datetime import date, datetime, timedelta

from peer_revenue.arxiv.description import Entry
from peer_revenue.model import Model
from peer_revenue.store.base import Delete, Key, Put, Store

# Written one at a time, each costs under a third of what a DynamoDB partition takes in a second.
PART_SIZE = 300_000
# Only for the drafts of a day that is never finished.
KEPT_FOR = timedelta(days=7)


class _Part(Model):
    subject: str
    parts: int
    # None in format 1, whose drafts may hold only the start of a night.
    look: int | None = None
    # Of the whole subject, so that a slice left by a killed worker cannot complete another draft.
    checksum: int = 0
    # A slice of the subject's entries, as JSON Lines, deflated because DynamoDB charges by the kilobyte.
    data: str


def save_draft(store: Store, day: date, look: int, subject: str, entries: list[Entry], now: datetime) -> None:
    lines = "\n".join(entry.model_dump_json(exclude_defaults=True) for entry in entries).encode()
    data, checksum = b64encode(zlib.compress(lines)).decode(), zlib.crc32(lines)
    slices = [data[start : start + PART_SIZE] for start in range(0, len(data), PART_SIZE)]
    for number, piece in enumerate(slices):
        part = _Part(subject=subject, parts=len(slices), look=look, checksum=checksum, data=piece)
        key, expires = Key(_partition(day), f"{subject}#{number:03d}"), int((now + KEPT_FOR).timestamp())
        store.write([Put(key, part.model_dump_json(), expect=None, expires=expires)])


def read_drafts(store: Store, day: date, look: int) -> dict[str, list[Entry]]:
    """By subject. Those of an earlier look are out of date, and are left out."""
    found: dict[tuple[str, int], list[_Part]] = defaultdict(list)
    for item in store.query(_partition(day)):
        if (part := _Part.model_validate_json(item.body)).look == look:
            found[part.subject, part.checksum].append(part)
    return {parts[0].subject: _entries(parts) for parts in found.values() if len(parts) == parts[0].parts}


def discard_drafts(store: Store, day: date) -> None:
    for item in store.query(_partition(day)):
        store.write([Delete(item.key)])


def _entries(parts: list[_Part]) -> list[Entry]:
    lines = zlib.decompress(b64decode("".join(part.data for part in parts)))
    return [Entry.model_validate_json(line) for line in lines.splitlines()]


def _partition(day: date) -> str:
    return f"draft#{day}"

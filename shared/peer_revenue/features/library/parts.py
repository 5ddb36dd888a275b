"""How a library is stored: its papers spread over 64 items, and a summary of those.

A change rewrites one small item whatever the library's size, a reader fetches only the items that have changed, and
10,000 papers are written or erased in a few calls.
"""

from zlib import crc32

from peer_revenue.accounts.account import personal_key
from peer_revenue.features.library.saved import SavedPaper
from peer_revenue.model import Model
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record

PARTS = range(64)


class LibraryPart(Model):
    papers: list[SavedPaper]


class PartSummary(Model):
    papers: int
    text_bytes: int
    # The library's version when a change last named one of its papers.
    version: int


class LibrarySummary(Record):
    """Every write of a part writes this too, so its revision guards them all."""

    KEY = personal_key("{account_id}", "library")

    account_id: str
    # Rises with each write. It follows the clock, so that a restored backup never repeats one.
    version: int = 0
    last_number: int = 0
    parts: dict[int, PartSummary] = {}


def read_summary(store: Store, account_id: str) -> LibrarySummary:
    return LibrarySummary(account_id=account_id).load(store)


def part_of(paper_id: str) -> int:
    return crc32(paper_id.encode()) % len(PARTS)


def part_key(account_id: str, part: int) -> Key:
    return personal_key(account_id, f"library#{part:02d}")


def put_part(account_id: str, part: int, papers: list[SavedPaper]) -> Put:
    return Put(
        part_key(account_id, part), LibraryPart(papers=papers).model_dump_json(exclude_defaults=True), None
    )

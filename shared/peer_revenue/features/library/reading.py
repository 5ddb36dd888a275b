"""Reading a library."""

from collections.abc import Iterable
from typing import NamedTuple

from peer_revenue.accounts.preferences import read_preferences
from peer_revenue.features.library.parts import PARTS, LibraryPart, LibrarySummary, part_key, read_summary
from peer_revenue.features.library.saved import SavedPaper, library_id
from peer_revenue.store.base import Store
from peer_revenue.store.record import decode


class LibraryNews(NamedTuple):
    version: int
    parts: list[int]
    # All that those parts now hold, newest first.
    papers: list[SavedPaper]


def read_parts(store: Store, summary: LibrarySummary, parts: Iterable[int]) -> list[SavedPaper]:
    """Newest first."""
    keys = [part_key(summary.account_id, part) for part in parts if part in summary.parts]
    papers = [paper for item in store.get_many(keys).values() for paper in decode(LibraryPart, item).papers]
    return sorted(papers, key=lambda paper: (paper.number, paper.id), reverse=True)


def read_library(store: Store, account_id: str, since: int = 0) -> LibraryNews:
    """What someone who has version `since` lacks. The summary is read first, so no part is older than it says."""
    summary = read_summary(store, account_id)
    if not summary.revision:
        return LibraryNews(0, list(PARTS), format_1_list(store, account_id))
    parts = list(PARTS)
    if 0 < since <= summary.version:
        parts = [part for part, held in summary.parts.items() if held.version > since]
    return LibraryNews(summary.version, parts, read_parts(store, summary, parts))


def saved_ids(store: Store, account_id: str, tag: str | None = None) -> list[str]:
    """Newest first."""
    return [paper.id for paper in read_library(store, account_id).papers if not tag or tag in paper.tags]


def format_1_list(store: Store, account_id: str) -> list[SavedPaper]:
    """Until the store is upgraded, saved papers are among the preferences."""
    ids = list(dict.fromkeys(map(library_id, read_preferences(store, account_id).format_1_saved)))
    return [SavedPaper(id=paper_id, number=len(ids) - n) for n, paper_id in enumerate(ids)]

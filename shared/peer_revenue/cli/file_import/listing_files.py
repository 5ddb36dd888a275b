"""Reads saved listings, checks every entry, and sorts them into days."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from peer_revenue.arxiv.catchup import parse_page
from peer_revenue.arxiv.description import Entry, Unreadable, describe
from peer_revenue.arxiv.documents import Malformed, merge
from peer_revenue.arxiv.rss import MAX_ITEMS, parse_feed
from peer_revenue.cli.file_import.saved_files import READ_ERRORS, SavedFile, json_values
from peer_revenue.papers.intake import PAPERS_A_WRITE
from peer_revenue.store.base import MAX_WRITE_BYTES

MAX_PROBLEMS = 20


class Spool:
    """Entries sorted into days on disk, so that memory holds one batch however large a day is."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: tuple[date, IO[bytes]] | None = None
        # For each day: how many entries it has, and the file and line of the first.
        self.sizes: Counter[date] = Counter()
        self.first_seen: dict[date, str] = {}

    def add(self, entry: Entry, where: str) -> None:
        day = entry.announced
        if not self._open or self._open[0] != day:
            self.close()
            self._open = day, (self._folder / str(day)).open("ab")
        line = f"{entry.id} {entry.type} {entry.model_dump_json(exclude_defaults=True)}\n"
        self._open[1].write(line.encode())
        self.sizes[day] += 1
        self.first_seen.setdefault(day, where)

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None

    def ids(self, day: date, *, only_new: bool = False) -> set[str]:
        return {paper_id for paper_id, kind, _ in self._lines(day) if kind == "new" or not only_new}

    def batches(self, day: date) -> Iterator[list[Entry]]:
        """In order of id. A paper's entries are merged, and never parted."""
        offsets = defaultdict(list)
        for paper_id, _, offset in self._lines(day):
            offsets[paper_id].append(offset)
        batch: list[Entry] = []
        used = 0
        with (self._folder / str(day)).open("rb") as file:
            for paper_id in sorted(offsets):
                entries: list[Entry] = []
                for offset in offsets[paper_id]:
                    file.seek(offset)
                    used += len(line := file.readline())
                    entries = merge([*entries, Entry.model_validate_json(line.split(b" ", 2)[2])])
                batch += entries
                if len(batch) >= PAPERS_A_WRITE or used > MAX_WRITE_BYTES:
                    yield batch
                    batch, used = [], 0
        if batch:
            yield batch

    def _lines(self, day: date) -> Iterator[tuple[str, str, int]]:
        offset = 0
        with (self._folder / str(day)).open("rb") as file:
            for line in file:
                paper_id, kind, _ = line[:60].split(b" ", 2)
                yield paper_id.decode(), kind.decode(), offset
                offset += len(line)


class ListingReader:
    def __init__(self, spool: Spool, since: date) -> None:
        self._spool, self._since = spool, since
        self.problems: list[str] = []
        self.warnings: list[str] = []
        # For each subject and day that /catchup pages were read for: the ids on them, and the total stated.
        self._paged: dict[tuple[str, date, int], set[str]] = defaultdict(set)

    def read(self, files: list[SavedFile]) -> None:
        for file in files:
            try:
                for entry, where in self._markup(file) if file.is_markup else self._json(file):
                    if entry.announced >= self._since:
                        self._spool.add(entry, where)
            except (*READ_ERRORS, Malformed) as error:
                self.problems.append(file.describe(error))
            if len(self.problems) >= MAX_PROBLEMS:
                return
        self.problems += [
            f"{subject} on {day} has {total:,} entries, and its saved pages hold {len(ids):,}. Add the other pages."
            for (subject, day, total), ids in self._paged.items()
            if len(ids) < total
        ]

    def _markup(self, file: SavedFile) -> Iterator[tuple[Entry, str]]:
        body = file.document()
        if b"<html" in body[:2000].lower():
            page = parse_page(body)
            self._paged[page.subject_name, page.day, page.total].update(entry.id for entry in page.entries)
            return ((entry, file.name) for entry in page.entries)
        feed = parse_feed(body)
        if feed.is_cut:
            self.warnings.append(
                f"{file.name}: arXiv cut this feed at {MAX_ITEMS:,} items, so it lacks new papers."
            )
        return ((entry, file.name) for entry in feed.entries)

    def _json(self, file: SavedFile) -> Iterator[tuple[Entry, str]]:
        for read in json_values(file):
            entry = read if isinstance(read, Unreadable) else _entry(*read)
            if isinstance(entry, Entry):
                yield entry, f"{file.name}:{read[0]}"
                continue
            self.problems.append(f"{file.name}:{entry.line}: {entry.cause}")
            if len(self.problems) >= MAX_PROBLEMS:
                return


def _entry(line: int, value: object) -> Entry | Unreadable:
    if not isinstance(value, dict):
        return Unreadable(line, "each entry must be a JSON object")
    try:
        return Entry.model_validate(value)
    except ValidationError as error:
        return Unreadable(line, describe(error))

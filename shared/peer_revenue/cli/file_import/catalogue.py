"""The part of `import` that reads the back catalogue. No day settles on it, so a bad record costs only itself."""

import time
from collections.abc import Iterable, Iterator
from datetime import date

import click

from peer_revenue.arxiv.api import is_api_answer, read_api_answer
from peer_revenue.arxiv.description import Metadata, Unreadable
from peer_revenue.arxiv.documents import Malformed
from peer_revenue.arxiv.ids import id_month
from peer_revenue.arxiv.oai import parse_records, read_oai
from peer_revenue.arxiv.snapshot import read_snapshot_line
from peer_revenue.cli.file_import.saved_files import READ_ERRORS, SavedFile, json_values
from peer_revenue.cli.stores import show_progress
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.holdings import SeenIds, mark_whole
from peer_revenue.papers.intake import PAPERS_A_WRITE
from peer_revenue.store.base import Store
from peer_revenue.store.retry import batched

RECORDS_IN_MEMORY = 5 * PAPERS_A_WRITE
PROGRESS_EVERY = 25_000
MOST_NAMED = 100


class CatalogueImport:
    def __init__(self, store: Store, since: date) -> None:
        self._store, self._since = store, since
        self._seen_ids = SeenIds()
        self.read = self.skipped = 0
        # Files that could not be read to their end.
        self.failures: list[str] = []

    def run(self, files: list[SavedFile]) -> None:
        started, added, updated = time.monotonic(), 0, 0
        for batch in batched(self._wanted(files), RECORDS_IN_MEMORY):
            stored = store_metadata(self._store, batch)
            added, updated = added + stored.added, updated + stored.updated
        whole = [month for month in self._seen_ids.whole_months() if month >= self._since]
        mark_whole(self._store, whole)
        click.echo(
            f"Read {self.read:,} records of the back catalogue in {time.monotonic() - started:.1f} s: "
            f"{added:,} papers added and {updated:,} updated."
        )
        if self.skipped:
            click.echo(f"Skipped {self.skipped:,} that could not be read.")
        if whole:
            click.echo(f"Months held whole: {len(whole)}, from {whole[0]:%B %Y} to {whole[-1]:%B %Y}.")
        elif added:
            click.echo("These files hold no month whole, so curves mark their months as partial.")

    def _wanted(self, files: Iterable[SavedFile]) -> Iterator[Metadata]:
        for file in files:
            try:
                for record in _records(file):
                    if isinstance(record, Unreadable):
                        self._skip(file, record)
                    elif self._note(record):
                        yield record
            except (*READ_ERRORS, Malformed) as error:
                self.failures.append(file.describe(error))

    def _note(self, record: Metadata) -> bool:
        """Returns whether it is recent enough to store."""
        self._seen_ids.add(record.id)
        self.read += 1
        if self.read % PROGRESS_EVERY == 0:
            show_progress(f"{self.read:,} records read, as far as {record.id}")
        return (id_month(record.id) or date.min) >= self._since

    def _skip(self, file: SavedFile, record: Unreadable) -> None:
        self.skipped += 1
        if self.skipped <= MOST_NAMED:
            click.echo(f"{file.name}:{record.line}: skipped: {record.cause}", err=True)


def _records(file: SavedFile) -> Iterable[Metadata | Unreadable]:
    if not file.is_markup:
        return (
            read if isinstance(read, Unreadable) else read_snapshot_line(*read) for read in json_values(file)
        )
    root = parse_records(file.document())
    if is_api_answer(root):
        return read_api_answer(root)
    page = read_oai(root)
    return [*page.records, *page.skipped]

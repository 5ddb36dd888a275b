"""The index's stored files: fetching, checking, opening and removing them.

tantivy wants a folder that it may change, so a set of segments is opened in a scratch folder of links to their files.
"""

import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID
from zlib import crc32

import tantivy

from peer_revenue.search.documents import register_tokenizers, schema
from peer_revenue.search.state import Segment, read_index_state
from peer_revenue.store.base import Store, Unavailable
from peer_revenue.store.files import Files

DOWNLOADS_AT_ONCE = 16
# Far longer than a reader takes to fetch the files of the set that it saw, or a writer to name those it stored.
RETIRED_SECONDS = 60
UNNAMED_SECONDS = 3600


class DamagedIndex(Exception):
    """A file is missing, or is not what was written."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The search index's file {name} is missing or damaged.")
        self.name = name


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = crc32(block, total)
    return total


def change_mark(path: Path) -> tuple[int, ...] | None:
    """Differs once the file has been written to, replaced or deleted."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_ctime_ns, status.st_ino


@lru_cache(maxsize=8192)
def _size_and_checksum(path: Path, mark: object) -> tuple[int, int]:
    return path.stat().st_size, checksum(path)


def _checked(files: Files, segment: Segment, ending: str) -> Path:
    """tantivy maps a file into memory and trusts it, so a damaged one could end the process."""
    name = segment.file_name(ending)
    try:
        path = files.fetch(name)
        found = _size_and_checksum(path, change_mark(path))
    except FileNotFoundError as error:
        raise DamagedIndex(name) from error
    if found != segment.files[ending]:
        raise DamagedIndex(name)
    return path


def fetch_segments(files: Files, segments: Sequence[Segment]) -> dict[str, Path]:
    """By the names that tantivy knows them by, where the segments' files are on this machine."""
    wanted = [(segment, ending) for segment in segments for ending in segment.files]
    if remote := [one for one in wanted if not files.is_local(one[0].file_name(one[1]))]:
        with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
            list(pool.map(lambda one: _checked(files, *one), remote))
    return {f"{segment.id}.{ending}": _checked(files, segment, ending) for segment, ending in wanted}


@cache
def _empty_meta() -> dict[str, Any]:
    with TemporaryDirectory(prefix="peer-revenue-") as folder:
        try:
            tantivy.Index(schema(), folder).config_reader("manual")
        except ValueError as error:
            raise Unavailable(f"The search index cannot be opened: {error}") from error
        return read_meta(Path(folder))


def read_meta(folder: Path) -> dict[str, Any]:
    meta: dict[str, Any] = json.loads((folder / "meta.json").read_bytes())
    return meta


def _meta_of(segment: Segment) -> dict[str, Any]:
    deletes = {"num_deleted_docs": segment.deleted, "opstamp": segment.stamp} if segment.deleted else None
    return {"segment_id": str(UUID(segment.id)), "max_doc": segment.written, "deletes": deletes}


@contextmanager
def opened(files: Files, segments: Sequence[Segment]) -> Iterator[tuple[tantivy.Index, Path]]:
    """A searcher made meanwhile goes on working afterwards, even once the files are deleted."""
    paths = fetch_segments(files, segments)
    with TemporaryDirectory(prefix="peer-revenue-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for link, path in paths.items():
            (folder / link).symlink_to(path)
        stamp = max((segment.stamp for segment in segments), default=0) + 1
        meta = _empty_meta() | {"segments": list(map(_meta_of, segments)), "opstamp": stamp}
        (folder / "meta.json").write_text(json.dumps(meta))
        try:
            index = tantivy.Index.open(name)
            index.config_reader("manual")
        except ValueError as error:
            raise DamagedIndex(str(error)) from error
        register_tokenizers(index)
        yield index, folder


def searcher_of(files: Files, segments: Sequence[Segment]) -> tantivy.Searcher:
    with opened(files, segments) as (index, _):
        return index.searcher()


def damaged_segments(files: Files, segments: list[Segment]) -> list[Segment]:
    """It downloads only files that were written again since they were stored."""
    listed, damaged = files.list(), []
    for segment in segments:
        sizes = segment.sizes
        if any(name not in listed or listed[name].size != size for name, size in sizes.items()):
            damaged.append(segment)
            continue
        if rewritten := {name for name in sizes if listed[name].modified > segment.stored_at + 5}:
            files.keep_copies(listed.keys() - rewritten)
        if rewritten or all(map(files.is_local, sizes)):
            try:
                fetch_segments(files, [segment])
            except DamagedIndex:
                damaged.append(segment)
    return damaged


def remove_unused_files(store: Store, files: Files) -> None:
    listed, state, now = files.list(), read_index_state(store), time.time()
    if not state:
        return
    used = state.file_names
    for name in listed.keys() - used:
        if name in state.retired:
            due = state.changed_at + RETIRED_SECONDS
        else:
            due = int(listed[name].modified) + UNNAMED_SECONDS
        if now > due:
            files.delete(name)
    files.keep_copies(used)

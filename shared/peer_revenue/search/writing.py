"""Makes new segments out of papers and out of old segments. Nothing that is stored is changed."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import tantivy

from peer_revenue.papers.paper import Paper
from peer_revenue.search.documents import document, month_number, schema
from peer_revenue.search.segments import checksum, opened, read_meta, searcher_of
from peer_revenue.search.state import Segment
from peer_revenue.store.base import Unavailable
from peer_revenue.store.files import Files

# The least memory that tantivy takes, and enough more that a step's papers make one segment.
WRITER_BYTES, WRITER_BYTES_A_PAPER = 15_000_000, 15_000
# tantivy's own policy, which Python cannot set: it merges eight or more segments of about one size, and takes
# all below about 16,000 papers for one size.
MERGED_AT_ONCE, SMALL, SAME_SIZE = 8, 15_000, 1.68
# More than eight listings make. No segment then passes 240,000 papers, or two thirds of what a cold function fetches.
LARGEST_MERGED = 30_000
# Periods hold up to about 300,000 papers. From the last of these years on, they are half-years.
_PERIOD_YEARS = (1, 2005, 2010, 2013, 2016, 2018, 2020, 2021, 2022, 2023)


def period_of(day: date) -> date:
    if day.year >= _PERIOD_YEARS[-1]:
        return date(day.year, 1 if day.month < 7 else 7, 1)
    return date(max(year for year in _PERIOD_YEARS if year <= day.year), 1, 1)


def segments_of(files: Files, papers: Sequence[Paper], generation: int, *, together: bool) -> list[Segment]:
    """A segment for each period, or with `together` one for all, as a night's replacements are of every age.

    For the same reason, a paper that a listing has carried goes with that listing.
    """
    periods: dict[date | None, list[Paper]] = defaultdict(list)
    for paper in papers:
        periods[None if together else period_of(paper.announced or paper.appeared.day)].append(paper)
    made: list[Segment] = []
    for group in periods.values():
        days, months = [paper.appeared.day for paper in group], [month_number(paper.id) for paper in group]
        with opened(files, []) as (index, folder):
            with _writer(index, len(group)) as writer:
                for paper in group:
                    writer.add_document(document(paper))
            made += _store(files, folder, [], period=period_of(max(days)), **_about(days, months, generation))
    return made


def without(files: Files, segments: list[Segment], ids: Collection[str]) -> list[Segment]:
    """The segments, less these papers. Only those with ids of the same months are fetched."""
    months = set(map(month_number, ids))
    near = [one for one in segments if any(one.months[0] <= month <= one.months[1] for month in months)]
    doomed = tantivy.Query.term_set_query(schema(), "id", list(ids))
    if not (near and searcher_of(files, near).search(doomed, 1, count=False).hits):
        return segments
    kept = [segment for segment in segments if segment not in near]
    for segment in near:
        with opened(files, [segment]) as (index, folder):
            if index.searcher().search(doomed, 1, count=False).hits:
                with _writer(index) as writer:
                    writer.delete_documents_by_query(doomed)
            about = _about(segment.days, segment.months, segment.generation)
            kept += _store(files, folder, [segment], period=segment.period, **about)
    return kept


def merged(files: Files, segments: list[Segment]) -> list[Segment] | None:
    """The segments after one merge, or None if none is due."""
    group = next(_mergeable(segments), None)
    if not group:
        return None
    days, months = [day for one in group for day in one.days], [at for one in group for at in one.months]
    with opened(files, group) as (index, folder):
        with _writer(index):
            pass
        about = _about(days, months, group[0].generation)
        made = list(_store(files, folder, group, period=group[0].period, **about))
    return [*(one for one in segments if one not in group), *made] if len(made) < len(group) else None


@contextmanager
def _writer(index: tantivy.Index, papers: int = 0) -> Iterator[tantivy.IndexWriter]:
    """tantivy's own `with` hides a commit that fails, so on a full disk the papers would be left out unnoticed."""
    try:
        writer = index.writer(WRITER_BYTES + WRITER_BYTES_A_PAPER * papers, 1)
        yield writer
        writer.commit()
        writer.wait_merging_threads()
    except ValueError as error:
        raise Unavailable(f"The search index cannot be written in {gettempdir()}: {error}") from error


def _mergeable(segments: list[Segment]) -> Iterator[list[Segment]]:
    alike: dict[tuple[date, int], list[Segment]] = defaultdict(list)
    for segment in sorted(segments, key=lambda one: one.papers):
        if segment.papers <= LARGEST_MERGED:
            alike[segment.period, segment.generation].append(segment)
    for row in alike.values():
        for start in range(len(row) - MERGED_AT_ONCE + 1):
            group = row[start : start + MERGED_AT_ONCE]
            # A segment that has outgrown the small ones is not rewritten for their sake.
            if group[-1].papers < (SMALL if group[0].papers < SMALL else group[0].papers * SAME_SIZE):
                yield group


def _about(days: Sequence[date], months: Sequence[int], generation: int) -> dict[str, Any]:
    return {"days": (min(days), max(days)), "months": (min(months), max(months)), "generation": generation}


def _store(files: Files, folder: Path, before: list[Segment], **about: Any) -> Iterator[Segment]:
    """The segments that tantivy has left in the folder, with their new files stored."""
    known = {segment.id: segment for segment in before}
    for meta in read_meta(folder)["segments"]:
        name, deletes = meta["segment_id"].replace("-", ""), meta["deletes"] or {}
        old, deleted = known.get(name), deletes.get("num_deleted_docs", 0)
        if old and old.deleted == deleted:
            yield old
            continue
        stamp = deletes.get("opstamp", 0)
        paths = {path.name.partition(".")[2]: path for path in folder.glob(f"{name}.*")}
        paths = {end: path for end, path in paths.items() if not end.endswith("del") or end == f"{stamp}.del"}
        new = {
            end: (path.stat().st_size, checksum(path)) for end, path in paths.items() if not path.is_symlink()
        }
        listed = {end: old.files[end] for end in paths if old and end not in new} | new
        segment = Segment(
            id=name, written=meta["max_doc"], deleted=deleted, stamp=stamp, files=listed, stored_at=0, **about
        )
        for ending in new:
            files.put(segment.file_name(ending), paths[ending])
        segment.stored_at = int(time.time()) + 1
        yield segment

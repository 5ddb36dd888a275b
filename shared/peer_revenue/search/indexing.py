"""Keeps the index in step with the store.

A step stores new files, and then names them in one conditional write. So it can be killed anywhere, or race
another, and leave nothing worse than files that nobody names.
"""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date

from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.changes import BULK, LISTED, ChangeNote, has_notes, read_notes
from peer_revenue.papers.holdings import catalogue_ids
from peer_revenue.papers.intake import arriving_ids, read_manifest
from peer_revenue.papers.paper import papers_in_groups
from peer_revenue.search import writing
from peer_revenue.search.documents import VERSION
from peer_revenue.search.segments import DamagedIndex, damaged_segments, remove_unused_files
from peer_revenue.search.state import IndexState, Segment, holds_papers, read_index_state
from peer_revenue.store.base import MAX_ACTIONS, STREAMED_PARTITION, Store
from peer_revenue.store.files import Files
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import retried

log = logging.getLogger(__name__)

# A step takes a few seconds, which is the longest that a listing waits behind a rebuild.
PAPERS_A_STEP = 15_000
# Of stored papers. A day of entries near the size limit is ten times this.
BYTES_IN_MEMORY = 40_000_000
NOTES_A_STEP = MAX_ACTIONS - 1
_BEFORE_ANY_DAY, _CATALOGUE = "0", "catalogue "


def update_index(store: Store, files: Files, has_time: Callable[[], bool] = lambda: True) -> bool:
    """Does all that is waiting, listings first. Returns whether it finished, or ran out of time."""
    if not _prepare(store, files):
        return True
    while _step(store, files, listings_only=False):
        if not has_time():
            return False
    remove_unused_files(store, files)
    return True


def index_listings(store: Store, files: Files) -> None:
    """Only what is quick: the papers of listings, and the first step of a rebuild, which is all of a small one."""
    if (read_notes(store, LISTED, 1) or not read_index_state(store)) and _prepare(store, files):
        while _step(store, files, listings_only=True):
            pass


@retried
def start_rebuild(store: Store) -> None:
    """Search goes on answering, while `update_index` replaces its papers."""
    read_calendar(store).require_writable()
    if state := read_index_state(store):
        _restart(store, state, state.segments)


def _restart(store: Store, state: IndexState, sound: list[Segment]) -> None:
    state.whole &= sound == state.segments and state.version == VERSION
    state.version, state.generation, state.rebuilding = VERSION, state.generation + 1, ""
    state.segments = sound
    store.write([state.put()])


@retried
def _prepare(store: Store, files: Files) -> bool:
    """Starts a rebuild if one is needed. Returns whether there is an index to write to."""
    calendar, state = read_calendar(store), read_index_state(store)
    if not calendar.is_writable or (state and state.version > VERSION):
        return False
    if not state:
        # An empty store stays empty, so that a backup can be restored into it.
        if not (holds_papers(store) or has_notes(store)):
            return False
        store.write([IndexState(version=VERSION).put()])
    elif state.version < VERSION:
        _restart(store, state, [])
    elif damaged := damaged_segments(files, state.segments):
        _restart(store, state, [segment for segment in state.segments if segment not in damaged])
        log.warning("The search index has missing or damaged files, and is being rebuilt.")
    return True


@retried
def _step(store: Store, files: Files, *, listings_only: bool) -> bool:
    state = read_index_state(store)
    if not state:
        return False
    try:
        return _do_next(store, files, state, listings_only)
    except DamagedIndex:
        # Another writer may have merged the file away. If not, this starts a rebuild.
        if _prepare(store, files) and read_index_state(store) == state:
            raise
        return True


def _do_next(store: Store, files: Files, state: IndexState, listings_only: bool) -> bool:
    notes = read_notes(store, LISTED, NOTES_A_STEP)
    starting = state.rebuilding == "" and not state.segments
    if starting and len(covered := read_notes(store, BULK, NOTES_A_STEP)) == NOTES_A_STEP:
        # The rebuild will read these papers anyway, and there may be millions.
        if listings_only:
            return False
        store.write([state.unchanged(), *(note.delete() for note in covered)])
    elif starting:
        # A new store's first listing is in its notes too, and need not be indexed twice.
        _rebuild_some(store, files, state, notes)
    elif notes:
        _follow(store, files, state, notes)
    elif (fewer := writing.merged(files, state.segments)) is not None:
        _commit(store, files, state, fewer)
    elif state.rebuilding is not None and not listings_only:
        _rebuild_some(store, files, state, [])
    elif not listings_only and (notes := read_notes(store, BULK, NOTES_A_STEP)):
        _follow(store, files, state, notes)
    else:
        return False
    return True


def _follow(store: Store, files: Files, state: IndexState, notes: list[ChangeNote]) -> None:
    ids = {paper_id for note in notes for paper_id in note.ids}
    segments = _with_papers(store, files, state, ids, together=notes[0].partition == LISTED)
    _commit(store, files, state, segments, notes)


def _rebuild_some(store: Store, files: Files, state: IndexState, notes: list[ChangeNote]) -> None:
    ids = {paper_id for note in notes for paper_id in note.ids}
    for place, more in _stored_ids(store, state.rebuilding or ""):
        ids.update(more)
        state.rebuilding = place
        if len(ids) >= PAPERS_A_STEP:
            break
    else:
        state.rebuilding, state.whole = None, True
    segments = _with_papers(store, files, state, ids, together=False)
    if state.rebuilding is None:
        segments = [segment for segment in segments if segment.generation == state.generation]
    _commit(store, files, state, segments, notes)


def _with_papers(
    store: Store, files: Files, state: IndexState, ids: Collection[str], *, together: bool
) -> list[Segment]:
    segments = list(writing.without(files, state.segments, ids))
    for papers in papers_in_groups(store, sorted(ids), BYTES_IN_MEMORY):
        segments += writing.segments_of(files, papers, state.generation, together=together)
    return segments


def _commit(
    store: Store, files: Files, state: IndexState, segments: list[Segment], notes: Sequence[ChangeNote] = ()
) -> None:
    before, overdue = state.file_names, state.retired
    state.segments, state.changed_at = segments, int(time.time())
    state.retired = sorted(before - state.file_names)
    store.write([state.put(), *(note.delete() for note in notes)])
    for name in overdue:
        files.delete(name)


def _stored_ids(store: Store, after: str) -> Iterator[tuple[str, list[str]]]:
    """Those of listings and then of the back catalogue, in groups, each with the place to go on from.

    The start is "". An id may come more than once.
    """
    if not after:
        # First, so that a listing which is sealed meanwhile is met here or below.
        yield _BEFORE_ANY_DAY, arriving_ids(store)
    if not after.startswith(_CATALOGUE):
        for seal in each_item(store, STREAMED_PARTITION):
            if seal.key.sk > after:
                yield seal.key.sk, read_manifest(store, date.fromisoformat(seal.key.sk)).ids
        after = _CATALOGUE
    for place, ids in catalogue_ids(store, after.removeprefix(_CATALOGUE) or None):
        yield _CATALOGUE + place, ids

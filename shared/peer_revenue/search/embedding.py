"""Gives each paper in the index its vector, newest first.

As in `indexing`, a step stores a file and then names it in one conditional write, so it can be killed anywhere.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from tantivy import Query as Q

from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.search.documents import VERSION
from peer_revenue.search.segments import UNNAMED_SECONDS, DamagedIndex, searcher_of
from peer_revenue.search.sentence_model import SentenceModel
from peer_revenue.search.state import Segment, read_index_state
from peer_revenue.search.vectors import (
    PaperVectors,
    VectorFile,
    VectorState,
    bits_of,
    read_table,
    store_table,
    vector_files,
)
from peer_revenue.store.base import Store
from peer_revenue.store.files import Files
from peer_revenue.store.retry import retried

# Some seconds' work, which is the most that a kill loses.
PAPERS_A_STEP = 500
# A scan of one stays within the processor's cache, and the last is quick to write again.
PAPERS_A_FILE = 64_000
# A mean of fewer papers is taken again when the store has doubled.
ENOUGH_FOR_A_MEAN = 200


def embedded_text(paper: Paper) -> str:
    """More than the model reads."""
    return f"{paper.title}. {paper.abstract}"[:10_000]


@retried
def embed_some(store: Store, index_files: Files, load: Callable[[], SentenceModel]) -> int | None:
    """One step. Returns how many papers it embedded, or None if there is nothing to do."""
    index, state, files = read_index_state(store), VectorState().load(store), vector_files(index_files)
    if not (index and index.version == VERSION and index.segments and read_calendar(store).is_writable):
        return None
    listed, papers = files.list(), sum(one.papers for one in index.segments)
    if state.model != load().identity or 0 < 2 * state.mean_of <= min(papers, 2 * ENOUGH_FOR_A_MEAN):
        state = VectorState(model=load().identity, revision=state.revision)
    sound = [
        one for one in state.files if one.name in listed and _is_sound(files, one, listed[one.name].size)
    ]
    if sound != state.files:
        state.files, state.done = sound, []
    state.done = [one.id for one in index.segments if one.id in state.done]
    if not (waiting := [one for one in index.segments if one.id not in state.done]):
        for name in listed.keys() - {state.retired, *(one.name for one in state.files)}:
            if time.time() > listed[name].modified + UNNAMED_SECONDS:
                files.delete(name)
        return None
    vectors = PaperVectors(state, [table for one in sound if (table := read_table(files, one)) is not None])
    try:
        lacking = _lacking(index_files, sorted(waiting, key=lambda one: one.days, reverse=True), vectors)
    except DamagedIndex:
        # The indexer has merged it away, or is about to mend it.
        return None
    held, overdue = list(read_papers(store, lacking).values()), state.retired
    if held:
        _add(files, state, held, [lacking[paper.id] for paper in held], load())
    store.write([state.put()])
    if overdue and overdue != state.retired:
        files.delete(overdue)
    return len(held) if held or not lacking else None


def progress(store: Store) -> tuple[int, int]:
    """About how many papers have a vector, and how many there are."""
    index = read_index_state(store)
    papers = sum(one.papers for one in index.segments) if index else 0
    return min(sum(one.papers for one in VectorState().load(store).files), papers), papers


def _is_sound(files: Files, file: VectorFile, size: int) -> bool:
    return size == file.size and (not files.is_local(file.name) or read_table(files, file) is not None)


def _lacking(index_files: Files, waiting: list[Segment], vectors: PaperVectors) -> dict[str, int]:
    """The fingerprints of the next papers, by id. The segments that this completes are noted as done."""
    lacking: dict[str, int] = {}
    for segment in waiting:
        searcher, room = searcher_of(index_files, [segment]), PAPERS_A_STEP - len(lacking)
        found: Any = searcher.search(Q.all_query(), segment.written, order_by_field="order")
        addresses = [address for _, address in found.hits]
        keys = np.array(searcher.fast_field_values("fingerprint", addresses), np.uint64)
        places = np.flatnonzero(~vectors.has(keys))
        lacking |= {searcher.doc(addresses[at])["id"][0]: int(keys[at]) for at in places[:room]}
        if len(places) > room:
            break
        vectors.state.done.append(segment.id)
    return lacking


def _add(
    files: Files, state: VectorState, papers: list[Paper], keys: list[int], model: SentenceModel
) -> None:
    floats = np.array([model.vector(embedded_text(paper)) for paper in papers])
    if not state.mean:
        # A little short, or a lone paper would be the mean itself.
        state.mean, state.mean_of = (floats.sum(axis=0) / (len(papers) + 10)).tolist(), len(papers)
    table = np.vstack([np.array(keys, np.uint64), bits_of(floats - np.array(state.mean, np.float32)).T])
    days = [paper.appeared.day for paper in papers]
    last = read_table(files, state.files[-1]) if state.files else None
    if last is not None and last.shape[1] < PAPERS_A_FILE:
        replaced = state.files.pop()
        table, days, state.retired = np.hstack([last, table]), [*days, *replaced.days], replaced.name
    state.files.append(store_table(files, table, days))

"""Fetches the papers that readers have asked for, from arXiv's API."""

import logging

import arxiv as export_api  # type: ignore[import-untyped]

from peer_revenue.arxiv.api import api_metadata
from peer_revenue.arxiv.description import Metadata, Unreadable
from peer_revenue.ingest.connection import Connection, FetchError
from peer_revenue.ingest.lookup import IDS_A_REQUEST, look_up
from peer_revenue.ingest.run import IngestRun
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.requests import close_requests, waiting_requests
from peer_revenue.store.base import Conflict, Unavailable

log = logging.getLogger(__name__)


def fetch_requested(run: IngestRun, arxiv: Connection) -> bool:
    """One batch. Returns False if nothing waits, or the API cannot answer: the requests then go on waiting."""
    if not (arxiv.may_ask("api") and (ids := waiting_requests(run.store, IDS_A_REQUEST))):
        return False
    try:
        _fetch(run, arxiv, ids)
    except FetchError:
        return False
    except (Unavailable, Conflict):
        log.exception("Papers that were asked for could not be stored, and will be asked for again.")
        return False
    return True


def _fetch(run: IngestRun, arxiv: Connection, ids: list[str]) -> None:
    try:
        found = look_up(arxiv, ids)
        # The API sometimes gives an empty page by mistake.
        found |= look_up(arxiv, [paper_id for paper_id in ids if paper_id not in found])
    except FetchError as failure:
        if failure.cause != "refused":
            raise
        # One id that it finds malformed fails them all. The other half waits for the next batch.
        if len(ids) > 1:
            _fetch(run, arxiv, ids[: len(ids) // 2])
            return
        found = {}
    records = [record for record in map(_record, found.values()) if isinstance(record, Metadata)]
    store_metadata(run.store, records, bulk=False)
    close_requests(run.store, ids, {record.id for record in records}, run.now)


def _record(result: export_api.Result) -> Metadata | Unreadable:
    return api_metadata(
        0,
        result.entry_id,
        result.published.isoformat(),
        result.updated.isoformat(),
        [result.primary_category or "", *result.categories],
        title=result.title,
        abstract=result.summary,
        authors=[author.name for author in result.authors],
        comments=result.comment,
        journal_ref=result.journal_ref,
        doi=result.doi,
    )

"""Work on days that are already complete. Nothing waits for it, and a failure only puts it off."""

import logging
from collections.abc import Callable
from datetime import date, timedelta

from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.schedule import feed_day, feeds_open
from peer_revenue.ingest.connection import Connection, FetchError
from peer_revenue.ingest.drafts import discard_drafts
from peer_revenue.ingest.from_catchup import fetch_pages
from peer_revenue.ingest.from_rss import fetch_feeds
from peer_revenue.ingest.lookup import fill_gaps, queue_lookups
from peer_revenue.ingest.planning import is_kept_by_arxiv
from peer_revenue.ingest.progress import SECOND_LOOK_AFTER
from peer_revenue.ingest.run import IngestRun
from peer_revenue.ingest.state import FollowUpKind
from peer_revenue.papers.intake import read_manifest, record_listing
from peer_revenue.papers.paper import read_papers
from peer_revenue.store.base import Conflict, Unavailable

log = logging.getLogger(__name__)
# In case what was taken for a holiday was a long delay.
EMPTY_DAYS_ASKED_FOR = timedelta(days=8)
# For ids that the API never comes to know.
LOOKUP_TRIES = 30


def do_follow_up(run: IngestRun, arxiv: Connection, kind: FollowUpKind, day: date) -> None:
    follow_up = next(
        follow_up for follow_up in run.state.follow_ups if (follow_up.kind, follow_up.day) == (kind, day)
    )
    try:
        is_done = _FOLLOW_UPS[kind](run, arxiv, day)
    except FetchError as failure:
        if kind == "lookup" and failure.cause != "refused":
            # It stays due, behind the others: the API's own backoff says when.
            follow_up.due = run.now
            return
        is_done = False
    except (Unavailable, Conflict):
        log.exception("%s: what came could not be stored, and will be asked for again.", day)
        is_done = False
    follow_up.tries += 1
    if is_done or (kind == "lookup" and follow_up.tries >= LOOKUP_TRIES):
        run.state.follow_ups.remove(follow_up)
    elif kind == "second_look":
        follow_up.due = run.now + SECOND_LOOK_AFTER
    else:
        follow_up.due = max(feeds_open(day), run.now + timedelta(hours=min(1 << (follow_up.tries - 1), 24)))


def _second_look(run: IngestRun, arxiv: Connection, day: date) -> bool:
    """Makes late papers readable, and whole days that were given up or taken for holidays."""
    if not is_kept_by_arxiv(day, run.now):
        return True
    pages = fetch_pages(run, arxiv, day)
    if not pages.are_complete:
        return False
    _add_missing(run, day, pages.entries)
    discard_drafts(run.store, day)
    return bool(pages.entries) or feed_day(run.now) - day >= EMPTY_DAYS_ASKED_FOR


def _read_feeds(run: IngestRun, arxiv: Connection, day: date) -> bool:
    """For a day that was sealed without RSS, which alone shows a cross-list within one subject."""
    if day == feed_day(run.now):
        _add_missing(run, day, fetch_feeds(run.store, arxiv, day))
    return True


def _add_missing(run: IngestRun, day: date, entries: list[Entry]) -> None:
    """Leaves the rest alone: a page shows a paper as it is now, with categories that it gained on later days."""
    listed = set(read_manifest(run.store, day).ids)
    # A new paper may have been seen only as another subject's cross-list.
    papers = read_papers(run.store, (entry.id for entry in entries if entry.type == "new"))
    listed -= {paper.id for paper in papers.values() if paper.announced_as != "new"}
    if missing := [entry for entry in entries if entry.id not in listed]:
        queue_lookups(run, day, missing)
        run.save()
        record_listing(run.store, day, missing, "arxiv")
        log.info("%s: %s more entries have come in.", day, f"{len(missing):,}")


_FOLLOW_UPS: dict[FollowUpKind, Callable[[IngestRun, Connection, date], bool]] = {
    "second_look": _second_look,
    "cross_lists": _read_feeds,
    "lookup": fill_gaps,
}

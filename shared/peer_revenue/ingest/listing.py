"""One day's listing, from arXiv to its seal.

arXiv adds to a listing all evening, and a page never says that more will come. So a day is *readable* as soon as
/catchup shows any of it, and *complete*, which lets it settle, only on one of two things:

- those papers together with the RSS feeds, which are built after midnight;
- where RSS cannot be had, every /catchup page, read after 06:00.
"""

import logging
from datetime import date

from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import merge
from peer_revenue.arxiv.schedule import feed_day, feeds_have
from peer_revenue.ingest import progress
from peer_revenue.ingest.connection import STORE_FAILED, Connection, FetchError
from peer_revenue.ingest.drafts import discard_drafts
from peer_revenue.ingest.from_catchup import fetch_pages
from peer_revenue.ingest.from_rss import fetch_feeds
from peer_revenue.ingest.lookup import queue_lookups
from peer_revenue.ingest.run import IngestRun
from peer_revenue.papers.calendar import read_calendar, seal_without_listing
from peer_revenue.papers.intake import record_listing
from peer_revenue.store.base import Conflict, Unavailable

log = logging.getLogger(__name__)


def fetch_listing(run: IngestRun, arxiv: Connection, day: date) -> str | None:
    """Takes the day as far as it can go now. Returns what came, in words, or None after a failure."""
    try:
        result = _fetch_and_store(run, arxiv, day)
        discard_drafts(run.store, day)
        return result
    except FetchError as failure:
        progress.note_failure(run, day, failure)
    except (Unavailable, Conflict):
        log.exception("%s could not be stored.", day)
        progress.note_failure(run, day, FetchError(STORE_FAILED))
    return None


def _fetch_and_store(run: IngestRun, arxiv: Connection, day: date) -> str:
    pages, feeds_failure = fetch_pages(run, arxiv, day), None
    use_feeds = feeds_have(day, run.now)
    if pages.entries and (use_feeds or not pages.are_complete):
        progress.note_readable(run, day)
        record_listing(run.store, day, pages.entries, "arxiv", complete=False)

    if use_feeds:
        try:
            if feeds := fetch_feeds(run.store, arxiv, day):
                return _complete(run, day, merge([*feeds, *pages.entries]), with_feeds=True)
        except FetchError as failure:
            feeds_failure = failure

    if pages.failure:
        raise pages.failure.followed_by(feeds_failure)
    if not pages.entries:
        return _no_papers(run, day, confirmed=use_feeds and not feeds_failure, why_not=feeds_failure)
    if pages.are_complete:
        return _complete(run, day, pages.entries, with_feeds=False)
    if feeds_failure:
        raise feeds_failure
    progress.note_next_look(run, day)
    return f"{_count(pages.entries)} so far, and more may come"


def _complete(run: IngestRun, day: date, entries: list[Entry], *, with_feeds: bool) -> str:
    """Adds the entries to those that are already readable, and seals the day, which starts settlement."""
    queue_lookups(run, day, entries)
    progress.queue_follow_ups(run, day, needs_feeds=not with_feeds)
    record_listing(run.store, day, entries, "arxiv")
    progress.note_complete(run, day, has_papers=True)
    return f"{_count(entries)}, complete{' with RSS' if with_feeds else ''}"


def _no_papers(run: IngestRun, day: date, *, confirmed: bool, why_not: FetchError | None) -> str:
    """Every page is empty. That is a holiday only if the feeds have `confirmed` it, or the day is past."""
    if day in run.state.partial:
        raise FetchError("arXiv's /catchup no longer shows the papers that it showed before")
    if not (confirmed or _stayed_empty(run, day)):
        # An empty draft would answer the next look in arXiv's place.
        discard_drafts(run.store, day)
        if why_not:
            raise FetchError(f"arXiv shows no papers, and RSS has not confirmed it: {why_not}", "empty")
        raise FetchError("arXiv shows no papers so far; it is late, or this is a holiday", "empty")
    progress.queue_follow_ups(run, day, needs_feeds=False)
    seal_without_listing(run.store, day, "empty", "arXiv announced nothing.")
    progress.note_complete(run, day, has_papers=False)
    return "arXiv announced nothing"


def _stayed_empty(run: IngestRun, day: date) -> bool:
    """A past day that was being waited for may only be late, until a later day is sealed."""
    last = run.state.days.get(day)
    sealed = [other for other, outcome in read_calendar(run.store).awaited.items() if outcome]
    may_be_late = last is not None and last.cause == "empty" and day >= max(sealed, default=day)
    return day < feed_day(run.now) and not may_be_late


def _count(entries: list[Entry]) -> str:
    return f"{sum(entry.type == 'new' for entry in entries):,} new papers in {len(entries):,} entries"

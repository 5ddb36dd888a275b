"""One day's listing, from arXiv to its seal.

arXiv adds to a listing all evening, and a page never says that more will come. So a day is *readable* as soon as
/catchup shows any of it, and *complete*, which lets it settle, only on one of two things:

- those papers together with the RSS feeds, which are built after midnight;
- where RSS cannot be had, every /catchup page, read after 06:00.
"""

import logging
from collections.abc import Callable
from datetime import date, timedelta

from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import merge
from peer_revenue.arxiv.schedule import feed_day, feeds_have, feeds_open, newest_due, next_look, pages_final
from peer_revenue.ingest.connection import STORE_FAILED, Connection, FetchError
from peer_revenue.ingest.lookup import fill_gaps, queue_lookups
from peer_revenue.ingest.planning import is_kept_by_arxiv
from peer_revenue.ingest.sources import discard_drafts, fetch_feeds, fetch_pages
from peer_revenue.ingest.state import Backoff, FollowUpKind, IngestRun
from peer_revenue.papers.calendar import read_calendar, seal_without_listing
from peer_revenue.papers.intake import read_manifest, record_listing
from peer_revenue.papers.paper import read_papers
from peer_revenue.store.base import Conflict, Unavailable

log = logging.getLogger(__name__)
SECOND_LOOK_AFTER = timedelta(hours=24)
# arXiv adds nothing to an older day, so it needs no second look.
RECENT = timedelta(days=5)
# An empty listing is asked for again as after this many failures: in 16 minutes, at arXiv's pace.
POLL_AS_FAILURES = 7
# In case what was taken for a holiday was a long delay.
EMPTY_DAYS_ASKED_FOR = timedelta(days=8)
# For ids that the API never comes to know.
LOOKUP_TRIES = 30


def fetch_listing(run: IngestRun, arxiv: Connection, day: date) -> str | None:
    """Takes the day as far as it can go now. Returns what came, in words, or None after a failure."""
    try:
        result = _fetch_and_store(run, arxiv, day)
        discard_drafts(run.store, day)
        return result
    except FetchError as failure:
        _note_failure(run, day, failure)
    except (Unavailable, Conflict):
        log.exception("%s could not be stored.", day)
        _note_failure(run, day, FetchError(STORE_FAILED))
    return None


def _fetch_and_store(run: IngestRun, arxiv: Connection, day: date) -> str:
    pages, feeds_failure = fetch_pages(run, arxiv, day), None
    use_feeds = feeds_have(day, run.now)
    if pages.entries and (use_feeds or not pages.are_complete):
        # Saved before the papers are, so that no page shows them without saying that more may come.
        run.state.partial[day] = run.now
        run.save()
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
    run.state.days.pop(day, None)
    run.state.partial[day] = next_look(day, run.now)
    return f"{_count(pages.entries)} so far, and more may come"


def _complete(run: IngestRun, day: date, entries: list[Entry], *, with_feeds: bool) -> str:
    """Adds the entries to those that are already readable, and seals the day, which starts settlement."""
    queue_lookups(run, day, entries)
    _queue_follow_ups(run, day, needs_feeds=not with_feeds)
    record_listing(run.store, day, entries, "arxiv")
    _note_complete(run, day, has_papers=True)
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
    _queue_follow_ups(run, day, needs_feeds=False)
    seal_without_listing(run.store, day, "empty", "arXiv announced nothing.")
    _note_complete(run, day, has_papers=False)
    return "arXiv announced nothing"


def _stayed_empty(run: IngestRun, day: date) -> bool:
    """A past day that was being waited for may only be late, until a later day is sealed."""
    last = run.state.days.get(day)
    sealed = [other for other, outcome in read_calendar(run.store).awaited.items() if outcome]
    may_be_late = last is not None and last.cause == "empty" and day >= max(sealed, default=day)
    return day < feed_day(run.now) and not may_be_late


def _count(entries: list[Entry]) -> str:
    return f"{sum(entry.type == 'new' for entry in entries):,} new papers in {len(entries):,} entries"


def _queue_follow_ups(run: IngestRun, day: date, *, needs_feeds: bool) -> None:
    """Saved before the seal, since a worker that died after it would never come back to the day."""
    if feed_day(run.now) - day <= RECENT:
        run.state.add_follow_up("second_look", day, run.now + SECOND_LOOK_AFTER)
    if needs_feeds and day == feed_day(run.now):
        run.state.add_follow_up("cross_lists", day, run.now + timedelta(hours=1))
    run.save()


def _note_complete(run: IngestRun, day: date, *, has_papers: bool) -> None:
    state = run.state
    state.days.pop(day, None)
    state.partial.pop(day, None)
    if has_papers and day in (feed_day(run.now), newest_due(run.now)):
        earlier = [backoff for other, backoff in state.days.items() if other < day]
        for backoff in filter(None, [*earlier, state.services.get("catchup")]):
            backoff.overtaken += 1


def _note_failure(run: IngestRun, day: date, failure: FetchError) -> None:
    last, now = run.state.days.get(day), run.now
    failures = last.failures + 1 if last else 1
    steps = max(failures, POLL_AS_FAILURES) if failure.cause == "empty" else failures
    retry_at = now + run.settings.backoff("catchup", steps)
    if now < pages_final(day):
        # Before the next look, an empty page would come from the cache again.
        retry_at = next_look(day, now) if failure.cause == "empty" else min(retry_at, next_look(day, now))
    run.state.days[day] = Backoff(
        cause=failure.cause,
        reason=str(failure),
        failures=failures,
        retry_at=retry_at,
        overtaken=last.overtaken if last else 0,
    )
    if not last or last.reason != str(failure):
        log.warning("%s is not complete yet: %s.", day, failure)


def do_follow_up(run: IngestRun, arxiv: Connection, kind: FollowUpKind, day: date) -> None:
    """Work on a day that is already complete. Nothing waits for it, and a failure only puts it off."""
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

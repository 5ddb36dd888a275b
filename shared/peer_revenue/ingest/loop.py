"""One run: whatever is due, for as long as there is time."""

import logging
from contextlib import suppress
from datetime import date, datetime, timedelta

from peer_revenue.arxiv.schedule import feed_day, newest_announced, newest_due, pages_final
from peer_revenue.arxiv.taxonomy import SUBJECTS
from peer_revenue.clock import SKEW
from peer_revenue.ingest.connection import Connection
from peer_revenue.ingest.harvest import harvest_page
from peer_revenue.ingest.listing import SECOND_LOOK_AFTER, do_follow_up, fetch_listing
from peer_revenue.ingest.lookup import fetch_requested
from peer_revenue.ingest.planning import (
    days_to_give_up,
    due_harvest,
    due_tasks,
    history_start,
    is_kept_by_arxiv,
    unplanned_days,
)
from peer_revenue.ingest.settings import IngestSettings
from peer_revenue.ingest.state import FirstRun, IngestRun, IngestState, RunOver, Task, Worker, read_state
from peer_revenue.ingest.status import describe_backlog, read_backlog
from peer_revenue.papers.calendar import (
    Calendar,
    check_source,
    expect_days,
    expect_no_day_after,
    read_calendar,
    seal_without_listing,
)
from peer_revenue.papers.requests import waiting_requests
from peer_revenue.store.base import Conflict, Store

log = logging.getLogger(__name__)
# A run tries each task once, so that it ends. But hours of history must not keep the newest listing waiting.
NEWEST_AGAIN_AFTER = timedelta(minutes=10)
# Nor must hours of harvesting keep a failed task from its next try. On Lambda, the next run starts within a minute.
SPARE_WORK_FOR = timedelta(minutes=9)
# `peer-revenue backfill` starts run after run, and a server on the same store waits for each.
SPARE_WORK_FOR_BACKFILL = timedelta(seconds=20)


def follow(
    store: Store,
    settings: IngestSettings,
    worker: Worker,
    *,
    at_once: bool = False,
    unblock: bool = False,
    backfill: bool = False,
) -> None:
    """With nothing due, this is two reads.

    `at_once` ends the waits after failures, and `unblock` the stop after a 403. A run that is only for the
    `backfill` fetches listings first if the store follows arXiv, and otherwise none.
    """
    calendar, state = read_state(store)
    with_listings = not backfill or calendar.population == "arxiv"
    calendar.require_writable()
    if with_listings:
        check_source(calendar, "arxiv")
    now = worker.clock()
    if state.is_held(now) and state.worker != worker.name:
        return
    calendar = _follow_the_clock(store, calendar, state, now)
    if at_once or unblock:
        state.end_waits(now, unblock=unblock)
    run = IngestRun(store, settings, worker, state)
    arxiv = Connection(run)
    if not (
        (with_listings and _has_listing_work(run, arxiv, calendar))
        or due_harvest(calendar, state, settings, now, arxiv.may_ask)
        or (arxiv.may_ask("api") and waiting_requests(store, 1))
    ):
        return
    with suppress(RunOver):
        run.save()
        try:
            _work(run, arxiv, with_listings, SPARE_WORK_FOR_BACKFILL if backfill else SPARE_WORK_FOR)
        finally:
            run.release()


def _follow_the_clock(store: Store, calendar: Calendar, state: IngestState, now: datetime) -> Calendar:
    """Undoes what was planned while the clock was ahead."""
    newest = newest_announced(now + SKEW)
    # A listing from a later day shows that it is the present clock that is wrong.
    if (calendar.latest or newest) > newest:
        return calendar
    if state.put_clock_back(now):
        with suppress(Conflict):
            state.write(store)
    is_early = calendar.population == "arxiv" and max(calendar.missing, default=newest) > newest
    return expect_no_day_after(store, newest) if is_early else calendar


def _has_listing_work(run: IngestRun, arxiv: Connection, calendar: Calendar) -> bool:
    return bool(
        unplanned_days(calendar, run.now, run.settings.history)
        or due_tasks(calendar, run.state, run.now, arxiv.may_ask)
        or days_to_give_up(calendar, run.state, run.now, ())
    )


def _work(run: IngestRun, arxiv: Connection, with_listings: bool, spare_work_for: timedelta) -> None:
    """The newest listing; what readers have asked for; other listings and follow-ups; then the catalogue."""
    tried: dict[Task, datetime] = {}
    failed: set[date] = set()
    ends: datetime | None = None
    while True:
        calendar = _plan(run, failed) if with_listings else read_calendar(run.store)
        newest = Task("listing", newest_due(run.now))
        if run.now - tried.get(newest, run.now) > NEWEST_AGAIN_AFTER:
            del tried[newest]
        tasks = due_tasks(calendar, run.state, run.now, arxiv.may_ask) if with_listings else []
        task = next((task for task in tasks if task not in tried), None)
        fetched = task != newest and fetch_requested(run, arxiv)
        if not task:
            ends = ends or run.now + spare_work_for
            if run.now >= ends or not (fetched or harvest_page(run, arxiv, calendar)):
                return
            continue
        if task.kind != "listing":
            do_follow_up(run, arxiv, task.kind, task.day)
        elif not _fetch_day(run, arxiv, task.day):
            failed.add(task.day)
        tried[task] = run.now


def _fetch_day(run: IngestRun, arxiv: Connection, day: date) -> bool:
    state, began = run.state, run.now
    if not (result := fetch_listing(run, arxiv, day)):
        return False
    # Only history is timed: today also reads the feeds.
    if day < feed_day(run.now):
        state.seconds_a_listing += ((run.now - began).total_seconds() - state.seconds_a_listing) / 4
    history = read_backlog(read_calendar(run.store), state)
    log.info("%s: %s.%s", day, result, f" {describe_backlog(history)}" if history else "")
    return True


def _plan(run: IngestRun, failed: set[date]) -> Calendar:
    """Tells settlement which days to wait for, and which to wait for no longer."""
    store, state, now = run.store, run.state, run.now
    calendar = read_calendar(store)
    if days := unplanned_days(calendar, now, run.settings.history):
        state.first_run = state.first_run or FirstRun(began=now, newest=days[-1])
        state.backlog = len(days) + (state.backlog if calendar.missing else 0)
        state.seconds_a_listing = len(SUBJECTS) * run.pace("catchup").total_seconds()
        run.save()
        calendar = expect_days(store, days, "arxiv")
        if history := read_backlog(calendar, state):
            log.info("Fetching the newest listing, and then the others. %s", describe_backlog(history))
    _shorten_history(run, calendar)
    for day, reason in days_to_give_up(calendar, state, now, failed).items():
        _give_up(run, day, reason)
    calendar = read_calendar(store)
    # A partial day that the operator skipped should still become readable in full.
    for day in state.partial.keys() - set(calendar.missing):
        del state.partial[day]
        state.add_follow_up("second_look", day, max(now, pages_final(day)))
    state.days = {day: backoff for day, backoff in state.days.items() if day in calendar.missing}
    return calendar


def _shorten_history(run: IngestRun, calendar: Calendar) -> None:
    """For a first run that is started again with a smaller --history."""
    if run.settings.history is None or not run.state.first_run:
        return
    newest = run.state.first_run.newest
    start = history_start(newest, run.settings.history, run.state.first_run.began)
    for day in (day for day in calendar.missing if day < start):
        seal_without_listing(
            run.store, day, "skipped", "It is before the history that was asked for.", in_status=False
        )
        run.state.backlog -= 1


def _give_up(run: IngestRun, day: date, reason: str) -> None:
    run.state.partial.pop(day, None)
    if is_kept_by_arxiv(day, run.now):
        run.state.add_follow_up("second_look", day, run.now + SECOND_LOOK_AFTER)
    run.save()
    seal_without_listing(run.store, day, "skipped", reason)
    log.warning("%s is left out of the index. %s", day, reason)

"""One run: whatever is due, for as long as there is time."""

import logging
from contextlib import suppress
from datetime import date, datetime, timedelta

from peer_revenue.shared.arxiv.schedule import newest_due
from peer_revenue.shared.arxiv.subjects import SUBJECTS
from peer_revenue.shared.days import Calendar, check_source, expect_days, read_calendar, seal_without_listing
from peer_revenue.shared.following.agenda import (
    due_tasks,
    history_start,
    is_on_offer,
    lost_days,
    unplanned_days,
)
from peer_revenue.shared.following.chores import SECOND_LOOK_AFTER, do_chore
from peer_revenue.shared.following.connection import Connection
from peer_revenue.shared.following.listings import bring_in
from peer_revenue.shared.following.progress import FirstRun, Skip, Task, read_state
from peer_revenue.shared.following.report import in_words, read_history
from peer_revenue.shared.following.settings import Settings
from peer_revenue.shared.following.shift import Shift, ShiftOver, Worker
from peer_revenue.shared.store.base import Store

log = logging.getLogger(__name__)
SKIPS_SHOWN = 10
# A run tries each task once, so that it ends. But hours of history must not keep the newest listing waiting.
NEWEST_AGAIN_AFTER = timedelta(minutes=10)


def follow(
    store: Store, settings: Settings, worker: Worker, *, at_once: bool = False, unblock: bool = False
) -> None:
    """With nothing due, this is one read. `at_once` ends the waits after failures; `unblock`, the stop after a 403."""
    calendar, progress = read_state(store)
    check_source(calendar, "arxiv")
    now = worker.clock()
    if progress.is_held(now) and progress.worker != worker.name:
        return
    if at_once or unblock:
        progress.end_waits(now, unblock=unblock)
    shift = Shift(store, settings, worker, progress)
    arxiv = Connection(shift)
    if not (
        unplanned_days(calendar, now, settings.history)
        or due_tasks(calendar, progress, now, arxiv.may_ask)
        or lost_days(calendar, progress, now, ())
    ):
        return
    with suppress(ShiftOver):
        shift.save()
        try:
            _work(shift, arxiv)
        finally:
            shift.release()


def _work(shift: Shift, arxiv: Connection) -> None:
    tried: dict[Task, datetime] = {}
    failed: set[date] = set()
    while True:
        calendar = _plan(shift, failed)
        newest = Task("listing", newest_due(shift.now))
        if shift.now - tried.get(newest, shift.now) > NEWEST_AGAIN_AFTER:
            del tried[newest]
        tasks = due_tasks(calendar, shift.progress, shift.now, arxiv.may_ask)
        if not (task := next((task for task in tasks if task not in tried), None)):
            return
        if task.kind != "listing":
            do_chore(shift, arxiv, task.kind, task.day)
        elif not _load(shift, arxiv, task.day):
            failed.add(task.day)
        tried[task] = shift.now


def _load(shift: Shift, arxiv: Connection, day: date) -> bool:
    progress, began = shift.progress, shift.now
    if not (result := bring_in(shift, arxiv, day)):
        return False
    progress.seconds_a_listing += ((shift.now - began).total_seconds() - progress.seconds_a_listing) / 4
    history = read_history(read_calendar(shift.store), progress)
    log.info("%s: %s.%s", day, result, f" {in_words(history)}" if history else "")
    return True


def _plan(shift: Shift, failed: set[date]) -> Calendar:
    """Tells settlement which days to wait for, and which to wait for no longer."""
    store, progress, now = shift.store, shift.progress, shift.now
    calendar = read_calendar(store)
    if days := unplanned_days(calendar, now, shift.settings.history):
        progress.first_run = progress.first_run or FirstRun(began=now, newest=days[-1])
        progress.backlog = len(days) + (progress.backlog if calendar.missing else 0)
        progress.seconds_a_listing = len(SUBJECTS) * shift.settings.pace("catchup").total_seconds()
        shift.save()
        calendar = expect_days(store, days, "arxiv")
        if history := read_history(calendar, progress):
            log.info("Fetching the newest listing, and then the others. %s", in_words(history))
    _shorten_history(shift, calendar)
    for day, reason in lost_days(calendar, progress, now, failed).items():
        _give_up(shift, day, reason)
    calendar = read_calendar(store)
    progress.days = {day: setback for day, setback in progress.days.items() if day in calendar.missing}
    return calendar


def _shorten_history(shift: Shift, calendar: Calendar) -> None:
    """For a first run that is started again with a smaller --history."""
    if shift.settings.history is None or not shift.progress.first_run:
        return
    newest = shift.progress.first_run.newest
    start = history_start(newest, shift.settings.history, shift.progress.first_run.began)
    for day in (day for day in calendar.missing if day < start):
        seal_without_listing(shift.store, day, "skipped", "It is before the history that was asked for.")
        shift.progress.backlog -= 1


def _give_up(shift: Shift, day: date, reason: str) -> None:
    progress = shift.progress
    others = [skip for skip in progress.skipped if skip.day != day]
    progress.skipped = [*others, Skip(day=day, reason=reason)][-SKIPS_SHOWN:]
    if is_on_offer(day, shift.now):
        progress.add_chore("second_look", day, shift.now + SECOND_LOOK_AFTER)
    shift.save()
    seal_without_listing(shift.store, day, "skipped", reason)
    log.warning("%s is left out of the index. %s", day, reason)

"""Brings in a day that settlement is waiting for: from /catchup, from RSS, or as a confirmed holiday."""

import logging
from datetime import date, timedelta

from peer_revenue.shared.arxiv.entry import Entry
from peer_revenue.shared.arxiv.listing import merge
from peer_revenue.shared.arxiv.schedule import feed_day, feeds_open, newest_due
from peer_revenue.shared.days import read_calendar, seal_without_listing
from peer_revenue.shared.following.chores import SECOND_LOOK_AFTER, take_in
from peer_revenue.shared.following.connection import Connection, Trouble
from peer_revenue.shared.following.drafts import discard_drafts, read_drafts
from peer_revenue.shared.following.feeds import fetch_feeds
from peer_revenue.shared.following.pages import fetch_pages
from peer_revenue.shared.following.progress import Setback
from peer_revenue.shared.following.shift import Shift

log = logging.getLogger(__name__)
# An older day has had its stragglers already.
RECENT = timedelta(days=5)
# An empty listing is asked for again as after this many failures: in 16 minutes, at arXiv's pace.
POLL_AS_FAILURES = 7


def bring_in(shift: Shift, arxiv: Connection, day: date) -> str | None:
    """Returns what came, in words, or None if the day is still missing."""
    try:
        entries, source = _fetch(shift, arxiv, day)
    except Trouble as trouble:
        _set_back(shift, day, trouble)
        return None
    _note_success(shift, day, listed=bool(entries), from_pages=source == "/catchup")
    if not entries:
        seal_without_listing(shift.store, day, "empty", "arXiv announced nothing.")
        return "arXiv announced nothing"
    take_in(shift, day, entries)
    discard_drafts(shift.store, day)
    new = sum(entry.type == "new" for entry in entries)
    return f"{new:,} new papers in {len(entries):,} entries, from {source}"


def _fetch(shift: Shift, arxiv: Connection, day: date) -> tuple[list[Entry], str]:
    last = shift.progress.days.get(day)
    was_empty = last is not None and last.cause == "empty"
    try:
        entries = fetch_pages(shift, arxiv, day, again=last is not None)
    except Trouble as trouble:
        if day != feed_day(shift.now):
            raise
        return _stand_in(shift, arxiv, day, trouble), "RSS"
    if entries:
        return entries, "/catchup"
    if day == feed_day(shift.now):
        try:
            return fetch_feeds(shift.store, arxiv, day), "RSS"
        except Trouble as trouble:
            raise Trouble(
                f"arXiv shows no papers, and RSS has not confirmed it: {trouble}", "empty"
            ) from trouble
    # RSS cannot speak for a past day. The answer stands unless it may be an early one, cached.
    sealed = [other for other, outcome in read_calendar(shift.store).awaited.items() if outcome]
    if day < feed_day(shift.now) and (not was_empty or day < max(sealed, default=day)):
        return [], "/catchup"
    raise Trouble("arXiv shows no papers so far; it is late, or this is a holiday", "empty")


def _stand_in(shift: Shift, arxiv: Connection, day: date, trouble: Trouble) -> list[Entry]:
    """The feeds, improved by whichever pages did come. Empty feeds never turn a failure into a holiday."""
    try:
        entries = fetch_feeds(shift.store, arxiv, day)
    except Trouble as second:
        both = str(trouble) if str(second) == str(trouble) else f"{trouble}, and {second}"
        raise Trouble(both, trouble.cause) from second
    if not entries:
        raise trouble
    return merge([*entries, *(entry for draft in read_drafts(shift.store, day).values() for entry in draft)])


def _note_success(shift: Shift, day: date, *, listed: bool, from_pages: bool) -> None:
    progress, now = shift.progress, shift.now
    progress.days.pop(day, None)
    if listed and day in (feed_day(now), newest_due(now)):
        behind = [setback for other, setback in progress.days.items() if other < day]
        for setback in filter(None, [*behind, progress.services.get("catchup")]):
            setback.overtaken += 1
    if feed_day(now) - day <= RECENT:
        progress.add_chore("second_look", day, now + SECOND_LOOK_AFTER)
    if listed and from_pages and day >= feed_day(now):
        progress.add_chore("cross_lists", day, feeds_open(day))
    # Before the seal: a worker that died after it would never come back to add these.
    shift.save()


def _set_back(shift: Shift, day: date, trouble: Trouble) -> None:
    last, now = shift.progress.days.get(day), shift.now
    failures = last.failures + 1 if last else 1
    steps = max(failures, POLL_AS_FAILURES) if trouble.cause == "empty" else failures
    retry_at = now + shift.settings.backoff("catchup", steps)
    if now < feeds_open(day):
        # In the evening readers are waiting, and at midnight there is RSS to try.
        retry_at = min(retry_at, now + shift.settings.backoff("catchup", POLL_AS_FAILURES), feeds_open(day))
    shift.progress.days[day] = Setback(
        cause=trouble.cause,
        reason=str(trouble),
        failures=failures,
        retry_at=retry_at,
        overtaken=last.overtaken if last else 0,
    )
    if not last or last.reason != str(trouble):
        log.warning("%s is not in yet: %s.", day, trouble)

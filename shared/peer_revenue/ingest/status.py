"""How ingest is doing, for /status, the terminal and the alarm. Light to import, and no I/O."""

from datetime import date, datetime, timedelta

from peer_revenue.arxiv.schedule import (
    announcement,
    feeds_open,
    newest_announced,
    newest_due,
    next_listing_day,
)
from peer_revenue.ingest.harvest_plan import Harvest
from peer_revenue.ingest.state import IngestState
from peer_revenue.model import Model
from peer_revenue.papers.calendar import Calendar


class Backlog(Model):
    """A catch-up of several listings, on a first run or after an outage."""

    done: int
    total: int
    # Until the market opens. Null while arXiv is failing, when there is no telling.
    seconds_left: int | None


class Delay(Model):
    """Why a listing that is due has not come, or is not complete."""

    day: date
    reason: str
    retry_at: datetime


class Backfill(Model):
    """A harvest of older papers that has not finished."""

    since: date
    # Every paper from this day on is held.
    back_to: date
    records: int
    percent: int
    # Null before the first page, while arXiv is failing, and while nothing is harvesting.
    seconds_left: int | None


def partial_days(calendar: Calendar, state: IngestState) -> list[date]:
    """The days that are readable, and may still gain papers."""
    return [day for day in calendar.missing if day in state.partial]


def read_backlog(calendar: Calendar, state: IngestState) -> Backlog | None:
    left = set(calendar.missing) - state.partial.keys()
    if state.backlog < 2 or not left:
        return None
    seconds = len(left) * state.seconds_a_listing
    if state.last_request:
        seconds = max(seconds, (feeds_open(calendar.missing[-1]) - state.last_request).total_seconds())
    is_moving = "catchup" not in state.services and left - state.days.keys()
    return Backlog(
        done=max(state.backlog - len(left), 0),
        total=state.backlog,
        seconds_left=round(seconds) if is_moving else None,
    )


def describe_backlog(history: Backlog) -> str:
    done = f"{history.done} of {history.total} listings are in"
    if history.seconds_left is None:
        return f"{done}."
    return f"{done}; the market opens in about {_roughly(history.seconds_left)}."


def read_backfill(state: IngestState, now: datetime) -> Backfill | None:
    harvest = state.harvest
    if not (harvest and harvest.since) or (done := harvest.share_done) == 1:
        return None
    is_moving = (
        "oai" not in state.services and harvest.moved_at and now - harvest.moved_at < timedelta(hours=1)
    )
    return Backfill(
        since=harvest.since,
        back_to=harvest.first,
        records=harvest.records,
        percent=int(100 * done),
        seconds_left=round(harvest.seconds * (1 - done) / done) if is_moving and done else None,
    )


def describe_backfill(harvest: Harvest, backfill: Backfill | None) -> str:
    reach = f"{harvest.records:,} records, back to {harvest.first:%B %Y}"
    if not backfill:
        return f"Older papers: done, with {reach}."
    left = "" if backfill.seconds_left is None else f"; about {_roughly(backfill.seconds_left)} left"
    return f"Older papers: {backfill.percent}%, {reach}{left}."


def _roughly(seconds: int) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{max(minutes, 1)} min"


def read_delay(calendar: Calendar, state: IngestState) -> Delay | None:
    service = state.services.get("catchup")
    for day in reversed(calendar.missing):
        if backoff := state.days.get(day) or service:
            retry_at = max(backoff.retry_at, (service or backoff).retry_at)
            return Delay(day=day, reason=backoff.reason, retry_at=retry_at)
    return None


def notice(calendar: Calendar, state: IngestState, now: datetime) -> str | None:
    """Why the newest papers or the market are not there yet, in a sentence or two for anyone."""
    sentences, partial = [], partial_days(calendar, state)
    delay, history = read_delay(calendar, state), read_backlog(calendar, state)
    if partial and not (delay and delay.day == partial[-1]):
        sentences.append(f"More papers may come for {partial[-1]}.")
        if now < feeds_open(partial[-1]) and not (delay or history):
            sentences.append(
                "arXiv adds them all evening, and the market opens at about 00:20 New York time."
            )
    if delay and delay.day in partial:
        sentences.append(
            f"More papers may come for {delay.day}, and the market waits for them: {delay.reason}."
        )
    elif delay:
        sentences.append(f"The listing of {delay.day} is not in yet: {delay.reason}.")
    if history:
        sentences.append(describe_backlog(history))
    if sentences:
        return " ".join(sentences)
    day = next(iter(_incomplete_days(calendar, newest_announced(now))), None)
    if day is None:
        return None
    if day > newest_due(now):
        return f"The listing of {day} is fetched from 21:00 New York time, an hour after its announcement."
    return f"The listing of {day} is {'being' if state.is_held(now) else 'waiting to be'} fetched from arXiv."


def late_hours(calendar: Calendar, state: IngestState, now: datetime) -> float:
    """How overdue the oldest missing listing is: from its announcement or, once it is readable, from 00:15.

    A first run's history and a likely holiday are left out.
    """
    first = state.first_run
    if not first or calendar.population != "arxiv":
        return 0
    for day in _incomplete_days(calendar, newest_due(now)):
        backoff = state.days.get(day)
        likely_holiday = backoff and backoff.cause == "empty" and day == newest_due(now)
        if day >= first.newest and not likely_holiday:
            due = feeds_open(day) if day in state.partial else announcement(day)
            return max(0, (now - max(due, first.began)).total_seconds() / 3600)
    return 0


def harvest_stuck_hours(state: IngestState, now: datetime) -> float:
    """How long one page of the catalogue has been asked for in vain. One that nobody asks for now is left out."""
    backoff, hours = state.services.get("oai"), [0.0]
    for sweep in state.harvest.sweeps.values() if state.harvest else ():
        if sweep.first_try and sweep.last_try:
            next_try = backoff.retry_at if backoff else sweep.last_try
            if now < max(sweep.last_try, next_try) + timedelta(hours=1):
                hours.append((now - sweep.first_try) / timedelta(hours=1))
    return max(hours)


def _incomplete_days(calendar: Calendar, newest: date) -> list[date]:
    """The missing days, and the first that no run has yet planned for."""
    last = max(calendar.awaited, default=calendar.passed)
    unplanned = next_listing_day(last) if last else newest
    return [day for day in (*calendar.missing, unplanned) if day <= newest]

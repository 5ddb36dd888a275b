"""What ingest remembers between runs, in one item, and the run that holds it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from pydantic import AliasChoices, Field

from peer_revenue.arxiv.schedule import newest_due
from peer_revenue.clock import SKEW, Clock, is_in_the_future, must_wait
from peer_revenue.ingest.harvest_plan import Harvest, today
from peer_revenue.ingest.settings import MAX_DELAY, IngestSettings, Service
from peer_revenue.model import Model
from peer_revenue.papers.calendar import CALENDAR, Calendar, Skip
from peer_revenue.store.base import Conflict, Item, Key, Store
from peer_revenue.store.record import Lookup, Record

INGEST_STATE = Key("meta", "following")
# Longer than any wait, request or write between two renewals.
LEASE = timedelta(minutes=5)
# No next try is ever set further off than this.
LONGEST_WAIT = timedelta(days=8)

Cause = Literal["failed", "throttled", "forbidden", "refused", "empty"]
FollowUpKind = Literal["cross_lists", "second_look", "lookup"]


class Task(NamedTuple):
    kind: Literal["listing"] | FollowUpKind
    day: date


class Backoff(Model):
    """Failures in a row, of one service or for one day."""

    cause: Cause
    reason: str
    failures: int
    retry_at: datetime
    # How many newer listings have come in meanwhile.
    overtaken: int = 0


class FollowUp(Model):
    """Work on a complete day, which nothing waits for."""

    kind: FollowUpKind
    day: date
    due: datetime
    tries: int = 0


class Robots(Model):
    """What robots.txt last said of /catchup."""

    read_at: datetime
    allows_catchup: bool = True
    crawl_delay: float = 0

    def is_current(self, now: datetime) -> bool:
        return timedelta() <= now - self.read_at < timedelta(hours=24)


class FirstRun(Model):
    began: datetime
    newest: date


class IngestState(Record):
    KEY = INGEST_STATE
    # The lease.
    worker: str | None = None
    held_until: datetime | None = None
    last_request: datetime | None = None
    robots: Robots | None = None
    services: dict[Service, Backoff] = {}
    days: dict[date, Backoff] = {}
    # Days that are readable but not complete, each with the time of its next look.
    partial: dict[date, datetime] = {}
    # Format 1 stores these as "chores".
    follow_ups: list[FollowUp] = Field([], validation_alias=AliasChoices("follow_ups", "chores"))
    # Only in format 1. The calendar has them now.
    skipped: list[Skip] = []
    first_run: FirstRun | None = None
    # How many days the present catch-up began with, and how long one has lately taken.
    backlog: int = 0
    seconds_a_listing: float = 0
    harvest: Harvest | None = None

    def is_held(self, now: datetime) -> bool:
        return must_wait(self.held_until, now, LEASE)

    def next_try(self, day: date) -> datetime | None:
        return self.days[day].retry_at if day in self.days else self.partial.get(day)

    def add_follow_up(self, kind: FollowUpKind, day: date, due: datetime) -> None:
        self.follow_ups = [
            follow_up for follow_up in self.follow_ups if (follow_up.kind, follow_up.day) != (kind, day)
        ]
        self.follow_ups.append(FollowUp(kind=kind, day=day, due=due))

    def put_clock_back(self, now: datetime) -> bool:
        """If the clock was ahead and has been corrected, moves every wait back with it. Returns whether any moved."""
        before, ahead = self.model_dump(), timedelta()
        if self.last_request and is_in_the_future(self.last_request, now):
            ahead, self.last_request = self.last_request - now, now

        def moved(until: datetime) -> datetime:
            return now if until - ahead > now + LONGEST_WAIT else until - ahead

        self.partial = {day: moved(look) for day, look in self.partial.items()}
        for backoff in (*self.services.values(), *self.days.values()):
            backoff.retry_at = moved(backoff.retry_at)
        for follow_up in self.follow_ups:
            follow_up.due = moved(follow_up.due)
        if self.first_run and is_in_the_future(self.first_run.began, now):
            self.first_run = FirstRun(began=now, newest=min(self.first_run.newest, newest_due(now)))
        if self.harvest and self.harvest.last > today(now + SKEW):
            # It began on a day that has yet to come.
            self.harvest = None
        elif self.harvest:
            if is_in_the_future(self.harvest.checked_at or now, now):
                self.harvest.checked_at = None
            for sweep in self.harvest.sweeps.values():
                if is_in_the_future(sweep.last_try or now, now):
                    sweep.first_try = sweep.last_try = None
        return self.model_dump() != before

    def end_waits(self, now: datetime, *, unblock: bool) -> None:
        """For an operator who says "now". A wait that arXiv asked for stands."""
        self.partial = dict.fromkeys(self.partial, now)
        for backoff in self.days.values():
            backoff.retry_at = now
        for backoff in self.services.values():
            if (
                backoff.cause in ("failed", "refused")
                or backoff.retry_at <= now
                or (unblock and backoff.cause == "forbidden")
            ):
                backoff.retry_at, backoff.failures = now, 0


def _decode(items: Mapping[Key, Item]) -> tuple[Calendar, IngestState]:
    return (
        Calendar.of(items[CALENDAR]) if CALENDAR in items else Calendar(),
        IngestState.of(items[INGEST_STATE]) if INGEST_STATE in items else IngestState(),
    )


CALENDAR_AND_STATE = Lookup((CALENDAR, INGEST_STATE), _decode)


def read_state(store: Store) -> tuple[Calendar, IngestState]:
    """Both in one call to the store."""
    return CALENDAR_AND_STATE.read(store)


class RunOver(Exception):
    """Time is up, or another worker has the lease. A later run carries on from what is stored."""


@dataclass(frozen=True)
class Worker:
    # A worker may take over a lease in its own name, so no two with one name may run at once.
    name: str
    clock: Clock
    sleep: Callable[[float], None]
    # How long it may go on starting requests.
    seconds_left: Callable[[], float]


@dataclass
class IngestRun:
    """One worker's turn at following arXiv. It holds the lease, so it alone writes the state."""

    store: Store
    settings: IngestSettings
    worker: Worker
    state: IngestState

    @property
    def now(self) -> datetime:
        return self.worker.clock()

    def pace(self, service: Service) -> timedelta:
        """The pause before a request. robots.txt may lengthen it, unless the operator has set it."""
        pace, robots = self.settings.pace(service), self.state.robots
        if service != "catchup" or not robots or self.settings.delay is not None:
            return pace
        return max(pace, timedelta(seconds=min(robots.crawl_delay, MAX_DELAY)))

    def save(self) -> None:
        """Writes the state, which takes or renews the lease."""
        self.state.worker, self.state.held_until = self.worker.name, self.now + LEASE
        self._write()

    def release(self) -> None:
        self.state.worker = self.state.held_until = None
        self._write()

    def wait(self, seconds: float) -> None:
        if max(seconds, 0) >= self.worker.seconds_left():
            raise RunOver
        if seconds > 0:
            self.worker.sleep(seconds)

    def _write(self) -> None:
        try:
            self.state.write(self.store)
        except Conflict as conflict:
            raise RunOver from conflict

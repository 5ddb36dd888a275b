"""All that one run leaves for the next, in one item."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Literal, NamedTuple

from peer_revenue.shared.days import CALENDAR, Calendar
from peer_revenue.shared.following.settings import Service
from peer_revenue.shared.model import Model
from peer_revenue.shared.store.base import Item, Key, Store
from peer_revenue.shared.store.record import Record

PROGRESS = Key("meta", "following")
STATE_KEYS = (CALENDAR, PROGRESS)

Cause = Literal["failed", "throttled", "forbidden", "refused", "empty"]
ChoreKind = Literal["cross_lists", "second_look", "lookup"]


class Task(NamedTuple):
    kind: Literal["listing"] | ChoreKind
    day: date


class Setback(Model):
    """An unbroken run of failures, of one service or for one day."""

    cause: Cause
    reason: str
    failures: int
    retry_at: datetime
    # How many newer listings have come in meanwhile.
    overtaken: int = 0


class Chore(Model):
    """Work on a sealed day, which nothing waits for."""

    kind: ChoreKind
    day: date
    due: datetime
    tries: int = 0


class Skip(Model):
    day: date
    reason: str


class FirstRun(Model):
    began: datetime
    newest: date


class Progress(Record):
    # The lease.
    worker: str | None = None
    held_until: datetime | None = None
    last_request: datetime | None = None
    services: dict[Service, Setback] = {}
    days: dict[date, Setback] = {}
    chores: list[Chore] = []
    # The latest days that were given up.
    skipped: list[Skip] = []
    first_run: FirstRun | None = None
    # How many days the present catch-up began with, and how long one has lately taken.
    backlog: int = 0
    seconds_a_listing: float = 0

    @property
    def key(self) -> Key:
        return PROGRESS

    def is_held(self, now: datetime) -> bool:
        return self.held_until is not None and now < self.held_until

    def add_chore(self, kind: ChoreKind, day: date, due: datetime) -> None:
        self.chores = [chore for chore in self.chores if (chore.kind, chore.day) != (kind, day)]
        self.chores.append(Chore(kind=kind, day=day, due=due))

    def end_waits(self, now: datetime, *, unblock: bool) -> None:
        """For an operator who says "now". A wait that arXiv asked for stands."""
        for setback in self.days.values():
            setback.retry_at = now
        for setback in self.services.values():
            if (
                setback.cause == "failed"
                or setback.retry_at <= now
                or (unblock and setback.cause == "forbidden")
            ):
                setback.retry_at, setback.failures = now, 0


def read_state(store: Store) -> tuple[Calendar, Progress]:
    """Both in one call to the store."""
    return state_of(store.get_many(STATE_KEYS))


def state_of(items: Mapping[Key, Item]) -> tuple[Calendar, Progress]:
    """From a batch get that included `STATE_KEYS`."""
    return (
        Calendar.of(items[CALENDAR]) if CALENDAR in items else Calendar(),
        Progress.of(items[PROGRESS]) if PROGRESS in items else Progress(),
    )

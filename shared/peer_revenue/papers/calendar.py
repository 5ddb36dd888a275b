"""Which days the store has, which it waits for, and how far settlement has come."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal, Self

from peer_revenue.errors import NotReady, Rejected
from peer_revenue.model import Model
from peer_revenue.store.base import FORMAT, STREAMED_PARTITION, Item, Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

Origin = Literal["arxiv", "import"]
Outcome = Literal["listed", "empty", "skipped"]
CALENDAR = Key("meta", "calendar")
SKIPS_KEPT = 10


class Skip(Model):
    """A day that was given up, and that the index leaves out."""

    day: date
    reason: str


class Calendar(Record):
    KEY = CALENDAR
    # Whose papers the index counts. Mixing two populations would move every index at once.
    population: Origin | None = None
    latest: date | None = None
    settled: date | None = None
    # The newest day that settlement has left behind, be it settled, empty or skipped.
    passed: date | None = None
    # The days that settlement has yet to pass. None until a day is complete, though it may be readable before.
    awaited: dict[date, Outcome | None] = {}
    # The latest days that were given up, oldest first.
    skipped: list[Skip] = []
    settling: date | None = None
    # The first announcement that the indexes do not include. None until every word has reopened.
    open_until: datetime | None = None
    # Sealed days whose papers are yet to be typeset.
    unpublished: list[date] = []
    # Rises whenever a word is added, so that counts made with fewer words can be told.
    vocabulary: int = 0
    restoring: bool = False
    # The format that the whole store has been upgraded to.
    format: int = FORMAT

    @classmethod
    def of(cls, item: Item) -> Self:
        calendar = super().of(item)
        if "format" not in calendar.model_fields_set:
            calendar.format = 1
        return calendar

    @property
    def is_writable(self) -> bool:
        return not self.restoring and self.format == FORMAT

    def require_writable(self) -> None:
        """Until the upgrade, nothing is stored in the new format, so a failed deployment can still roll back."""
        self.require_not_restoring()
        if not self.is_writable:
            raise NotReady(
                "upgrading",
                "Nothing can be changed until the store has been upgraded. Its operator does that with "
                "`peer-revenue upgrade`.",
            )

    def require_not_restoring(self) -> None:
        if self.restoring:
            raise Rejected("restoring", "A restore into this store has not finished. Run it again first.")

    def is_ahead(self, day: date) -> bool:
        """Whether settlement has yet to reach the day."""
        return day > (self.settling or self.passed or date.min)

    def counts(self, day: date, source: Origin) -> bool:
        return source == self.population and self.is_ahead(day)

    def follows_arxiv(self, *, offline: bool) -> bool:
        return not offline and self.population != "import"

    def market_is_open(self, now: datetime, *, offline: bool) -> bool:
        if offline:
            return not self.has_unsettled_papers and (self.open_until is not None or not self.settled)
        return self.open_until is not None and now < self.open_until

    @property
    def has_unsettled_papers(self) -> bool:
        """Whether papers can be read that the indexes will include, and do not yet."""
        return any(day <= (self.latest or date.min) for day in self.awaited)

    @property
    def missing(self) -> list[date]:
        return sorted(day for day, outcome in self.awaited.items() if outcome is None)

    def note_skipped(self, day: date, reason: str) -> None:
        skips = [*(skip for skip in self.skipped if skip.day != day), Skip(day=day, reason=reason)]
        self.skipped = sorted(skips, key=lambda skip: skip.day)[-SKIPS_KEPT:]

    def note_settling(self, day: date) -> None:
        """Closes the market. A day that was given up, but came before its turn, counts after all."""
        self.settling, self.open_until = day, None
        self.skipped = [skip for skip in self.skipped if skip.day != day]


class Seal(Record):
    """Written whenever a day gains papers or an outcome, which starts the pricer.

    It does not say that the day is complete: `Calendar.awaited` does.
    """

    KEY = Key(STREAMED_PARTITION, "{day}")

    day: date
    outcome: Outcome
    entries: int = 0
    reason: str | None = None


def read_calendar(store: Store) -> Calendar:
    return Calendar.get(store, CALENDAR) or Calendar()


def check_source(calendar: Calendar, source: Origin) -> None:
    calendar.require_writable()
    if source == "arxiv" and calendar.population == "import":
        raise Rejected(
            "population_mismatch",
            "This store's index counts imported listings, and following arXiv would move every price at once. "
            "Serve it with --offline, or follow arXiv in a new store with --data DIR.",
        )


@retried
def expect_days(store: Store, days: Iterable[date], source: Origin) -> Calendar:
    """Records the days that a source is about to supply, so that settlement waits for each in turn."""
    calendar = read_calendar(store)
    check_source(calendar, source)
    before = calendar.put()
    # A store that has tried arXiv and received nothing is still free to choose.
    if calendar.population is None or (source == "import" and calendar.latest is None):
        if calendar.population != source:
            calendar.awaited, calendar.passed, calendar.skipped = {}, None, []
        calendar.population = source
    promised = {day: None for day in days if calendar.counts(day, source)}
    calendar.awaited = dict(sorted({**promised, **calendar.awaited}.items()))
    if calendar.put() != before:
        store.write([calendar.put()])
    return calendar


@retried
def expect_no_day_after(store: Store, newest: date) -> Calendar:
    """Forgets the days that were promised while the clock was ahead. Each is promised again when it comes."""
    calendar = read_calendar(store)
    last = max([newest, *(day for day, outcome in calendar.awaited.items() if outcome)])
    if any(day > last for day in calendar.awaited):
        calendar.awaited = {day: outcome for day, outcome in calendar.awaited.items() if day <= last}
        calendar.write(store)
    return calendar


@retried
def seal_without_listing(
    store: Store, day: date, outcome: Literal["empty", "skipped"], reason: str, *, in_status: bool = True
) -> bool:
    """Lets settlement pass a day that it is waiting for. Returns False if it was not waiting for it."""
    calendar = read_calendar(store)
    calendar.require_writable()
    if day not in calendar.missing:
        return False
    calendar.awaited[day] = outcome
    if outcome == "skipped" and in_status:
        calendar.note_skipped(day, reason)
    seal = Seal.find(store, day) or Seal(day=day, outcome=outcome)
    seal.reason = reason
    store.write([calendar.put(), seal.put()])
    return True

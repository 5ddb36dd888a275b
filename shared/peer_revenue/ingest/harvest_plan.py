"""How much of arXiv's catalogue has been harvested, and what comes next. No I/O.

OAI-PMH selects records by the day of their last change. The harvest is one span of such days. Each night extends
it forwards, which brings the details that listings lack, and a backfill extends it backwards, a month at a time.
Every paper has changed since it was announced, so the span holds every paper of the months within it.
"""

from datetime import UTC, date, datetime, timedelta
from math import exp
from typing import Literal

from peer_revenue.arxiv.schedule import feed_day, feeds_open, newest_announced, previous_listing_day
from peer_revenue.model import Model

Direction = Literal["forwards", "backwards"]
FIRST_MONTH = date(1991, 8, 1)
# arXiv refuses to be asked from an earlier day. Records that have not changed since then bear this date.
EARLIEST_CHANGE = date(2005, 9, 16)
# If the catalogue did not yet have the night's listing.
LATE_NIGHT_AGAIN_AFTER = timedelta(hours=6)
# A curve through arXiv's 284,000 papers of 2025, which also comes near the 178,000 of 2020 and 70,000 of 2010.
PAPERS_A_YEAR, ON, GROWTH_A_YEAR = 284_000, date(2025, 7, 1), 0.093


class Sweep(Model):
    """One list of records, oldest change first, and how far it has been read."""

    start: date
    # None: up to now.
    end: date | None = None
    # The newest change read. Asking again from that day loses nothing.
    reached: date
    token: str | None = None
    token_at: datetime | None = None
    # The last page lay within one day, so only the token leads on.
    needs_token: bool = False
    # The first and the latest try at a page that is not stored yet.
    first_try: datetime | None = None
    last_try: datetime | None = None

    def usable_token(self, now: datetime) -> str | None:
        """A token counts records, and an announcement moves some. Past one, a little is read again instead."""
        is_shifted = self.token_at is not None and self.token_at < feeds_open(newest_announced(now))
        return None if is_shifted and not self.needs_token else self.token


class Harvest(Model):
    # Every record whose last change is from `first` to before `last` has been stored.
    first: date
    last: date
    # When `last` was brought up to date.
    checked_at: datetime | None = None
    sweeps: dict[Direction, Sweep] = {}
    # Of the backfill: where it began and is going, and what it has taken so far.
    origin: date
    since: date | None = None
    records: int = 0
    seconds: float = 0
    moved_at: datetime | None = None

    def is_behind(self, now: datetime) -> bool:
        """Whether a night has passed that the catalogue has not been asked about, or had not yet taken in."""
        if not self.checked_at or "forwards" in self.sweeps:
            return True
        day = newest_announced(now)
        day = day if now >= feeds_open(day) else previous_listing_day(day)
        is_late = self.last < day == feed_day(now) and now - self.checked_at >= LATE_NIGHT_AGAIN_AFTER
        return is_late or self.checked_at < feeds_open(day)

    def next_sweep(self, direction: Direction) -> Sweep:
        if direction == "forwards":
            return Sweep(start=self.last, reached=self.last)
        end = self.first - timedelta(days=1)
        start = end.replace(day=1) if end.replace(day=1) > EARLIEST_CHANGE else FIRST_MONTH
        return Sweep(start=start, end=end, reached=start)

    @property
    def whole_months(self) -> list[date]:
        """A month's last papers are stamped on the first day of the next, in UTC."""
        years = range(self.first.year, self.last.year + 1)
        months = [date(year, month, 1) for year in years for month in range(1, 13)]
        last_open = (self.last - timedelta(days=1)).replace(day=1)
        return [month for month in months if self.first <= month < last_open]

    @property
    def share_done(self) -> float:
        """Of the backfill, by the papers that arXiv is likely to have had."""
        if not self.since or self.first <= self.since:
            return 1
        sweep = self.sweeps.get("backwards")
        done = papers_between(self.first, self.origin)
        done += papers_between(max(sweep.start, self.since), sweep.reached) if sweep else 0
        return min(done / papers_between(self.since, self.origin), 0.99)


def today(now: datetime) -> date:
    """As the catalogue dates its changes."""
    return now.astimezone(UTC).date()


def papers_between(first: date, last: date) -> float:
    """Roughly how many arXiv announced. Only for estimates: OAI-PMH gives no total."""
    return max(0, _papers_before(last) - _papers_before(first))


def _papers_before(day: date) -> float:
    return PAPERS_A_YEAR / GROWTH_A_YEAR * exp(GROWTH_A_YEAR * (day - ON).days / 365.25)

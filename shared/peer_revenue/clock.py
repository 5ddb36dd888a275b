"""Time is passed in as a function, so that a retry reads it afresh and a test can set it."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

Clock = Callable[[], datetime]
# Two machines' clocks differ by less than this, as do the start and the end of a request.
SKEW = timedelta(minutes=2)


def system_clock() -> datetime:
    return datetime.now(UTC)


def is_in_the_future(stamp: datetime, now: datetime) -> bool:
    """Whether a stored moment has yet to come, and so was read from a clock that has since been put back."""
    return stamp > now + SKEW


def must_wait(until: datetime | None, now: datetime, longest: timedelta) -> bool:
    """For any stored wait or life. One that outlasts the longest possible was set by a wrong clock, and is over."""
    return until is not None and now < until and not is_in_the_future(until - longest, now)

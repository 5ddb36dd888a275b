"""When arXiv announces. A listing is dated Monday to Friday and appears at 20:00 New York time the day before."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from peer_revenue.shared.errors import Invalid

NEW_YORK = ZoneInfo("America/New_York")
ONE_DAY = timedelta(days=1)


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise Invalid("invalid_day", f"day: {text[:40]!r} is not a date written as YYYY-MM-DD") from None


def is_listing_day(day: date) -> bool:
    return day.weekday() < 5


def next_listing_day(day: date) -> date:
    day += ONE_DAY
    return day if is_listing_day(day) else next_listing_day(day)


def previous_listing_day(day: date) -> date:
    day -= ONE_DAY
    return day if is_listing_day(day) else previous_listing_day(day)


def announcement(day: date) -> datetime:
    """The instant at which the listing dated `day` can first be read on arXiv."""
    return datetime.combine(day - ONE_DAY, time(20), NEW_YORK).astimezone(UTC)


def newest_announced(now: datetime) -> date:
    """The date of the last listing that was due by `now`, holiday or not."""
    day = previous_listing_day(now.astimezone(NEW_YORK).date() + 2 * ONE_DAY)
    return day if announcement(day) <= now else previous_listing_day(day)

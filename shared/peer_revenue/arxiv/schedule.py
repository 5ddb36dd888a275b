"""When arXiv announces and when to look, and how people write those days.

A listing is dated Monday to Friday and appears at 20:00 New York time the day before.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from peer_revenue.errors import Invalid

NEW_YORK = ZoneInfo("America/New_York")
ONE_DAY = timedelta(days=1)
READY_AFTER = timedelta(hours=1)
# arXiv's CDN may keep a /catchup page for a week, with however little of the listing it held. So each look has an
# address of its own. That follows from the time alone, so whoever asked for it first did so after the look began.
NIGHT_LOOKS_EVERY = timedelta(minutes=30)
LATER_LOOKS_EVERY = timedelta(hours=6)
# A week, and a day more for a listing that came late.
CACHED_FOR = timedelta(days=8)
# Only midnight is dropped: arXiv shows a listing on the evening before its date, so a later hour could mean either.
_MIDNIGHT = re.compile(r"[T ]00:00(?::00(?:\.0+)?)? ?(?:Z|GMT|UTC|E[SD]T|[+-]\d\d:?\d\d)?$")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.IGNORECASE)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\bsep)t\b", re.IGNORECASE)
_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise Invalid(
            "invalid_day", f"“{text[:40]}” is not a date written as YYYY-MM-DD.", field="day"
        ) from None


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


def newest_due(now: datetime) -> date:
    """The newest listing worth asking for. arXiv shows little or none of one in its first hour."""
    return newest_announced(now - READY_AFTER)


def feed_day(now: datetime) -> date:
    """The only listing that RSS can show. It turns over at midnight in New York."""
    return now.astimezone(NEW_YORK).date()


def feeds_open(day: date) -> datetime:
    """When RSS and the API should have the listing, with a margin for their caches."""
    return datetime.combine(day, time(0, 15), NEW_YORK).astimezone(UTC)


def feeds_have(day: date, now: datetime) -> bool:
    return day == feed_day(now) and now >= feeds_open(day)


def pages_final(day: date) -> datetime:
    """From when /catchup is trusted to show the whole listing. arXiv usually finishes at about 22:30."""
    return datetime.combine(day, time(6), NEW_YORK).astimezone(UTC)


def look_number(day: date, now: datetime) -> int:
    """1 at 21:00, rising from there. 0 once no early page can still be cached."""
    first, morning = announcement(day) + READY_AFTER, pages_final(day)
    if now >= morning + CACHED_FOR:
        return 0
    at_night = (min(now, morning) - first) // NIGHT_LOOKS_EVERY
    return 1 + at_night + max(now - morning, timedelta()) // LATER_LOOKS_EVERY


def next_look(day: date, now: datetime) -> datetime:
    """The next half hour, except that midnight's look waits for the feeds."""
    following = now + NIGHT_LOOKS_EVERY - (now - announcement(day)) % NIGHT_LOOKS_EVERY
    return feeds_open(day) if now < feeds_open(day) < following + NIGHT_LOOKS_EVERY else following


def page_address(subject: str, day: date, page: int, look: int) -> str:
    """Below /catchup. arXiv refuses any other parameter, but reads `page=001` as page 1."""
    return f"/{subject}/{day}?abs=True&page={'0' * look}{page}"


def read_day(text: str) -> date:
    """The one day that the text can mean, as in `2025/10/31`, `31 Oct 2025` or `10/31/2025`."""
    bare = _MIDNIGHT.sub("", text.strip())
    with suppress(ValueError):
        return date.fromisoformat(bare)
    words = " ".join(re.split(r"[\s,./-]+", _ORDINAL.sub("", _WEEKDAY.sub("", bare[:60]))))
    days = set()
    for form in _FORMS:
        with suppress(ValueError):
            days.add(datetime.strptime(words, form).replace(tzinfo=UTC).date())
    if not days:
        raise ValueError(f"“{text[:40]}” is not a date, such as 2025-10-31")
    if len(days) > 1:
        raise ValueError(f"“{text[:40]}” could be {min(days)} or {max(days)}: write it as YYYY-MM-DD")
    day = days.pop()
    if _WEEKDAY.match(bare) and bare[:3].title() != f"{day:%a}":
        raise ValueError(f"“{text[:40]}” names the wrong weekday: {day} is a {day:%A}")
    return day

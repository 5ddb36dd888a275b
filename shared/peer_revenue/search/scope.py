"""A search's category and dates, as people type them, and the periods that a curve counts by."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Literal

from peer_revenue.errors import Invalid
from peer_revenue.papers.lists import find_category
from peer_revenue.search.habits import days_of
from peer_revenue.search.query import Scope
from peer_revenue.store.base import Store

# A week starts on Monday.
Period = Literal["day", "week", "month", "year"]


def read_scope(store: Store, category: str | None, since: str | None, until: str | None) -> Scope:
    """A date is a day, a month or a year, and both ends count. What is blank sets no limit."""
    first, last = _span(since, "from")[0], _span(until, "to")[1]
    if first and last and first > last:
        raise Invalid("invalid_range", f"The dates run backwards, from {first} to {last}.", field="to")
    category = find_category(store, category) if category and category.strip() else None
    return Scope(category, first, last, whole_month=bool(first))


def _span(text: str | None, field: str) -> tuple[date | None, date | None]:
    if not (text := (text or "").strip()):
        return None, None
    if days := days_of(text):
        return days
    raise Invalid(
        "invalid_day", f"“{text[:40]}” is not a date like 2025-10-31, 2025-10 or 2025.", field=field
    )


def start_of(day: date, by: Period) -> date:
    if by == "week":
        return day - timedelta(days=day.weekday())
    return day if by == "day" else day.replace(month=day.month if by == "month" else 1, day=1)


def last_day(start: date, by: Period) -> date:
    """The last on which there can be a listing: a week ends on Friday."""
    if by in ("day", "week"):
        return start + timedelta(days=4 if by == "week" else 0)
    month = start.month if by == "month" else 12
    return date(start.year, month, monthrange(start.year, month)[1])

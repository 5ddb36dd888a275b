"""The days, weeks, months and years of a curve, in words."""

from datetime import date, timedelta

# In days, between neighbouring periods. Listings skip weekends and holidays.
LONGEST_STEP = {"day": 6, "week": 7, "month": 31, "year": 366}
# As many dates as fit along a phone's screen.
MOST_DATES = 5


def period_name(first_day: date, by: str) -> str:
    if by == "year":
        return str(first_day.year)
    if by == "month":
        return f"{first_day:%B %Y}"
    return f"{'Week of ' * (by == 'week')}{first_day.day} {first_day:%b %Y}"


def axis_dates(first: date, last: date, by: str) -> list[tuple[date, str]]:
    """Round dates from `first` to `last`, with their labels."""
    if by in ("day", "week") and (last - first).days < 70:
        step = 7 if by == "week" or (last - first).days > MOST_DATES else 1
        step *= (last - first).days // (step * MOST_DATES) + 1
        days = [first + timedelta(n) for n in range(0, (last - first).days + 1, step)]
        return [(day, f"{day.day} {day:%b}") for day in days]
    months = range(12 * first.year + first.month - (first.day == 1), 12 * last.year + last.month)
    steps = [step for step in (1, 2, 3, 6, 12, 24, 60, 120, 1200) if by != "year" or step >= 12]
    step = next(step for step in steps if sum(month % step == 0 for month in months) <= MOST_DATES)
    days = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    if step >= 12:
        return [(day, str(day.year)) for day in days]
    return [(day, f"{day:%b %Y}" if day.month == 1 or day == days[0] else f"{day:%b}") for day in days]

"""How the templates write days, figures and names."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal

from peer_revenue.shared.arxiv.taxonomy import ARCHIVES, categories
from peer_revenue.shared.errors import Refusal

Number = Decimal | float
NAMED_AUTHORS = 3
# Where the API's own words would mean nothing to a reader.
_REWORDED = {
    "not_found": "The site has no page or file at this address.",
    "invalid_cursor": "This link to a place in a list is damaged. Perhaps it was cut short.",
    "unavailable": "The site could not reach its data. Reload in a moment.",
}


def weekday(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def full_date(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def figure(value: Number | None, places: int = 2) -> str:
    return "–" if value is None else f"{value:,.{places}f}".replace("-", "−")


def rate(per_thousand: float) -> str:
    return figure(per_thousand, 1 if per_thousand < 10 else 0)


def signed(value: Number, places: int = 2) -> str:
    shown = round(float(value), places)
    return ("+" if shown > 0 else "") + figure(shown or 0, places)


def percent(change: Number | None) -> str:
    return "–" if change is None else f"{signed(100 * float(change), 1)}%"


def direction(change: Number | None) -> str:
    """The class that colours a change. One that is written as 0.0% has none."""
    shown = round(100 * float(change or 0), 1)
    return "up" if shown > 0 else "down" if shown < 0 else "flat"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def byline(names: Sequence[str]) -> str:
    if len(names) > NAMED_AUTHORS:
        return f"{', '.join(names[:NAMED_AUTHORS])} et al. (+{len(names) - NAMED_AUTHORS:,} more)"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def category_name(category: str) -> str:
    known = categories().get(category)
    return known.short_name if known else ARCHIVES.get(category, category)


def menu_name(category: str) -> str:
    return f"All of {ARCHIVES[category]}" if category in ARCHIVES else category_name(category)


def for_readers(refusal: Refusal) -> str:
    """A refusal as a sentence, without the name of the parameter that the API puts first."""
    text = _REWORDED.get(refusal.code) or re.sub(r"^\w+: ", "", str(refusal))
    text = re.sub(r"(?<!\w)'(.*)'(?!\w)", r"“\1”", text.replace("has none called", "has no category called"))
    return re.sub(r"^[a-z]+\b", lambda word: word[0].capitalize(), text).removesuffix(".") + "."


FILTERS: list[Callable[..., str]] = [
    byline,
    category_name,
    counted,
    direction,
    figure,
    for_readers,
    full_date,
    menu_name,
    percent,
    rate,
    signed,
    weekday,
]

"""How the templates write days, figures and names."""

import math
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from peer_revenue.arxiv.taxonomy import ARCHIVES, categories
from peer_revenue.market.money import shown_return

Number = Decimal | float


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
    if change == math.inf:
        return "from 0"
    return "–" if change is None else f"{signed(100 * float(change), 1)}%"


def direction(change: Number | None) -> str:
    """The class that colours a change. One that is written as 0.0% has none."""
    shown = round(100 * float(change or 0), 1)
    return "up" if shown > 0 else "down" if shown < 0 else "flat"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def category_name(category: str) -> str:
    known = categories().get(category)
    return known.short_name if known else ARCHIVES.get(category, category)


def menu_name(category: str) -> str:
    return f"All of {ARCHIVES[category]}" if category in ARCHIVES else category_name(category)


FILTERS: list[Callable[..., object]] = [
    category_name,
    counted,
    direction,
    figure,
    full_date,
    menu_name,
    percent,
    rate,
    shown_return,
    signed,
    weekday,
]

"""How the templates write days, figures, categories and authors."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from peer_revenue.arxiv.authors import ET_AL, byline
from peer_revenue.arxiv.taxonomy import (
    ARCHIVES,
    GROUPS,
    archive_of,
    archives_of,
    canonical_category,
    categories,
)
from peer_revenue.market.money import shown_return
from peer_revenue.papers.paper import NAMED_AUTHORS, Paper

Number = Decimal | float
_MARK = re.compile(r'<mark data-ticker="([^"]*)"[^>]*>(.*?)</mark>', re.DOTALL)
# By position, how each author that a search found matches it: "exact" or "initials".
Matched = Mapping[int, str]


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


def group_of(category: str) -> str:
    """Every archive that is not itself a group is part of physics."""
    return archive if (archive := archive_of(category)) in GROUPS else "physics"


@cache
def menu() -> dict[str, list[str]]:
    """For each group, its whole archives and then its categories, by name. One with two names is in two groups."""
    names = [*ARCHIVES, *sorted(categories(), key=category_name)]
    return {group: [name for name in names if group in map(group_of, archives_of(name))] for group in GROUPS}


def shown_abstract(paper: Paper) -> str:
    """With its gist wrapped, and each word marked once. The stored HTML, and the API, mark every use."""
    marked: set[str] = set()

    def keep_first(mark: re.Match[str]) -> str:
        if mark[1] in marked:
            return mark[2]
        marked.add(mark[1])
        return mark[0]

    html, gist = paper.abstract_html, paper.gist_span
    if gist.stop:
        html = f'{html[: gist.start]}<span class="gist">{html[gist]}</span>{html[gist.stop :]}'
    return _MARK.sub(keep_first, html)


def author_path(name: str) -> str:
    return "/authors/" + quote(name.replace(" ", "_"), safe=",")


def author_term(name: str, exactly: bool = False) -> str:
    """The search for it."""
    return f'au:{"=" * exactly}"' + re.sub('["“”]', "", name) + '"'


def short_byline(paper: Paper, matched: Matched) -> Markup:
    """The first three authors, and up to three more that a search found."""
    names = paper.names
    found = sorted(matched, key=lambda position: (matched[position] != "exact", position))
    later = sorted([position for position in found if position >= NAMED_AUTHORS][:NAMED_AUTHORS])
    shown = [*range(min(NAMED_AUTHORS, len(names))), *later]
    links = [
        "… " * (position > 0 and position - 1 not in shown) + _link(names[position], matched.get(position))
        for position in shown
    ]
    return Markup(byline(links, len(names) - len(shown), cut=paper.authors_cut))


def long_byline(paper: Paper, matched: Matched, most: int | None = None) -> Markup:
    names = enumerate(paper.names[:most])
    links = [_link(name, matched.get(position)) for position, name in names]
    return Markup(", ".join(links) + f" {ET_AL}" * paper.has_more_authors(len(links)))


@lru_cache(maxsize=16_384)
def _link(name: str, match: str | None) -> str:
    text = f'<mark class="match">{escape(name)}</mark>' if match else escape(name)
    caution = " <small>(by initials)</small>" if match == "initials" else ""
    return f'<a href="{author_path(name)}">{text}</a>{caution}'


FILTERS: list[Callable[..., object]] = [
    author_path,
    author_term,
    canonical_category,
    category_name,
    counted,
    direction,
    figure,
    full_date,
    long_byline,
    menu_name,
    percent,
    rate,
    short_byline,
    shown_abstract,
    shown_return,
    signed,
    weekday,
]

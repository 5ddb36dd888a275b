"""A paper's authors, as links on a page."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from peer_revenue.arxiv.authors import ET_AL, byline
from peer_revenue.papers.paper import NAMED_AUTHORS, Paper

# By position, how each author that a search found matches it: "exact" or "initials".
Matched = Mapping[int, str]


def author_path(name: str) -> str:
    return "/authors/" + quote(name.replace(" ", "_"), safe=",")


def author_term(name: str) -> str:
    """The search for it."""
    return 'au:"' + re.sub('["“”]', "", name) + '"'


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

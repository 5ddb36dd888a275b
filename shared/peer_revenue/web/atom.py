"""Writes Atom feeds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from aws_lambda_powertools.event_handler import Response
from markupsafe import Markup

from peer_revenue.arxiv.schedule import announcement
from peer_revenue.papers.feed import FeedRow
from peer_revenue.runtime import current
from peer_revenue.web.delivery import CACHE_BRIEFLY
from peer_revenue.web.feed_maths import feed_html
from peer_revenue.web.rendering import Page, templates
from peer_revenue.web.request import site_origin

FEWEST_ENTRIES = 50
# More than any day has had. A Lambda returns 6 MB at most, and JSON's escapes count towards that.
MOST_ENTRIES, MOST_BYTES = 3000, 4_500_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class LeftOut(NamedTuple):
    """The part of a day for which a feed has no room, and the page that shows it."""

    day: date
    papers: int
    path: str


def feed(template: str, days: Iterable[date], address: str, **context: Any) -> Page:
    """`address` is the feed's own. The context needs a `title`, and the `path` of the page that it follows."""
    newest = max(days, default=None)
    xml = templates.get_template(template).render(
        context,
        origin=site_origin(),
        address=site_origin() + address,
        updated=announcement(newest) if newest else datetime.fromtimestamp(0, UTC),
        announcement=announcement,
        demo=current().demo,
    )
    return Response(200, "application/atom+xml; charset=utf-8", xml_safe(xml), dict(CACHE_BRIEFLY))


def xml_safe(text: str) -> str:
    """Without the control characters that XML cannot hold, even escaped."""
    return _NOT_XML.sub("", text)


def entries_that_fit(
    rows: Sequence[FeedRow], notes: Mapping[str, str] = {}
) -> tuple[list[Markup], Sequence[FeedRow]]:
    """The entries, and the rows for which there is no room. `notes` go before the abstracts, by id."""
    template = templates.get_template("parts/entry.xml")
    shared = {
        "origin": site_origin(),
        "announcement": announcement,
        "demo": current().demo,
        "html": feed_html,
    }
    # A late cross-list shows a paper on a second day, and a feed may hold an entry only once.
    entries: dict[str, Markup] = {}
    room = MOST_BYTES
    for position, (paper, day, _) in enumerate(rows):
        if paper.id not in entries:
            entry = template.render(shared, paper=paper, day=day, note=notes.get(paper.id))
            # JSON writes a character outside ASCII as six bytes, and a quotation mark as two.
            room -= len(entry.encode("ascii", "backslashreplace")) + entry.count('"')
            if room < 0 and entries:
                return list(entries.values()), rows[position:]
            entries[paper.id] = Markup(entry)
    return list(entries.values()), []

"""What other programs read: Atom feeds and BibTeX."""

import re
from datetime import UTC, date, datetime
from typing import Any

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.client import site_origin
from peer_revenue.functions.pages.formats import category_name
from peer_revenue.functions.pages.rendering import Page, link, parameter, templates
from peer_revenue.functions.pages.scope import Scope, parse_ids, read_scope
from peer_revenue.functions.runtime import current
from peer_revenue.functions.web import CACHE_BRIEFLY
from peer_revenue.shared.arxiv.schedule import announcement
from peer_revenue.shared.discovery.new_listings import read_new_listings
from peer_revenue.shared.errors import Invalid, NotFound
from peer_revenue.shared.exchange.stocks import find_stock
from peer_revenue.shared.papers.feed import find_category, read_page
from peer_revenue.shared.papers.paper import read_papers

router = Router()
# A feed holds all of the newest day, so that a daily poll misses nothing, within what a Lambda can return.
FEWEST_ENTRIES, MOST_ENTRIES = 50, 600
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@router.get("/feed.atom")
def front_feed() -> Page:
    scope = read_scope(current().store, parameter("watch"))
    if scope.unknown and not scope.names:
        raise NotFound("unknown_watch", f"watch: {scope.unknown[0]!r} is neither a category nor a word.")
    watch = ",".join(scope.names)
    return _papers_feed(scope, ", ".join(scope.names) or "All papers", link("/papers", watch=watch), watch)


@router.get("/papers/<name>/feed.atom")
def category_feed(name: str) -> Page:
    category = find_category(current().store, name)
    return _papers_feed(Scope([category]), f"{category_name(category)} ({category})", f"/papers/{category}")


@router.get("/words/<ticker>/feed.atom")
def word_feed(ticker: str) -> Page:
    stock = find_stock(current().store, ticker)
    return _papers_feed(
        Scope(stocks=[stock]), f"{stock.word.name} (${stock.ticker})", f"/words/{stock.ticker}"
    )


@router.get("/new-listings/feed.atom")
def new_listings_feed() -> Page:
    listings, _ = read_new_listings(current().store, FEWEST_ENTRIES)
    days = [listing.day for listing in listings]
    return _feed("new-listings.xml", days, title="New listings", path="/new-listings", listings=listings)


def _papers_feed(scope: Scope, title: str, path: str, watch: str = "") -> Page:
    store = current().store
    found = read_page(store, scope.lists, limit=FEWEST_ENTRIES)
    if (newest := next(iter(found.day_counts.values()), 0)) > FEWEST_ENTRIES:
        found = read_page(store, scope.lists, limit=min(newest, MOST_ENTRIES))
    # A late cross-list shows a paper on a second day, and a feed may hold an entry only once.
    rows = {row.paper.id: row for row in reversed(found.papers)}
    entries = [row for row in found.papers if rows[row.paper.id] is row]
    return _feed("papers.xml", list(found.day_counts), watch, title=title, path=path, entries=entries)


def _feed(template: str, days: list[date], watch: str = "", **context: Any) -> Page:
    origin = site_origin(router.current_event)
    xml = templates.get_template(template).render(
        context,
        origin=origin,
        address=origin + link(router.current_event.path, watch=watch),
        updated=announcement(max(days)) if days else datetime.fromtimestamp(0, UTC),
        announcement=announcement,
        demo=current().demo,
    )
    return Response(200, "application/atom+xml; charset=utf-8", _NOT_XML.sub("", xml), dict(CACHE_BRIEFLY))


@router.get("/bibtex")
def bibtex() -> Page:
    # Its table of symbols would add to the cold start of every page.
    from peer_revenue.functions.pages.bibtex import bibtex_entry

    if not (ids := parse_ids(parameter("ids"))):
        raise Invalid("invalid_id", "ids: name at least one paper, as in /bibtex?ids=2507.06261.")
    if not (papers := read_papers(current().store, ids)):
        raise NotFound("unknown_paper", f"No listing kept here has {', '.join(ids)}.")
    entries = [bibtex_entry(papers[one]) for one in ids if one in papers]
    if absent := [one for one in ids if one not in papers]:
        entries.insert(0, f"% Left out, as no listing kept here has them: {', '.join(absent)}\n")
    name = ids[0].replace("/", "-") if len(ids) == 1 else "reading-list"
    headers = CACHE_BRIEFLY | {"Content-Disposition": f'inline; filename="{name}.bib"'}
    return Response(200, "text/plain; charset=utf-8", "\n".join(entries), headers)

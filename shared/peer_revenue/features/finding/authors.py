"""An author's page. arXiv has names and no identities, so it is really a name's page."""

from peer_revenue.errors import Invalid
from peer_revenue.features.finding.pages import RESULTS_A_PAGE
from peer_revenue.features.finding.search_rows import search_rows
from peer_revenue.features.finding.years_held import years_held
from peer_revenue.runtime import current
from peer_revenue.search.authors import match_author
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import Scope, author_query
from peer_revenue.web.paper_list import has_maths
from peer_revenue.web.rendering import Page, page
from peer_revenue.web.request import parameter

CO_AUTHORS = 12
LONGEST_NAME = 200


def author_page(name: str) -> Page:
    name = " ".join(name.replace("_", " ").split())
    if len(name) > LONGEST_NAME or not any(map(str.isalpha, name)):
        raise Invalid(
            "invalid_name", f"An author’s name has 1 to {LONGEST_NAME} letters.", limit=LONGEST_NAME
        )
    index = current_index()
    queries = {match: author_query(name, only=match) for match in ("exact", "initials")}
    totals = {match: index.count(query) for match, query in queries.items()}
    by_initials = totals["initials"] and (parameter("match") == "initials" or not totals["exact"])
    match = "initials" if by_initials else "exact"
    hits = index.search(queries[match], Scope(), "date", RESULTS_A_PAGE, parameter("cursor") or None)
    # The name's own spellings head the list of its papers' authors.
    counts = index.counts(queries[match], authors=3 * CO_AUTHORS)
    rows = search_rows(current().store, hits.ids, author_query(name))
    return page(
        "author.html",
        status=200 if hits.total or index.looked_back_to else 404,
        name=name,
        match=match,
        totals=totals,
        hits=hits,
        rows=rows,
        has_maths=has_maths(row.paper for row in rows),
        categories=counts.categories,
        co_authors=[(other, n) for other, n in counts.authors if not match_author(name, other)][:CO_AUTHORS],
        years="" if hits.total else years_held(index.totals()),
    )

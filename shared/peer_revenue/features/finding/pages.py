"""The page of a search: its papers, its curve, and the ways to narrow it."""

from dataclasses import dataclass, replace

from peer_revenue.errors import Refusal
from peer_revenue.features.finding.destinations import exact_path, id_within, read_directory
from peer_revenue.features.finding.phrases import as_one_term, as_phrase
from peer_revenue.features.finding.search_form import SearchForm, recent_ranges
from peer_revenue.features.finding.search_rows import search_rows
from peer_revenue.features.finding.years_held import years_held
from peer_revenue.ingest.state import read_state
from peer_revenue.market.typed import proposable
from peer_revenue.runtime import current
from peer_revenue.search.curves import curve
from peer_revenue.search.index import Hits, SearchIndex
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import Scope, parse_query
from peer_revenue.search.spelling import near_spelling
from peer_revenue.web.curve_drawing import Drawing, Series, draw
from peer_revenue.web.errors import explain
from peer_revenue.web.paper_list import PaperRow, has_maths
from peer_revenue.web.rendering import Page, page, redirect
from peer_revenue.web.request import parameter

RESULTS_A_PAGE = 25
IN_THE_MARGIN = 8


@dataclass(frozen=True)
class Results:
    hits: Hits
    rows: list[PaperRow]
    drawing: Drawing | None
    categories: list[tuple[str, int]]
    authors: list[tuple[str, int]]
    # With no hits: a spelling that has some, and how many there are without the category and dates.
    spelling: str | None = None
    elsewhere: int = 0
    years: str = ""


def search_page() -> Page:
    store = current().store
    state = read_state(store)
    directory = read_directory(store, state[0])
    form, results, refusal, status = SearchForm.as_typed(), None, None, 200
    if path := exact_path(form.text, directory):
        return redirect(path)
    try:
        form = SearchForm.read(store)
        if form.text or form.is_narrowed:
            results = _search(current_index(form.since, form.until), form)
    except Refusal as error:
        # Shown under the box, so that what was typed can be corrected.
        status, refusal = explain(error)
    paper_id = id_within(form.text)
    if paper_id and not (results and results.hits.total):
        return redirect(f"/abs/{paper_id}")
    return page(
        "search.html",
        state,
        status,
        form=form,
        results=results,
        refusal=refusal,
        paper_id=paper_id,
        places=directory.named(form.text),
        phrase=as_phrase(form.text),
        term=as_one_term(form.text),
        proposable=proposable(form.text),
        ranges=recent_ranges(state[0].latest),
        has_maths=bool(results and has_maths(row.paper for row in results.rows)),
    )


def _search(index: SearchIndex, form: SearchForm) -> Results:
    store, query, scope = current().store, parse_query(form.text), form.scope
    hits = index.search(query, scope, form.sort, RESULTS_A_PAGE, parameter("cursor") or None)
    if not hits.total:
        elsewhere = index.count(query, Scope()) if form.is_narrowed else 0
        spelling = None if elsewhere else near_spelling(index, form.text, scope)
        return Results(hits, [], None, [], [], spelling, elsewhere, years_held(index.totals()))
    counts = index.counts(query, scope, authors=IN_THE_MARGIN)
    trend = curve(store, index, query, scope, None, counts)
    # Each category's count is what choosing it in place of this one would find.
    by_category = (
        index.counts(query, replace(form, category=None).scope, authors=0) if form.category else counts
    )
    return Results(
        hits,
        search_rows(store, hits.ids, query, form.category),
        draw([Series(form.text, trend.points)], trend.by),
        by_category.categories,
        [(name, papers) for name, papers in counts.authors if papers > 1],
    )

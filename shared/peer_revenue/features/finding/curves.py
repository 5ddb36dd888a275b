"""Phrases compared over time: the page, its data, and a figure to take elsewhere."""

import csv
import io
import textwrap

from aws_lambda_powertools.event_handler import Response

from peer_revenue.errors import NotFound, NotReady, Refusal
from peer_revenue.features.finding.curve_comparison import compare
from peer_revenue.features.finding.phrases import MOST_COMPARED, as_phrase
from peer_revenue.features.finding.search_form import PERIODS, SearchForm
from peer_revenue.runtime import LOOKED_BACK_TO, current
from peer_revenue.web.atom import xml_safe
from peer_revenue.web.curve_drawing import chance, draw, share
from peer_revenue.web.delivery import CACHE_BRIEFLY
from peer_revenue.web.errors import explain
from peer_revenue.web.rendering import Page, page, templates
from peer_revenue.web.request import site_origin

# The plot in the SVG file, in pixels, and how many characters fit on a line across it.
WIDTH, HEIGHT, CHARACTERS = 640, 260, 104


def curve_page() -> Page:
    form, comparison, refusal, status = SearchForm.as_typed(), None, None, 200
    try:
        form = SearchForm.read(current().store)
        comparison = compare(form) if form.text.strip(", ") else None
    except Refusal as error:
        status, refusal = explain(error)
    terms = [one.text for one in comparison.terms] if comparison else []
    phrases = [as_phrase(term) or term for term in terms]
    return page(
        "curve.html",
        status=status,
        form=form,
        comparison=comparison,
        drawing=comparison and draw(comparison.series, comparison.by),
        refusal=refusal,
        as_phrases=", ".join(phrases) if phrases != terms else None,
        periods=PERIODS,
        most=MOST_COMPARED,
        origin=site_origin(),
    )


def curve_data() -> Page:
    comparison = compare(SearchForm.read(current().store))
    if LOOKED_BACK_TO.get():
        # Unlike a page or a figure, the file has nowhere to say that it is incomplete.
        raise NotReady("warming_up", "The older years are still being fetched. Try again in a moment.")
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["phrase", "category", "period", "papers", "total", "per_1000", "low", "high", "partial"])
    for term in comparison.terms:
        # A spreadsheet would run a cell that starts like a formula.
        label = "'" * term.text.startswith(tuple("=+-@")) + term.text
        for point in term.points:
            rates = (f"{rate:.3f}" for rate in (share(point), *chance(point)))
            counts = (point.period, point.papers, point.total)
            rows.writerow([label, comparison.form.category, *counts, *rates, str(point.partial).lower()])
    headers = CACHE_BRIEFLY | {"Content-Disposition": 'attachment; filename="curve.csv"'}
    return Response(200, "text/csv; charset=utf-8", text.getvalue(), headers)


def curve_figure() -> Page:
    comparison = compare(SearchForm.read(current().store))
    if not (drawing := draw(comparison.series, comparison.by, WIDTH, HEIGHT)):
        raise NotFound("no_papers", "No papers are held for that category and those dates.")
    svg = templates.get_template("curve.svg").render(
        comparison=comparison,
        drawing=drawing,
        origin=site_origin(),
        demo=current().demo,
        wrap=lambda text: textwrap.wrap(text, CHARACTERS),
    )
    headers = CACHE_BRIEFLY | {"Content-Security-Policy": "default-src 'none'"}
    return Response(200, "image/svg+xml; charset=utf-8", xml_safe(svg), headers)

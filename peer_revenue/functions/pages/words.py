"""A word's page, and words side by side."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.pages.listing import read_listing
from peer_revenue.functions.pages.quotes import Row, change
from peer_revenue.functions.pages.rendering import Page, page, parameter
from peer_revenue.functions.pages.scope import Scope
from peer_revenue.functions.runtime import current
from peer_revenue.shared.discovery.comparison import DEFAULT_LISTINGS, MAX_COMPARED, compare
from peer_revenue.shared.discovery.new_listings import why_listed
from peer_revenue.shared.discovery.trends import read_fields
from peer_revenue.shared.errors import Invalid, NotFound
from peer_revenue.shared.exchange.stocks import Point, find_stock, read_stocks, recent_history
from peer_revenue.shared.words.word import FIELDS

router = Router()


def _line(label: str, points: Sequence[Point], figure: Literal["index", "price"]) -> dict[str, object]:
    """What static/js/chart.js draws."""
    values = {str(point.day): getattr(point, figure) for point in points}
    return {
        "label": label,
        "values": {day: float(value) for day, value in values.items() if value is not None},
    }


@router.get("/words/<ticker>")
def word_page(ticker: str) -> Page:
    store = current().store
    stock = find_stock(store, ticker)
    points = recent_history(store, stock.ticker, DEFAULT_LISTINGS)
    return page(
        "word.html",
        row=Row.of(stock),
        field=FIELDS[stock.word.field],
        lines=points and [_line("Index", points, "index") | {"band": True}, _line("Price", points, "price")],
        moves={new.day: (new, change([old.index, new.index])) for old, new in pairwise(points)},
        listing=read_listing(store, Scope(stocks=[stock])),
        used_in=read_fields(store, stock.ticker),
        why=why_listed(store, stock),
    )


@router.get("/compare")
def comparison_page() -> Page:
    store, chosen = current().store, parameter("words")
    problem = None
    try:
        asked = f"{chosen} {parameter('add')}".strip()
        comparison = compare(store, asked) if asked else []
    except (Invalid, NotFound) as refusal:
        # A slip in the word being added keeps the chart so far.
        problem, comparison = refusal, compare(store, chosen) if chosen else []
    return page(
        "compare.html",
        rows=[Row.of(stock) for stock, _ in comparison],
        lines=[_line(stock.word.name, points, "index") for stock, points in comparison if points],
        choices=sorted(read_stocks(store), key=lambda stock: stock.word.name.casefold()),
        most=MAX_COMPARED,
        problem=problem,
    )

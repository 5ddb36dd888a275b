"""The board, and the pages about the market as a whole."""

from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.pages.quotes import Row
from peer_revenue.functions.pages.rendering import Page, page, parameter, redirect
from peer_revenue.functions.runtime import current
from peer_revenue.shared.discovery.board import on_board
from peer_revenue.shared.discovery.new_listings import read_new_listings
from peer_revenue.shared.errors import Invalid
from peer_revenue.shared.exchange.stocks import read_stocks
from peer_revenue.shared.words.word import FIELDS

router = Router()
SORTS = ("name", "price", "index", "hype", "day", "month")
MOVERS = 5
# Under this index, a handful of papers makes a large move.
SMALLEST_MOVER = 3


@router.get("/market")
def board() -> Page:
    store = current().store
    field, order = parameter("field").lower(), parameter("sort").lower() or "-price"
    if field and field not in FIELDS:
        raise Invalid("unknown_field", f"The market has no such field. Choose from {', '.join(FIELDS)}.")
    if order.removeprefix("-") not in SORTS:
        raise Invalid(
            "unknown_sort", f"The board sorts by {', '.join(SORTS)}, with - before it for descending."
        )
    stocks = [stock for stock in read_stocks(store) if on_board(stock)]
    rows = [Row.of(stock) for stock in stocks if field in ("", stock.word.field)]
    movers = _sorted([row for row in rows if row.month and (row.index or 0) >= SMALLEST_MOVER], "-month")
    used = {field, *(stock.word.field for stock in stocks)}
    return page(
        "market.html",
        rows=_sorted(rows, order),
        order=order,
        field=field,
        fields={key: name for key, name in FIELDS.items() if key in used},
        risers=[row for row in movers[:MOVERS] if (row.month or 0) > 0],
        fallers=[row for row in movers[::-1][:MOVERS] if (row.month or 0) < 0],
        new_listings=read_new_listings(store, MOVERS)[0],
    )


@router.get("/words")
def all_words() -> Page:
    return redirect("/market")


def _sorted(rows: list[Row], order: str) -> list[Row]:
    """Rows without the figure come last, whichever way it runs."""
    column, descending = order.removeprefix("-"), order.startswith("-")
    if column == "name":
        return sorted(rows, key=lambda row: row.name.casefold(), reverse=descending)
    known = [row for row in rows if getattr(row, column) is not None]
    unknown = [row for row in rows if getattr(row, column) is None]
    return sorted(known, key=lambda row: getattr(row, column), reverse=descending) + unknown


@router.get("/new-listings")
def new_listings() -> Page:
    listings, following = read_new_listings(current().store, cursor=parameter("cursor")[:40])
    return page("new-listings.html", listings=listings, following=following)


@router.get("/about")
def about() -> Page:
    return page("about.html")

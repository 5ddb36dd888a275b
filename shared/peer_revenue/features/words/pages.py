"""The board, a word's page, words side by side, and the new words."""

from collections.abc import Sequence
from itertools import pairwise

from peer_revenue.errors import Invalid
from peer_revenue.features.calls.public import open_calls
from peer_revenue.features.discovery.new_words import read_new_words, read_waiting, why_added
from peer_revenue.features.trading.rankings import Holders
from peer_revenue.features.trends.records import read_fields
from peer_revenue.market.quote import DORMANT_BELOW
from peer_revenue.market.typed import MAX_COMPARED, compared_tickers
from peer_revenue.market.word import FIELDS
from peer_revenue.papers.stocks import (
    CHART_LISTINGS,
    TREND_LISTINGS,
    HistoryPoint,
    Stock,
    find_stock,
    read_stocks,
    recent_history,
)
from peer_revenue.runtime import current
from peer_revenue.text.folding import fold
from peer_revenue.web.charts import DailyValues, OpeningStep, draw_histories
from peer_revenue.web.formats import figure, full_date
from peer_revenue.web.paper_list import read_paper_list
from peer_revenue.web.quotes import QuoteRow, change
from peer_revenue.web.rendering import Page, page, redirect
from peer_revenue.web.request import parameter
from peer_revenue.web.selection import Selection

SORTS = ("name", "price", "index", "hype", "day", "month")
MOVERS = 5
# Under this index, a handful of papers makes a large move.
SMALLEST_MOVER = 3
# Once one word is this many times another, a linear scale flattens the smaller.
LOG_SCALE_FROM = 5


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
    rows = [QuoteRow.of(stock) for stock in stocks if field in ("", stock.word.field)]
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
        smallest_mover=SMALLEST_MOVER,
        new_words=read_new_words(store, MOVERS)[0],
    )


def all_words() -> Page:
    return redirect("/market")


def on_board(stock: Stock) -> bool:
    """False for a hidden word, and for one that has been dormant for 20 listings and is neither held nor ordered."""
    long_dormant = len(stock.trend) > TREND_LISTINGS and max(stock.trend) < DORMANT_BELOW
    return not stock.hidden and (bool(stock.held or stock.queued) or not long_dormant)


def _sorted(rows: list[QuoteRow], order: str) -> list[QuoteRow]:
    """Rows without the figure come last, whichever way it runs. The index breaks a tie."""
    column, descending = order.removeprefix("-"), order.startswith("-")
    if column == "name":
        return sorted(rows, key=lambda row: fold(row.name), reverse=descending)
    known = [row for row in rows if getattr(row, column) is not None]
    unknown = [row for row in rows if getattr(row, column) is None]
    return sorted(known, key=lambda row: (getattr(row, column), row.index), reverse=descending) + unknown


def new_words() -> Page:
    store = current().store
    found, following = read_new_words(store, cursor=parameter("cursor")[:40])
    waiting = read_waiting(store).announced(store)
    return page("new-words.html", new_words=found, following=following, waiting=waiting)


def about() -> Page:
    return page("about.html")


def word_page(ticker: str) -> Page:
    store = current().store
    stock = find_stock(store, ticker)
    points = recent_history(store, stock.ticker, CHART_LISTINGS)
    return page(
        "word.html",
        row=QuoteRow.of(stock),
        field=FIELDS[stock.word.field],
        chart=draw_histories([_indexes("Index", points), _prices(points)]),
        moves={new.day: (new, change([old.index, new.index_before_step])) for old, new in pairwise(points)},
        paper_list=read_paper_list(store, Selection(stocks=[stock])),
        used_in=read_fields(store, stock.ticker),
        why=why_added(store, stock),
        calls=open_calls(store, stock.ticker),
        holders=Holders().load(store).shown(stock.ticker),
    )


def comparison_page() -> Page:
    store = current().store
    names = compared_tickers(f"{parameter('words')} {parameter('add')}", may_be_none=True)
    choices = {stock.ticker: stock for stock in read_stocks(store) if not stock.hidden}
    stocks = [choices[name] for name in names if name in choices]
    histories = [(stock, recent_history(store, stock.ticker, CHART_LISTINGS)) for stock in stocks]
    lines = [_indexes(stock.word.name, points) for stock, points in histories if points]
    scale = _scale(stocks)
    return page(
        "compare.html",
        rows=[QuoteRow.of(stock) for stock in stocks],
        chart=draw_histories(lines, is_log=scale == "log"),
        scale=scale,
        choices=sorted(choices.values(), key=lambda stock: fold(stock.word.name)),
        most=MAX_COMPARED,
        unknown=[name[:40] for name in names if name not in choices],
    )


def _scale(stocks: Sequence[Stock]) -> str:
    if (asked := parameter("scale").lower()) in ("linear", "log"):
        return asked
    indexes = [stock.quote.index for stock in stocks if stock.quote.index]
    return "log" if indexes and max(indexes) >= LOG_SCALE_FROM * min(indexes) else "linear"


def _indexes(label: str, points: Sequence[HistoryPoint]) -> DailyValues:
    steps = (
        OpeningStep(
            point.day,
            float(point.stepped_from),
            f"${point.ticker} added",
            f"${point.ticker} was added on {full_date(point.day)}. Its papers gave "
            f"{figure(point.stepped_from)}, and it opened at an estimate of {figure(point.index)}.",
        )
        for point in points
        if point.stepped_from is not None
    )
    values = {point.day: float(point.index) for point in points if point.index is not None}
    return DailyValues(label, values, step=next(steps, None))


def _prices(points: Sequence[HistoryPoint]) -> DailyValues:
    """Dashed, so that the index shows through while there is no hype."""
    values = {point.day: float(point.price) for point in points if point.price is not None}
    return DailyValues("Reopening price", values, dashed=True)

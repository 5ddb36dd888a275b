"""Words with their quotes and history, comparisons, and the new words."""

import csv
import io
from datetime import date
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import Field

from peer_revenue.features.discovery.new_words import Cause, NewWord, read_new_words
from peer_revenue.features.trends.api import ShareView, share_view
from peer_revenue.features.words.comparison import DEFAULT_LISTINGS, WordHistory, compare
from peer_revenue.market.money import four_places
from peer_revenue.model import Model
from peer_revenue.papers.stocks import HistoryPoint, Stock, find_stock, read_history, read_stocks
from peer_revenue.runtime import current
from peer_revenue.web.api import ANY_ORIGIN, Limit, Price, price_text
from peer_revenue.web.delivery import CACHE_BRIEFLY

# Eight years. Without a `limit`, a history comes whole up to here.
LONGEST_HISTORY = 2000


class WordView(Model):
    ticker: str
    name: str
    forms: list[str]
    field: str
    index: Price | None
    price: Price | None
    listed: date | None
    dormant: bool
    halted: bool
    # The index after each of the last 21 listings, oldest first. While a new word's opening step is among them,
    # these are its papers' own figures, scaled to end at `index`.
    recent: list[Price]
    # The index before the last listing, to compare with `index`. It leaves out an opening step in the same way.
    previous_index: Price | None


class Words(Model):
    words: list[WordView]
    next: str | None


class PointView(Model):
    day: date
    papers: int
    total: int
    index: Price | None
    # None before the word was added.
    price: Price | None
    # Only on the day that a word opened at a forecast: the index that its papers gave.
    stepped_from: Price | None = Field(default=None, exclude_if=lambda index: index is None)

    @classmethod
    def of(cls, point: HistoryPoint) -> "PointView":
        index, price = price_text(point.index), price_text(point.price)
        return cls(
            day=point.day,
            papers=point.papers,
            total=point.total,
            index=index,
            price=price,
            stepped_from=price_text(point.stepped_from),
        )


class History(Model):
    history: list[PointView]
    next: str | None


def _view(stock: Stock) -> WordView:
    quote = stock.quote
    return WordView(
        ticker=stock.ticker,
        name=stock.word.name,
        forms=list(stock.word.forms),
        field=stock.word.field,
        index=price_text(quote.index) if quote.priced else None,
        price=price_text(quote.price) if quote.priced else None,
        listed=stock.listed,
        dormant=quote.priced and quote.dormant,
        halted=stock.halted,
        recent=[f"{index:f}" for index in stock.trend],
        previous_index=price_text(stock.last_move[0]) if len(stock.last_move) > 1 else None,
    )


def list_words(
    limit: Limit = 100, cursor: Annotated[str | None, Query(pattern=r"^([A-Z0-9]{2,5})?$")] = None
) -> Words:
    """Every word, by ticker."""
    stocks = read_stocks(current().store, cursor, limit + 1)
    following = stocks[limit].ticker if len(stocks) > limit else None
    return Words(words=[_view(stock) for stock in stocks[:limit] if not stock.hidden], next=following)


def get_word(ticker: str) -> WordView:
    """One word and its quote."""
    return _view(find_stock(current().store, ticker))


def get_history(
    ticker: str,
    limit: Annotated[int | None, Query(ge=1, le=100)] = None,
    cursor: Annotated[str | None, Query(pattern=r"^([0-9]{4}-[0-9]{2}-[0-9]{2})?$")] = None,
) -> History:
    """A word on each listing, oldest first."""
    store, most = current().store, limit or LONGEST_HISTORY
    points = read_history(store, find_stock(store, ticker).ticker, cursor, most + 1)
    following = str(points[most].day) if len(points) > most else None
    return History(history=[PointView.of(point) for point in points[:most]], next=following)


Tickers = Annotated[str, Query(max_length=100, description="Up to five tickers, such as `RSNG,MEM`.")]
Listings = Annotated[int, Query(ge=1, le=LONGEST_HISTORY, description="How many of the latest listings.")]


class SeriesView(Model):
    ticker: str
    name: str
    history: list[PointView]


class ComparisonView(Model):
    words: list[SeriesView]


def get_comparison(words: Tickers, listings: Listings = DEFAULT_LISTINGS) -> ComparisonView:
    """The histories of up to five words."""
    views = [
        SeriesView(
            ticker=stock.ticker, name=stock.word.name, history=[PointView.of(point) for point in points]
        )
        for stock, points in compare(current().store, words, listings)
    ]
    return ComparisonView(words=views)


def get_comparison_csv(words: Tickers, listings: Listings = DEFAULT_LISTINGS) -> Response[str]:
    """The same as CSV."""
    comparison = compare(current().store, words, listings)
    name = "-".join(series.stock.ticker for series in comparison)
    headers = ANY_ORIGIN | {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(200, "text/csv; charset=utf-8", _as_csv(comparison), CACHE_BRIEFLY | headers)


def _as_csv(comparison: list[WordHistory]) -> str:
    """A row for each day and word. No cell is anyone's free text, so a spreadsheet can run none as a formula."""
    points = sorted((point for series in comparison for point in series.points), key=lambda point: point.day)
    columns = ["day", "ticker", "papers", "total", "index", "price", "stepped_from"]
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([getattr(point, name) for name in columns] for point in points)])
    return text.getvalue()


class NewWordView(Model):
    day: date
    ticker: str
    name: str
    by_hand: bool
    proposed: bool = Field(description="A player proposed it.")
    proposed_by: str | None = Field(
        description="Their handle. Null once the account is deleted or suspended."
    )
    opening_index: Price
    recent: ShareView
    before: ShareView
    groups: int
    papers: list[Cause]


class NewWords(Model):
    listings: list[NewWordView]
    next: str | None


def _new_word(word: NewWord) -> NewWordView:
    return NewWordView(
        day=word.day,
        ticker=word.ticker,
        name=word.name,
        by_hand=word.by_hand,
        proposed=bool(word.proposer),
        proposed_by=word.proposed_by,
        opening_index=f"{four_places(word.opening_index):f}",
        recent=share_view(word.recent),
        before=share_view(word.before),
        groups=word.groups,
        papers=word.causes,
    )


def list_new_words(
    limit: Limit = 20,
    cursor: Annotated[str | None, Query(pattern=r"^([0-9]{4}-[0-9]{2}-[0-9]{2}\.[A-Z0-9]{2,5})?$")] = None,
) -> NewWords:
    """Words added since launch, newest first."""
    words, following = read_new_words(current().store, limit, cursor)
    return NewWords(listings=[_new_word(word) for word in words], next=following)

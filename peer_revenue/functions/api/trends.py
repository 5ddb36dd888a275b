"""New listings, what rises and falls, the fields that use a word, and comparisons."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.api_gateway import Router
from aws_lambda_powertools.event_handler.openapi.params import Query

from peer_revenue.functions.api.common import Json, Limit, Price, price_text, public, returns
from peer_revenue.functions.api.papers import Filter
from peer_revenue.functions.api.words import LONGEST_HISTORY, PointView
from peer_revenue.functions.runtime import current
from peer_revenue.functions.web import CACHE_BRIEFLY
from peer_revenue.shared.discovery.comparison import DEFAULT_LISTINGS, as_csv, compare
from peer_revenue.shared.discovery.new_listings import Cause, read_new_listings
from peer_revenue.shared.discovery.trends import Mover, read_fields, read_trends
from peer_revenue.shared.exchange.stocks import find_stock
from peer_revenue.shared.model import Model
from peer_revenue.shared.papers.feed import find_category
from peer_revenue.shared.papers.lists import EVERYTHING
from peer_revenue.shared.words.bursts import Share

router = Router()
Tickers = Annotated[str, Query(max_length=100, description="Up to five tickers, such as `RSNG,MEM`.")]
Listings = Annotated[int, Query(ge=1, le=LONGEST_HISTORY, description="How many of the latest listings.")]


class ShareView(Model):
    papers: int
    total: int
    per_thousand: Price


class NewListingView(Model):
    day: date
    ticker: str
    name: str
    by_hand: bool
    opening_index: Price
    recent: ShareView
    before: ShareView
    groups: int
    papers: list[Cause]


class NewListings(Model):
    listings: list[NewListingView]
    next: str | None


class MoverView(Model):
    ticker: str
    name: str
    recent: ShareView
    before: ShareView


class TrendsView(Model):
    category: str
    day: date | None
    recent_listings: int
    earlier_listings: int
    rising: list[MoverView]
    falling: list[MoverView]


class FieldView(ShareView):
    category: str


class FieldsView(Model):
    ticker: str
    day: date | None
    listings: int
    papers: int
    fields: list[FieldView]


class SeriesView(Model):
    ticker: str
    name: str
    history: list[PointView]


class ComparisonView(Model):
    words: list[SeriesView]


def _share(share: Share) -> dict[str, object]:
    return share._asdict() | {"per_thousand": price_text(Decimal(share.per_thousand))}


def _mover(mover: Mover) -> dict[str, object]:
    return dict(mover) | {"recent": _share(mover.recent), "before": _share(mover.before)}


@router.get(
    "/new-listings", summary="Words listed since launch, newest first", responses=returns(NewListings)
)
def list_new_listings(
    limit: Limit = 20,
    cursor: Annotated[str | None, Query(pattern=r"^([0-9]{4}-[0-9]{2}-[0-9]{2}\.[A-Z0-9]{2,5})?$")] = None,
) -> Json:
    listings, following = read_new_listings(current().store, limit, cursor)
    views = [
        dict(one)
        | {
            "opening_index": price_text(one.opening_index),
            "recent": _share(one.recent),
            "before": _share(one.before),
            "papers": one.causes,
        }
        for one in listings
    ]
    return public(NewListings.model_validate({"listings": views, "next": following}))


@router.get(
    "/trends", summary="Words rising and falling, in a category or in all", responses=returns(TrendsView)
)
def get_trends(category: Filter = None) -> Json:
    store = current().store
    trends = read_trends(store, find_category(store, category) if category else EVERYTHING)
    movers = {"rising": list(map(_mover, trends.rising)), "falling": list(map(_mover, trends.falling))}
    return public(TrendsView.model_validate(dict(trends) | movers))


@router.get("/words/<ticker>/fields", summary="The categories that use a word", responses=returns(FieldsView))
def get_fields(ticker: str) -> Json:
    store = current().store
    found = read_fields(store, find_stock(store, ticker).ticker)
    fields = [_share(use.share) | {"category": use.category} for use in found.fields]
    return public(FieldsView.model_validate(dict(found) | {"fields": fields}))


@router.get("/compare", summary="The histories of up to five words", responses=returns(ComparisonView))
def get_comparison(words: Tickers, listings: Listings = DEFAULT_LISTINGS) -> Json:
    views = [
        {
            "ticker": stock.ticker,
            "name": stock.word.name,
            "history": [
                dict(at) | {"index": price_text(at.index), "price": price_text(at.price)} for at in points
            ],
        }
        for stock, points in compare(current().store, words, listings)
    ]
    return public(ComparisonView.model_validate({"words": views}))


@router.get(
    "/compare.csv",
    summary="The same as CSV",
    responses=returns(None)
    | {200: {"description": "OK", "content": {"text/csv": {"schema": {"type": "string"}}}}},
)
def get_comparison_csv(words: Tickers, listings: Listings = DEFAULT_LISTINGS) -> Response[str]:
    comparison = compare(current().store, words, listings)
    name = "-".join(series.stock.ticker for series in comparison)
    headers = {
        "Access-Control-Allow-Origin": "*",
        "Content-Disposition": f'attachment; filename="{name}.csv"',
    }
    return Response(200, "text/csv; charset=utf-8", as_csv(comparison), CACHE_BRIEFLY | headers)

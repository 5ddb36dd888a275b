"""The words and phrases that rise and fall, and the fields that use a word."""

from datetime import date
from decimal import Decimal

from pydantic import Field

from peer_revenue.features.trends.phrase_records import (
    MovingPhrase,
    PhraseTrends,
    WeeklyCount,
    read_phrase_trends,
)
from peer_revenue.features.trends.records import Mover, read_fields, read_trends
from peer_revenue.market.bursts import Share
from peer_revenue.market.money import four_places
from peer_revenue.model import Model
from peer_revenue.papers.feed import find_category
from peer_revenue.papers.lists import EVERYTHING
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.papers.stocks import find_stock
from peer_revenue.runtime import current
from peer_revenue.web.api import Filter, Price


class ShareView(Model):
    papers: int
    total: int
    per_thousand: Price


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


def share_view(share: Share) -> ShareView:
    return ShareView(papers=share.papers, total=share.total, per_thousand=_rate(share))


def _rate(share: Share) -> str:
    return f"{four_places(Decimal(share.per_thousand)):f}"


def _mover(mover: Mover) -> MoverView:
    return MoverView(
        ticker=mover.ticker, name=mover.name, recent=share_view(mover.recent), before=share_view(mover.before)
    )


def get_trends(category: Filter = None) -> TrendsView:
    """Words rising and falling, in a category or in all."""
    store = current().store
    trends = read_trends(store, find_category(store, category) if category else EVERYTHING)
    return TrendsView(
        category=trends.category,
        day=trends.day,
        recent_listings=trends.recent_listings,
        earlier_listings=trends.earlier_listings,
        rising=[_mover(mover) for mover in trends.rising],
        falling=[_mover(mover) for mover in trends.falling],
    )


def get_fields(ticker: str) -> FieldsView:
    """The categories that use a word."""
    store = current().store
    found = read_fields(store, find_stock(store, ticker).ticker)
    fields = [
        FieldView(
            category=use.category,
            papers=use.share.papers,
            total=use.share.total,
            per_thousand=_rate(use.share),
        )
        for use in found.fields
    ]
    return FieldsView(
        ticker=found.ticker, day=found.day, listings=found.listings, papers=found.papers, fields=fields
    )


class ExamplePaper(Model):
    id: str
    title: str
    announced: date


class MovingPhraseView(Model):
    phrase: str
    query: str = Field(description="The `q` for `/search` and `/curve` that finds its papers.")
    ticker: str | None = Field(description="The word that has the phrase as a form.")
    recent_listings: int
    earlier_listings: int
    recent: ShareView
    before: ShareView
    wider: bool = Field(description="The move is beyond chance only as part of one across all categories.")
    points: list[WeeklyCount]
    papers: list[ExamplePaper]


class MovingPhrases(Model):
    category: str
    day: date | None
    listings: int = Field(description="How many listings were compared. 0 while there are too few.")
    rising: list[MovingPhraseView]
    falling: list[MovingPhraseView]


def get_rising(category: Filter = None) -> MovingPhrases:
    """Phrases rising and falling, in a category or in all."""
    store = current().store
    trends = read_phrase_trends(store, find_category(store, category) if category else EVERYTHING)
    papers = read_papers(store, trends.paper_ids)
    return MovingPhrases(
        category=trends.category,
        day=trends.day,
        listings=trends.listings,
        rising=[_view(trends, phrase, papers) for phrase in trends.rising],
        falling=[_view(trends, phrase, papers) for phrase in trends.falling],
    )


def _view(trends: PhraseTrends, phrase: MovingPhrase, papers: dict[str, Paper]) -> MovingPhraseView:
    examples = [papers[paper_id] for paper_id in phrase.papers]
    return MovingPhraseView(
        phrase=phrase.phrase,
        query=phrase.query,
        ticker=phrase.ticker,
        recent_listings=phrase.listings,
        earlier_listings=trends.listings - phrase.listings,
        recent=share_view(phrase.recent),
        before=share_view(phrase.before),
        wider=phrase.wider,
        points=trends.points(phrase),
        papers=[
            ExamplePaper(id=one.id, title=one.title_plain, announced=one.appeared.day) for one in examples
        ],
    )

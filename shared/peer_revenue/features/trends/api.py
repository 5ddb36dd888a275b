"""The words and phrases that rise and fall, and the fields that use a word."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from peer_revenue.features.trends.records import (
    MovingPhrase,
    Period,
    WeeklyCount,
    read_fields,
    read_phrase_trends,
    trends_in,
)
from peer_revenue.papers.lists import EVERYTHING, find_category
from peer_revenue.papers.paper import read_papers
from peer_revenue.papers.stocks import find_stock
from peer_revenue.runtime import current
from peer_revenue.web.api import Filter, Price, View


class ShareView(View):
    papers: int
    total: int
    per_thousand: Annotated[Price, BeforeValidator(Decimal)]


class MoverView(View):
    ticker: str
    name: str
    recent: ShareView
    before: ShareView


class TrendsView(View):
    category: str
    day: date | None
    recent_listings: int
    earlier_listings: int
    rising: list[MoverView]
    falling: list[MoverView]


class FieldView(ShareView):
    category: str


class FieldsView(View):
    ticker: str
    day: date | None
    listings: int
    papers: int
    fields: list[FieldView]


def _category(name: str | None) -> str:
    return find_category(current().store, name) if name else EVERYTHING


def get_trends(category: Filter = None) -> TrendsView:
    """Words rising and falling, in a category or in all."""
    return TrendsView.of(trends_in(_category(category)).read(current().store))


def get_fields(ticker: str) -> FieldsView:
    """The categories that use a word."""
    store = current().store
    found = read_fields(store, find_stock(store, ticker).ticker)
    return FieldsView.of(found, fields=[FieldView.of(use, use.share) for use in found.fields])


class ExamplePaper(View):
    id: str
    title: str
    announced: date


class SurgeView(View):
    since: date
    until: date
    before: ShareView
    during: ShareView
    after: ShareView
    lasted: bool | None = Field(
        description="Half of the change has remained. Null if it is too early to tell."
    )


class MovingPhraseView(View):
    phrase: str
    query: str = Field(description="The `q` for `/search` and `/curve` that finds its papers.")
    ticker: str | None = Field(description="The word that has the phrase as a form.")
    recent_listings: int = Field(description="For a year, these two count months.")
    earlier_listings: int
    recent: ShareView
    before: ShareView
    wider: bool = Field(description="The move is beyond chance only as part of one across all categories.")
    surge: SurgeView | None = Field(description="A surge in the field's papers that the move coincides with.")
    points: list[WeeklyCount]
    papers: list[ExamplePaper]


class MovingPhrases(View):
    category: str
    period: Period
    earlier_since: date | None = Field(description="The time that it is compared with starts here.")
    since: date | None = Field(description="The period is from this day to `day`.")
    day: date | None
    listings: int = Field(
        description="How many listings (for a year, months) were compared. 0 while there are too few."
    )
    rising: list[MovingPhraseView]
    falling: list[MovingPhraseView]


def get_rising(category: Filter = None, period: Period = "month") -> MovingPhrases:
    """Phrases rising and falling over a month, a quarter or a year, in a category or in all."""
    store = current().store
    trends = read_phrase_trends(store, _category(category), period)
    papers = read_papers(store, trends.paper_ids)

    def view(phrase: MovingPhrase) -> MovingPhraseView:
        examples = [papers[paper_id] for paper_id in phrase.papers]
        return MovingPhraseView.of(
            phrase,
            recent_listings=phrase.listings,
            earlier_listings=trends.listings - phrase.listings,
            surge=trends.surge(phrase),
            points=trends.points(phrase),
            papers=[
                ExamplePaper(id=one.id, title=one.title_plain, announced=one.appeared.day) for one in examples
            ],
        )

    return MovingPhrases.of(trends, rising=map(view, trends.rising), falling=map(view, trends.falling))

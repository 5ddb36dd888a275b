"""The counts behind a chart of up to five searches."""

from dataclasses import dataclass
from typing import NamedTuple, cast

from peer_revenue.errors import Invalid
from peer_revenue.features.finding.destinations import Destination, Directory, read_directory
from peer_revenue.features.finding.phrases import split_terms
from peer_revenue.features.finding.search_form import PERIODS, SearchForm
from peer_revenue.market.typed import proposable
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.runtime import current
from peer_revenue.search.curves import CurvePoint, curve
from peer_revenue.search.opening import current_index
from peer_revenue.search.periods import Period
from peer_revenue.search.query import Query, any_of, parse_query, phrase_query
from peer_revenue.web.curve_drawing import Series
from peer_revenue.web.formats import category_name
from peer_revenue.web.request import parameter


class Term(NamedTuple):
    text: str
    points: list[CurvePoint]
    # The word on the market that it names, if any.
    word: Destination | None

    @property
    def is_ticker(self) -> bool:
        return bool(self.word and self.word.code == self.text.upper())

    @property
    def label(self) -> str:
        return f"{self.word.name} ({self.word.code})" if self.word and self.is_ticker else self.text

    @property
    def proposable(self) -> str | None:
        return None if self.word or not self.papers else proposable(self.text)

    @property
    def papers(self) -> int:
        return sum(point.papers for point in self.points)


@dataclass(frozen=True)
class Comparison:
    form: SearchForm
    by: str
    terms: list[Term]

    @property
    def series(self) -> list[Series]:
        return [Series(term.label, term.points) for term in self.terms]

    @property
    def total(self) -> int:
        return sum(point.total for point in self.terms[0].points)

    @property
    def where(self) -> str:
        category = self.form.category
        return f"{category_name(category)} ({category})" if category else "all categories"


def compare(form: SearchForm) -> Comparison:
    store, by = current().store, _period()
    if not (texts := split_terms(form.text)):
        raise Invalid("missing_phrase", "Name at least one phrase to chart, as in ?q=rubric.", field="q")
    directory = read_directory(store, read_calendar(store))
    queries = [_query(text, directory) for text in texts]
    index = current_index(form.since, form.until)
    terms = []
    for text, query in zip(texts, queries, strict=True):
        trend = curve(store, index, query, form.scope, by)
        by = trend.by
        terms.append(
            Term(text, trend.points, next((one for one in directory.named(text) if one.ticker), None))
        )
    return Comparison(form, str(by), terms)


def _period() -> Period | None:
    by = parameter("by").lower()
    if by and by not in PERIODS:
        raise Invalid(
            "invalid_period", f"A curve is by day, week, month or year, not “{by[:40]}”.", field="by"
        )
    return cast(Period, by) if by else None


def _query(text: str, directory: Directory) -> Query:
    """`$RSNG` stands for any of that word's forms in an abstract, which is where the market counts it."""
    if (word := directory.exact(text)) and word.forms:
        return any_of([phrase_query(form, fields=("abstract",)) for form in word.forms])
    return parse_query(text)

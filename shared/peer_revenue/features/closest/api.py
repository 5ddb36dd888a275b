"""The closest papers, for programs."""

from datetime import date
from typing import Annotated

from pydantic import Field

from peer_revenue.errors import Invalid
from peer_revenue.features.closest.answers import Answer, closest_to, count_question
from peer_revenue.runtime import current
from peer_revenue.search.opening import current_index
from peer_revenue.search.scope import read_scope
from peer_revenue.web.api import Body, FromIndex
from peer_revenue.web.paper_views import PaperView

Short = Annotated[str | None, Field(max_length=60)]
Most = Annotated[int, Field(ge=1, le=100)]


class Asked(Body):
    text: str = Field(repr=False, description="Up to 4,000 characters. A search's operators are obeyed.")
    category: Short = None
    since: Short = Field(None, alias="from", description="A day, a month or a year.")
    until: Short = Field(None, alias="to", description="Inclusive, like `from`.")
    limit: Most = 25


class ClosePaper(PaperView):
    sentence: str = Field(description="The one in its abstract that is nearest to what was asked.")
    shared_terms: list[str]
    near: str | None = Field(description="For a bibliography, the title of the entry that it is nearest to.")


class ClosestPapers(FromIndex):
    papers: list[ClosePaper] = Field(description="The best first.")
    by_meaning: float = Field(description="The share of the papers in scope that have a vector.")
    weak: bool = Field(description="Even the best match is weak.")
    searched: int = Field(description="How many papers are in the category and dates.")
    back_to: date | None = Field(description="All but 1% of those appeared on this day or later.")


def closest_view(answer: Answer) -> ClosestPapers:
    papers = [
        ClosePaper.of_paper(one.paper, sentence=one.sentence, shared_terms=one.shared_terms, near=one.near)
        for one in answer.results
    ]
    return ClosestPapers.of(answer, papers=papers)


def post_closest(body: Asked) -> ClosestPapers:
    """The papers closest to a question or a paragraph. Nothing is stored."""
    count_question()
    if not body.text.strip():
        raise Invalid("invalid_request", "Say what to look for, in `text`.", field="text")
    scope = read_scope(current().store, body.category, body.since, body.until)
    return closest_view(closest_to(current_index(scope.since, scope.until), body.text, scope, body.limit))

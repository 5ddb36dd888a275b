"""What is rising in a field: its phrases, each with a curve and a few papers."""

from typing import NamedTuple

from peer_revenue.arxiv.taxonomy import GROUPS
from peer_revenue.features.calls.public import notable_calls
from peer_revenue.features.trends.records import PHRASES, MovingPhrase, Period, Surge, read_phrase_trends
from peer_revenue.papers.lists import EVERYTHING, find_category
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.runtime import current
from peer_revenue.web.charts import Drawing, Series, draw
from peer_revenue.web.formats import group_of, menu
from peer_revenue.web.paper_list import has_maths
from peer_revenue.web.rendering import Page, page
from peer_revenue.web.request import parameter


class PhraseCard(NamedTuple):
    moving: MovingPhrase
    surge: Surge | None
    drawing: Drawing | None
    papers: list[Paper]


def rising_page(name: str = "") -> Page:
    store, name = current().store, name or parameter("category")
    category = find_category(store, name) if name else None
    period: Period = next((one for one in PHRASES if one == parameter("period").lower()), "month")
    trends = read_phrase_trends(store, category or EVERYTHING, period)
    papers = read_papers(store, trends.paper_ids)

    def card(moving: MovingPhrase) -> PhraseCard:
        drawing = draw([Series(moving.phrase, trends.points(moving))], trends.by)
        return PhraseCard(
            moving, trends.surge(moving), drawing, [papers[paper_id] for paper_id in moving.papers]
        )

    # A word's index counts every category, so a call belongs to none.
    most_called, best_calls = ([], []) if category else notable_calls(store)
    return page(
        "rising.html",
        most_called=most_called,
        best_calls=best_calls,
        category=category,
        group=category and group_of(category),
        groups=GROUPS,
        menu=menu(),
        periods=PHRASES,
        trends=trends,
        rising=list(map(card, trends.rising)),
        falling=list(map(card, trends.falling)),
        has_maths=has_maths(papers.values()),
    )

"""What scripts ask for: the rows of For you, the marks of a reader's keywords on a page, and "Only mine"."""

from collections import defaultdict
from datetime import date

from pydantic import Field

from peer_revenue.arxiv.schedule import parse_day
from peer_revenue.features.for_you.api import MOST_AT_ONCE, Ids, Named, RankingRequest
from peer_revenue.features.for_you.keywords import each_among, keyword_queries
from peer_revenue.features.for_you.only_mine import matched_days
from peer_revenue.model import Model
from peer_revenue.papers.feed import Place, parse_cursor
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.runtime import current
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.marking import matching_authors, spans, text_of
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import Query, any_of, author_query
from peer_revenue.web.api import Body
from peer_revenue.web.paper_list import PaperRow
from peer_revenue.web.rendering import templates
from peer_revenue.web.selection import read_selection


class RowsRequest(RankingRequest):
    # The rows that stay where they are while the rest is ranked again.
    shown: Ids = ()


class RankedRows(Model):
    html: str
    total: int
    good: int
    # Of those that are neither shown nor in `html`.
    left: int
    good_left: int
    # The span's papers that are not ranked.
    saved: list[str]
    dismissed: list[str]
    unknown: int
    whole: bool
    lacks_index: bool


class TitlesRequest(Body):
    ids: Ids


class Titles(Model):
    titles: dict[str, str]


def ranked_rows(body: RowsRequest) -> RankedRows:
    (span, ranking), shown = body.rank(), set(body.shown)
    places = [place for place, paper_id in enumerate(ranking.order) if paper_id not in shown]
    found, left = ranking.at(places[: body.limit]), places[body.limit :]
    html = templates.get_template("parts/ranked.html").render(
        rows=[PaperRow(one.paper, one.paper.categories[0]) for one in found],
        found={one.paper.id: one for one in found},
        is_dated=span.since != span.until,
        demo=current().demo,
    )
    return RankedRows(
        html=html,
        total=ranking.total,
        good=ranking.good,
        left=len(left),
        good_left=sum(place < ranking.good for place in left),
        saved=ranking.saved,
        dismissed=ranking.dismissed,
        unknown=len(ranking.unknown),
        whole=ranking.whole,
        lacks_index=ranking.lacks_index,
    )


def titles(body: TitlesRequest) -> Titles:
    papers = read_papers(current().store, set(body.ids[:MOST_AT_ONCE]))
    return Titles(titles={paper.id: paper.title_plain for paper in papers.values()})


MOST_PAPERS = 300


class MarksRequest(Named):
    ids: Ids = Field(max_length=MOST_PAPERS)


class PaperMarks(Model):
    # The keywords and authors that it matches, as the reader wrote them.
    names: list[str]
    # What to mark, as the page writes it.
    words: list[str]
    authors: list[str]


class PageMarks(Model):
    papers: dict[str, PaperMarks]


class MineRequest(Named):
    watch: str = Field("", max_length=2000)
    day: str = Field("", max_length=60)
    cursor: str = Field("", max_length=200)


class MinePage(Model):
    html: str
    next: str | None


def _queries(named: Named, index: SearchIndex) -> list[tuple[str, Query]]:
    keywords = list(keyword_queries(named.keywords, index).items())
    return keywords + [(name, author_query(name)) for name in named.authors]


def marks(body: MarksRequest) -> PageMarks:
    index = current_index()
    matched: dict[str, dict[str, Query]] = defaultdict(dict)
    queries = _queries(body, index)
    found = each_among(index, [query for _, query in queries], body.ids)
    for (name, query), ids in zip(queries, found, strict=True):
        for paper_id in ids:
            matched[paper_id][name] = query
    papers = read_papers(current().store, matched).values()
    return PageMarks(papers={paper.id: _marks_on(paper, matched[paper.id]) for paper in papers})


def _marks_on(paper: Paper, queries: dict[str, Query]) -> PaperMarks:
    query = any_of(queries.values())
    texts = {"title": text_of(paper.title_html), "abstract": text_of(paper.abstract_html)}
    words = {text[start:end] for field, text in texts.items() for start, end in spans(query, text, field)}
    authors = {
        paper.names[place] for one in queries.values() for place in matching_authors(one, paper.authors)
    }
    return PaperMarks(names=list(queries), words=sorted(words), authors=sorted(authors))


def only_mine(body: MineRequest) -> MinePage:
    store, selection = current().store, read_selection(current().store, body.watch)
    newest = parse_day(body.day) if body.day else date.max
    start = parse_cursor(body.cursor) if body.cursor else Place(newest, False, "")
    index = current_index(until=start.day)
    query = any_of(query for _, query in _queries(body, index))
    days, following = matched_days(store, index, query, selection.lists, start)
    papers = read_papers(store, {place.id for day in days for place in day.places})
    rows = {
        day.day: [
            PaperRow(paper, selection.category_of(paper), place.cross, place.cursor)
            for place in day.places
            if (paper := papers.get(place.id))
        ]
        for day in days
    }
    html = templates.get_template("parts/only-mine.html").render(
        days=days, rows=rows, today=current().clock().date(), demo=current().demo
    )
    return MinePage(html=html, next=following.cursor if following else None)

"""The pages that show papers, and a day's replacements."""

from aws_lambda_powertools.event_handler import Response

from peer_revenue.arxiv.ids import parse_id
from peer_revenue.arxiv.schedule import parse_day
from peer_revenue.arxiv.taxonomy import GROUPS
from peer_revenue.errors import NotFound
from peer_revenue.features.reading.citation_tags import citation_tags, preview_tags
from peer_revenue.features.reading.details import paper_details
from peer_revenue.features.reading.missed import read_missed
from peer_revenue.features.trends.records import trends_in
from peer_revenue.ingest.state import CALENDAR_AND_STATE
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.lists import EVERYTHING, find_category
from peer_revenue.papers.publishing import find_highlighted_paper
from peer_revenue.papers.replacements import read_replacements
from peer_revenue.papers.stocks import named_stocks
from peer_revenue.runtime import current
from peer_revenue.store.record import read_together
from peer_revenue.web.delivery import CACHE_BRIEFLY
from peer_revenue.web.formats import group_of, menu
from peer_revenue.web.paper_list import PAPERS_A_PAGE, has_maths, read_paper_list
from peer_revenue.web.quotes import QuoteRow
from peer_revenue.web.rendering import Page, page
from peer_revenue.web.request import parameter, site_origin
from peer_revenue.web.selection import Selection, read_selection

WORDS_IN_THE_MARGIN = 8


def front_page() -> Page:
    selection = read_selection(current().store, parameter("watch"))
    return _papers_page(selection)


def category_page(name: str) -> Page:
    category = find_category(current().store, name)
    return _papers_page(Selection([category]), category)


def _papers_page(selection: Selection, category: str | None = None) -> Page:
    store = current().store
    paper_list = read_paper_list(store, selection)
    # One call brings all that surrounds the papers.
    commonest = named_stocks(paper_list.commonest_tickers(2 * WORDS_IN_THE_MARGIN))
    state, trends, stocks = read_together(
        store, CALENDAR_AND_STATE, trends_in(category or EVERYTHING), commonest
    )
    # Every page has "novel" on it, which says nothing about this one.
    subjects = [stock for stock in stocks if stock.word.field != "habits"]
    return page(
        "papers.html",
        state,
        selection=selection,
        paper_list=paper_list,
        category=category,
        group=category and group_of(category),
        groups=GROUPS,
        menu=menu(),
        trends=trends if trends.revision else None,
        rows=[QuoteRow.of(stock) for stock in subjects[:WORDS_IN_THE_MARGIN]],
    )


def missed() -> Page:
    store = current().store
    since, until = sorted([parse_day(parameter("from")), parse_day(parameter("to"))])
    found = read_missed(store, read_selection(store, parameter("watch")), since, until)
    return Response(200, "application/json", found.model_dump_json(), dict(CACHE_BRIEFLY))


def categories_page() -> Page:
    return page("categories.html", groups=GROUPS, menu=menu())


def paper_page(id: str) -> Page:
    store = current().store
    try:
        paper = find_highlighted_paper(store, id)
    except NotFound:
        if paper_id := parse_id(id):
            return page("absent.html", status=404, paper_id=paper_id)
        raise
    rows = [QuoteRow.of(stock) for stock in named_stocks(paper.words).read(store)]
    return page(
        "paper.html",
        paper=paper,
        details=paper_details(paper),
        rows=rows,
        has_maths=has_maths([paper]),
        citation=citation_tags(paper, demo=current().demo),
        preview=preview_tags(paper, site_origin()),
    )


def replacements_page() -> Page:
    store = current().store
    selection = read_selection(store, parameter("watch"))
    newest = None if parameter("day") else read_calendar(store).latest or current().clock().date()
    day = newest or parse_day(parameter("day"))
    found = read_replacements(store, selection.lists, day, limit=PAPERS_A_PAGE, cursor=parameter("cursor"))
    return page("replacements.html", selection=selection, day=day, found=found)

"""The pages that show papers."""

from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.pages.listing import PAPERS_A_PAGE, Entry, has_maths, read_listing
from peer_revenue.functions.pages.menus import group_of, menu
from peer_revenue.functions.pages.quotes import Row
from peer_revenue.functions.pages.rendering import Page, page, parameter
from peer_revenue.functions.pages.scope import Scope, parse_ids, read_scope
from peer_revenue.functions.runtime import current
from peer_revenue.shared.arxiv.ids import parse_id
from peer_revenue.shared.arxiv.taxonomy import GROUPS
from peer_revenue.shared.discovery.trends import Trends, trends_key
from peer_revenue.shared.errors import NotFound
from peer_revenue.shared.exchange.stocks import Stock, stock_key
from peer_revenue.shared.following.progress import STATE_KEYS
from peer_revenue.shared.papers.feed import find_category, find_paper
from peer_revenue.shared.papers.lists import EVERYTHING
from peer_revenue.shared.papers.paper import read_papers

router = Router()
WORDS_IN_THE_MARGIN = 8


@router.get("/")
@router.get("/papers")
def front_page() -> Page:
    scope = read_scope(current().store, parameter("watch"))
    return _papers_page(scope)


@router.get("/papers/<name>")
def category_page(name: str) -> Page:
    category = find_category(current().store, name)
    return _papers_page(Scope([category]), category)


def _papers_page(scope: Scope, category: str | None = None) -> Page:
    store = current().store
    listing = read_listing(store, scope)
    # One call brings all that surrounds the papers.
    stock_keys = [stock_key(ticker) for ticker in listing.commonest_tickers(2 * WORDS_IN_THE_MARGIN)]
    trends = trends_key(category or EVERYTHING)
    items = store.get_many([*STATE_KEYS, trends, *stock_keys])
    stocks = [Stock.of(items[key]) for key in stock_keys if key in items]
    # Every page has "novel" on it, which says nothing about this one.
    subjects = [stock for stock in stocks if stock.word.field != "habits"]
    return page(
        "papers.html",
        items,
        scope=scope,
        listing=listing,
        category=category,
        group=category and group_of(category),
        groups=GROUPS,
        menu=menu(),
        trends=Trends.of(items[trends]) if trends in items else None,
        rows=[Row.of(stock) for stock in subjects[:WORDS_IN_THE_MARGIN]],
    )


@router.get("/categories")
def categories_page() -> Page:
    return page("categories.html", groups=GROUPS, menu=menu())


@router.get("/abs/.+")
def paper_page() -> Page:
    store, text = current().store, router.current_event.path.removeprefix("/abs/")
    try:
        paper = find_paper(store, text)
    except NotFound:
        if paper_id := parse_id(text):
            return page("absent.html", status=404, paper_id=paper_id)
        raise
    stocks = Stock.get_many(store, map(stock_key, paper.words))
    rows = [Row.of(stocks[key]) for key in map(stock_key, paper.words) if key in stocks]
    return page("paper.html", paper=paper, rows=rows, has_maths=has_maths([paper]))


@router.get("/reading-list")
def reading_list() -> Page:
    """The list lives in the browser, which puts it in the address. So it can be cached, and shared."""
    ids = parse_ids(parameter("ids"))
    start = ids.index(parameter("from")) if parameter("from") in ids else 0
    shown, rest = ids[start : start + PAPERS_A_PAGE], ids[start + PAPERS_A_PAGE :]
    papers = read_papers(current().store, shown)
    return page(
        "reading-list.html",
        ids=ids,
        has_maths=has_maths(papers.values()),
        entries=[Entry(papers[one], papers[one].categories[0]) for one in shown if one in papers],
        absent=[one for one in shown if one not in papers],
        following=rest and rest[0],
    )

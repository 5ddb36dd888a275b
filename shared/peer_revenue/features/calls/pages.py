"""A call's page, and the lists: everyone's calls, a word's, and a player's record."""

from datetime import date

from peer_revenue.features.calls.call import LISTINGS, find_call, move_in_words, read_record
from peer_revenue.features.calls.nightly import change_between, course_of
from peer_revenue.features.calls.public import call_view, find_player, read_calls
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.paper import Paper
from peer_revenue.papers.stocks import find_stock
from peer_revenue.runtime import current
from peer_revenue.web.charts import DailyValues, draw_histories
from peer_revenue.web.paper_list import has_maths
from peer_revenue.web.rendering import Page, page
from peer_revenue.web.request import parameter, site_origin

CALLS_A_PAGE = 50


def call_page(call_id: str) -> Page:
    store = current().store
    call = find_call(store, call_id)
    view = call_view(store, call)
    course = course_of(store, call) if call.after <= (read_calendar(store).passed or date.min) else []
    paper = Paper.find(store, call.paper) if call.paper else None
    return page(
        "call.html",
        call=view,
        record=read_record(store, call.account_id),
        paper=paper,
        has_maths=has_maths([paper] if paper else []),
        course=course,
        to_go=LISTINGS - len(course[1:]),
        so_far=course[1:] and move_in_words(change_between(course[0], course[-1])),
        chart=draw_histories(
            [DailyValues("Index", {point.day: float(point.index or 0) for point in course})]
        ),
        address=f"{site_origin()}/calls/{call.id}",
    )


def calls_page(handle: str = "") -> Page:
    store = current().store
    player = find_player(store, handle) if handle else None
    ticker = find_stock(store, parameter("word")).ticker if parameter("word") else ""
    calls, following = read_calls(
        store, CALLS_A_PAGE, parameter("cursor"), ticker, player.id if player else ""
    )
    return page(
        "calls.html",
        calls=calls,
        following=following,
        ticker=ticker,
        handle=player and player.handle,
        record=player and read_record(store, player.id),
    )

"""The rankings, and the shell that a player's browser fills with their portfolio."""

from peer_revenue.features.trading.rankings import read_leaderboard
from peer_revenue.market.portfolio import RANKED_AFTER
from peer_revenue.runtime import current
from peer_revenue.web.rendering import Page, page
from peer_revenue.web.request import parameter


def leaderboard() -> Page:
    period = "month" if parameter("period").lower() == "month" else "all"
    ranks = read_leaderboard(current().store)
    return page("leaderboard.html", leaderboard=ranks, period=period, ranked_after=RANKED_AFTER)


def portfolio() -> Page:
    return page("portfolio.html")

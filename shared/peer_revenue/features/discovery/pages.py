"""The form that proposes a word."""

from peer_revenue.features.discovery.new_words import read_waiting
from peer_revenue.market.typed import proposable
from peer_revenue.runtime import current
from peer_revenue.web.rendering import Page, page
from peer_revenue.web.request import parameter


def propose_page() -> Page:
    store = current().store
    phrase = proposable(parameter("q")) or ""
    return page("propose.html", phrase=phrase, waiting=read_waiting(store).announced(store))

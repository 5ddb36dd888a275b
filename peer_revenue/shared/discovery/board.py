"""Which words the site's board shows."""

from peer_revenue.shared.exchange.stocks import RECENT_LISTINGS, Stock
from peer_revenue.shared.market.quote import DORMANT_BELOW


def on_board(stock: Stock) -> bool:
    """False for a word that has been dormant for the last 20 listings, and that nobody holds or has ordered."""
    long_dormant = len(stock.recent) > RECENT_LISTINGS and max(stock.recent) < DORMANT_BELOW
    return bool(stock.held or stock.queued) or not long_dormant

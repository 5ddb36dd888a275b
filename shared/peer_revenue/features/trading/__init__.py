"""Orders, settlement, the ledger and its audit, and the rankings."""

from peer_revenue.web.declaration import OPTIONAL, TRADE, Feature, api, page, part

FEATURE = Feature(
    feed=[api("GET /leaderboard", "feed_api.get_leaderboard")],
    site=[page("/leaderboard", "pages.leaderboard", "period"), page("/portfolio", "pages.portfolio")],
    search=[part("/portfolio/chart", "parts.worth_chart")],
    orders=[
        api("GET /me", "portfolio_api.me", TRADE),
        api("GET /me/history", "portfolio_api.worth_history", TRADE),
        api("GET /me/trades.csv", "portfolio_api.trades_csv", TRADE),
        api("POST /quotes", "quotes_api.preview_order", OPTIONAL),
        api("GET /quotes/{ticker}", "quotes_api.trading_options", OPTIONAL),
        api("POST /orders", "api.place_order", TRADE, 201),
        api("POST /orders/checks", "api.check_order", TRADE),
        api("GET /orders", "api.list_orders", TRADE),
        api("GET /orders/{id}", "api.get_order", TRADE),
        api("DELETE /orders/{id}", "api.cancel_order", TRADE),
    ],
    personal={"order": [], "placed": [], "mark": []},
)

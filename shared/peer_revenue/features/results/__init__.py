"""A player's news and profit, worked out when they are read."""

from peer_revenue.web.declaration import TRADE, Feature, api

FEATURE = Feature(
    orders=[
        api("GET /me/news", "api.get_news", TRADE),
        api("POST /me/news/looks", "api.post_look", TRADE, 204),
        api("GET /me/profit", "api.get_profit", TRADE),
    ],
    personal={"looks": []},
)

"""A player's news and profit, worked out when they are read."""

from peer_revenue.web.declaration import KEY, Feature, api

FEATURE = Feature(
    orders=[
        api("GET /me/news", "api.get_news", KEY),
        api("POST /me/news/looks", "api.post_look", KEY, 204),
        api("GET /me/profit", "api.get_profit", KEY),
    ],
    personal={"looks": []},
)

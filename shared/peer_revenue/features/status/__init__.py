"""The site itself: its state and health, its static files, and the API's description."""

from peer_revenue.web.declaration import Feature, api, page

FEATURE = Feature(
    feed=[api("GET /health", "api.health"), api("GET /status", "api.status")],
    site=[page("/static/{digest}/{name+}", "pages.static_file"), page("/robots.txt", "pages.robots")],
    orders=[api("GET /openapi.json", "openapi.openapi")],
)

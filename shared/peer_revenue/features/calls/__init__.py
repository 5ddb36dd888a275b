"""Public calls: a player says that a word will rise or fall, and 20 listings later is right or wrong."""

from peer_revenue.web.declaration import TRADE, Feature, api, page

FEATURE = Feature(
    site=[
        page("/calls", "pages.calls_page", "word cursor"),
        page("/calls/{call_id}", "pages.call_page"),
        page("/players/{handle}", "pages.calls_page", "cursor"),
    ],
    orders=[
        api("POST /calls", "api.post_call", TRADE, 201),
        api("GET /calls", "api.list_calls"),
        api("GET /calls/{id}", "api.get_call"),
        api("GET /me/calls", "api.own_record", TRADE),
    ],
    personal={"calls": []},
    download="call.own_calls",
    erase="call.erase_calls",
)

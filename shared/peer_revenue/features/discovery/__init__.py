"""Finding new words each night, and taking players' proposals."""

from peer_revenue.web.declaration import TRADE, Feature, api, page

FEATURE = Feature(
    site=[page("/propose", "pages.propose_page", "q")],
    orders=[
        api("POST /proposals", "api.propose_word", TRADE, 201, 200),
        api("POST /proposals/previews", "api.preview_word", TRADE),
        api("GET /proposals", "api.list_proposals"),
    ],
    personal={"proposals": []},
)

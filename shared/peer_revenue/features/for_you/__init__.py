"""Ranking papers for a reader, related papers, and matching a reader's keywords."""

from peer_revenue.web.declaration import LARGE_BODY_BYTES, LIBRARY, READ, SIGN_IN, Feature, api, page, part

FEATURE = Feature(
    search=[
        api("POST /recommendations", "api.recommend", most_bytes=LARGE_BODY_BYTES),
        api("GET /papers/{id}/related", "api.get_related"),
        api("GET /papers/{archive}/{number}/related", "api.get_old_related"),
        page("/for-you", "pages.for_you_page", "day from to watch limit"),
        part("/recommendations/rows", "parts.ranked_rows"),
        part("/recommendations/titles", "parts.titles"),
        part("/recommendations/marks", "parts.marks"),
        part("/recommendations/mine", "parts.only_mine"),
        page("/for-you/feed.atom", "pages.private_feed", "key", costly=True),
        page("/related/{id+}", "pages.related_page"),
    ],
    orders=[
        api("GET /me/feed", "orders_api.get_feed", READ),
        api("POST /me/feed", "orders_api.post_feed", SIGN_IN, 201),
        api("DELETE /me/feed", "orders_api.delete_feed", LIBRARY, 204),
    ],
    personal={"feed": ["digest"]},
)

"""What is rising and falling, among words and phrases."""

from peer_revenue.web.declaration import Feature, api, page

FEATURE = Feature(
    feed=[
        api("GET /rising", "api.get_rising"),
        api("GET /trends", "api.get_trends"),
        api("GET /words/{ticker}/fields", "api.get_fields"),
    ],
    site=[
        page("/rising", "pages.rising_page", "category period"),
        page("/rising/{name}", "pages.rising_page", "period"),
    ],
)

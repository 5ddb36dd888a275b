"""A day, a span or a search, sorted into named subjects."""

from peer_revenue.web.declaration import Feature, api, page

FEATURE = Feature(
    search=[
        api("GET /overview", "api.get_overview", costly=True),
        page("/overview", "pages.overview_page", "q category from to subject cursor", costly=True),
    ],
)

"""Searches, curves, authors' pages, and watching any of them."""

from peer_revenue.web.declaration import Feature, api, page, part

FEATURE = Feature(
    site=[page("/go", "destinations.go", "q"), page("/go/suggestions", "destinations.suggestions", "q")],
    search=[
        api("GET /search", "api.search_papers"),
        api("GET /curve", "api.get_curve"),
        page("/authors/{name+}", "pages.author_page", "match cursor"),
        page("/curve", "curves.curve_page", "q category from to undated by"),
        page("/curve/data.csv", "curves.curve_data", "q category from to undated by"),
        page("/curve/chart.svg", "curves.curve_figure", "q category from to undated by"),
        page("/search", "pages.search_page", "q category from to undated sort cursor"),
        page("/search/watched", "watching.watched_page", "searches authors from cursor"),
        part("/recommendations/watched", "watching.recent_counts"),
        part("/recommendations/watched/page", "watching.own_page"),
        page("/search/feed.atom", "watching.search_feed", "q category from to cursor", costly=True),
    ],
)

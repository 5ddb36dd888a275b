"""Each day's papers, a paper's page, feeds, and where a reader stopped."""

from peer_revenue.web.declaration import LIBRARY, READ, Feature, api, page

FEATURE = Feature(
    feed=[
        api("GET /categories", "api.list_categories"),
        api("GET /papers", "api.list_papers"),
        api("GET /papers/{id}", "api.get_paper"),
        api("GET /papers/{archive}/{number}", "api.get_old_paper"),
        api("GET /replacements", "api.list_replacements"),
        api("GET /listings/{file}", "downloads.get_listings", costly=True),
    ],
    site=[
        page("/feed.atom", "feeds.front_feed", "watch cursor", costly=True),
        page("/papers/{name}/feed.atom", "feeds.category_feed", "cursor", costly=True),
        page("/words/{ticker}/feed.atom", "feeds.word_feed", "cursor", costly=True),
        page("/new-listings/feed.atom", "feeds.new_words_feed"),
        page("/bibtex", "feeds.bibtex", "ids", costly=True),
        page("/", "pages.front_page", "day cursor watch"),
        page("/papers", "pages.front_page", "day cursor watch"),
        page("/papers/{name}", "pages.category_page", "day cursor"),
        page("/missed", "pages.missed", "from to watch"),
        page("/categories", "pages.categories_page"),
        page("/abs/{id+}", "paper_page.paper_page"),
        page("/replacements", "pages.replacements_page", "day cursor watch"),
    ],
    orders=[
        api("POST /me/paper-requests", "orders_api.post_paper_requests", LIBRARY, 202),
        api("GET /me/paper-requests", "orders_api.get_paper_requests", READ),
        api("GET /me/seen", "orders_api.get_seen", READ),
        api("POST /me/seen/changes", "orders_api.post_seen_changes", LIBRARY),
    ],
    personal={"seen": []},
)

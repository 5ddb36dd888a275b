"""Saved papers, with their tags and notes: keeping, sharing, exporting and bringing in."""

from peer_revenue.web.declaration import (
    LARGE_BODY_BYTES,
    LARGEST_BODY_BYTES,
    LIBRARY,
    READ,
    Feature,
    api,
    form,
    page,
    part,
)

FEATURE = Feature(
    site=[
        page("/library", "pages.library_page"),
        page("/library/shared", "pages.shared_page", "key start"),
        page("/library/shared.bib", "pages.shared_bibtex", "key", costly=True),
        page("/reading-list", "pages.reading_list", "ids start"),
    ],
    search=[
        api("POST /library/matches", "search_api.post_library_matches", most_bytes=LARGE_BODY_BYTES),
        api("POST /library/exports", "search_api.post_library_export", most_bytes=LARGE_BODY_BYTES),
        api("POST /recommendations/references", "search_api.find_cited", most_bytes=LARGE_BODY_BYTES),
        api(
            "POST /library/files", "search_api.post_library_file", most_bytes=LARGEST_BODY_BYTES, costly=True
        ),
        api("POST /closest/missing", "missing.post_missing", most_bytes=LARGE_BODY_BYTES, costly=True),
        form("/closest/missing", "missing_page.missing_page", "references", costly=True),
        part("/library/rows", "parts.post_library_rows"),
    ],
    orders=[
        api("GET /me/library", "api.get_library", READ),
        api("POST /me/library/changes", "api.post_library_changes", LIBRARY),
        api("GET /me/library/links", "api.get_shared_links", READ),
        api("POST /me/library/links", "api.post_shared_link", LIBRARY),
    ],
    personal={"library": [], "library-links": ["link_keys"]},
    download="sharing.own_shared_tags",
    erase="sharing.erase_links",
)

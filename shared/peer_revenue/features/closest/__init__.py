"""Has anyone done this? The papers closest to a question, a draft abstract or a bibliography."""

from peer_revenue.web.declaration import Feature, api, form, page

FEATURE = Feature(
    search=[
        api("POST /closest", "api.post_closest"),
        page("/closest", "pages.closest_page"),
        form("/closest", "pages.answer_page", "q category from to sort"),
    ]
)

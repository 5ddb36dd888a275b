"""The morning mail: subscribing, composing and sending."""

from peer_revenue.web.declaration import ANYONE, SIGN_IN, Feature, api, page

# Where a mail's links lead, under the API. A GET shows a page, and only a POST changes anything.
CONFIRM_PATH, UNSUBSCRIBE_PATH = "/mail/confirmation", "/mail/unsubscription"

FEATURE = Feature(
    site=[page("/mail", "pages.settings"), page("/mail/{step}", "pages.link_step", "token")],
    search=[page("/mail-preview", "preview.preview")],
    orders=[
        api("GET /me/digest", "api.get_digest", SIGN_IN),
        api("PUT /me/digest", "api.put_digest", SIGN_IN),
        api("DELETE /me/digest", "api.delete_digest", SIGN_IN, 204),
        api(f"GET {CONFIRM_PATH}", "api.ask_to_confirm", ANYONE, 303),
        api(f"GET {UNSUBSCRIBE_PATH}", "api.ask_to_unsubscribe", ANYONE, 303),
        api(f"POST {CONFIRM_PATH}", "api.confirm", ANYONE, 200, 303),
        api(f"POST {UNSUBSCRIBE_PATH}", "api.unsubscribe", ANYONE, 200, 303),
    ],
    personal={"digest": ["secret", "links"]},
)

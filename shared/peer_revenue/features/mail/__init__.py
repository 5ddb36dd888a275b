"""The morning mail: subscribing, composing and sending."""

from peer_revenue.web.declaration import ANYONE, SIGN_IN, Feature, api, page

FEATURE = Feature(
    site=[page("/mail", "pages.settings"), page("/mail/{step}", "pages.link_step", "token")],
    search=[page("/mail-preview", "preview.preview")],
    orders=[
        api("GET /me/digest", "api.get_digest", SIGN_IN),
        api("PUT /me/digest", "api.put_digest", SIGN_IN),
        api("DELETE /me/digest", "api.delete_digest", SIGN_IN, 204),
        api("GET /mail/confirmation", "api.ask_to_confirm", ANYONE, 303),
        api("GET /mail/unsubscription", "api.ask_to_unsubscribe", ANYONE, 303),
        api("POST /mail/confirmation", "api.confirm", ANYONE, 200, 303),
        api("POST /mail/unsubscription", "api.unsubscribe", ANYONE, 200, 303),
    ],
    personal={"digest": ["secret", "links"]},
)

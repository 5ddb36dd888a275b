"""Groups of colleagues: their members, league table and list of papers."""

from peer_revenue.web.declaration import LIBRARY, READ, SIGN_IN, Feature, api, page

FEATURE = Feature(
    site=[page("/labs", "pages.lab"), page("/labs/{lab_id}", "pages.lab")],
    orders=[
        api("POST /labs/{id}/papers", "api.suggest", LIBRARY, 201),
        api("POST /labs/{id}/votes", "api.vote", LIBRARY, 204),
        api("POST /labs/{id}/discussions", "api.discuss", LIBRARY, 204),
        api("POST /labs/{id}/removals", "api.withdraw", LIBRARY, 204),
        api("GET /labs/{id}/papers.bib", "api.export", READ),
        api("GET /labs", "api.own_labs", READ),
        api("POST /labs", "api.create", SIGN_IN, 201),
        api("POST /labs/previews", "api.preview"),
        api("POST /labs/joins", "api.join", SIGN_IN, 201),
        api("GET /labs/{id}", "api.read", READ),
        api("PUT /labs/{id}/name", "api.rename", SIGN_IN, 204),
        api("POST /labs/{id}/invites", "api.replace_invite", SIGN_IN, 201),
        api("PUT /labs/{id}/owner", "api.hand_on", SIGN_IN, 204),
        api("DELETE /labs/{id}/members/{handle}", "api.remove_member", SIGN_IN, 204),
        api("DELETE /labs/{id}", "api.delete", SIGN_IN, 204),
    ],
    personal={"labs": []},
    download="views.own_parts_in_labs",
    erase="membership.leave_every_lab",
)

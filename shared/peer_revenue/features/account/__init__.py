"""Signing up and in, preferences, and the download and deletion of all that is a player's."""

from peer_revenue.web.declaration import ANY_KEY, ANYONE, LIBRARY, READ, SIGN_IN, Feature, api, page

# A PUT of the preferences names every saved paper.
EVERY_SAVED_PAPER = 262_144

FEATURE = Feature(
    site=[
        page("/privacy", "pages.privacy"),
        page("/login", "pages.sign_in"),
        page("/signup", "pages.sign_up"),
    ],
    orders=[
        api("POST /accounts", "api.sign_up", ANYONE, 201),
        api("POST /sessions", "api.sign_in", ANYONE, 201),
        api("POST /recoveries", "api.recover", ANYONE, 201),
        api("DELETE /sessions", "api.sign_out", ANY_KEY, 204),
        api("POST /me/password", "api.change_password", SIGN_IN, 204),
        api("POST /me/recovery-code", "api.replace_recovery_code", SIGN_IN, 201),
        api("POST /me/deletion", "api.leave", SIGN_IN, 204),
        api("GET /me/keys", "api.list_keys", SIGN_IN),
        api("POST /me/keys", "api.create_key", SIGN_IN, 201),
        api("DELETE /me/keys/{id}", "api.revoke_key", SIGN_IN, 204),
        api("GET /me/data", "own_data.own_data", SIGN_IN),
        api("GET /me/preferences", "api.get_preferences", READ),
        api("PUT /me/preferences", "api.put_preferences", LIBRARY, most_bytes=EVERY_SAVED_PAPER),
        api("POST /me/preferences/changes", "api.post_changes", LIBRARY),
    ],
    personal={"preferences": []},
)

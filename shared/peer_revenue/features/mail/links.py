"""The paths, under the API, that a mail's links lead to. A GET shows a page, and only a POST changes anything."""

# The token goes in the query, which no log keeps.
CONFIRM_PATH = "/mail/confirmation"
UNSUBSCRIBE_PATH = "/mail/unsubscription"


def token_link(site: str, path: str, token: str) -> str:
    return f"{site}/api/v1{path}?token={token}"

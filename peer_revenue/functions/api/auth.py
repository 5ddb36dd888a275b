"""Who is calling: a bearer token, or in a browser a cookie that scripts cannot read."""

from aws_lambda_powertools.shared.cookies import Cookie, SameSite
from aws_lambda_powertools.utilities.data_classes.common import BaseProxyEvent

from peer_revenue.functions.client import site_origin
from peer_revenue.functions.runtime import current
from peer_revenue.shared.accounts.tokens import SESSION_LIFE, Caller, authenticate
from peer_revenue.shared.errors import Forbidden, Unauthenticated

COOKIE = "peer_revenue_session"
SIGNED_IN: list[dict[str, list[str]]] = [{"bearer": []}]


def caller(event: BaseProxyEvent) -> Caller:
    scheme, _, secret = event.headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer":
        secret = event.resolved_cookies_field.get(COOKIE, "")
        if secret and event.http_method != "GET":
            require_own_origin(event)
    if not secret:
        raise Unauthenticated("not_signed_in", "Authorization: send `Bearer TOKEN`, or sign in.")
    return authenticate(current().store, secret.strip(), current().clock())


def require_own_origin(event: BaseProxyEvent) -> None:
    """A browser sends the cookie whichever page asks it to, so the page must be ours."""
    if event.headers.get("origin") != site_origin(event):
        raise Forbidden("wrong_origin", f"Origin: a browser's sign-in works only on {site_origin(event)}.")


def session_cookie(event: BaseProxyEvent, token: str | None) -> Cookie:
    """With None, the cookie that signs the browser out."""
    return Cookie(
        COOKIE,
        token or "",
        path="/api/",
        http_only=True,
        secure=site_origin(event).startswith("https:"),
        same_site=SameSite.STRICT_MODE,
        max_age=int(SESSION_LIFE.total_seconds()) if token else -1,
    )

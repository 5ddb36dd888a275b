"""What the site keeps, and the addresses at which people expect to sign in."""

from peer_revenue.runtime import current
from peer_revenue.web.rendering import Page, page, redirect


def privacy() -> Page:
    contact = (current().contact or "").strip().removeprefix("mailto:")
    return page("privacy.html", contact=contact)


def sign_in() -> Page:
    return redirect("/portfolio#sign-in")


def sign_up() -> Page:
    return redirect("/portfolio")

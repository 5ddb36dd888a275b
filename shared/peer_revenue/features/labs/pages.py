"""The shell that a member's browser fills with their lab. It is the same for everyone, so it can be cached."""

from peer_revenue.features.labs.demo import DEMO_INVITE
from peer_revenue.web.rendering import Page, page


def lab(lab_id: str = "") -> Page:
    return page("labs.html", demo_invite=DEMO_INVITE)

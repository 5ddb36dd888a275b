"""The address of an account's private feed."""

from datetime import datetime

from pydantic import Field

from peer_revenue.features.for_you.for_accounts import new_feed_key, read_feed_key, revoke_feed_key
from peer_revenue.model import Model
from peer_revenue.runtime import current
from peer_revenue.web.auth import caller
from peer_revenue.web.request import site_origin


class FeedState(Model):
    created: datetime | None = Field(description="When its address was made. Null if there is none.")


class NewFeed(FeedState):
    url: str = Field(description="Shown only this once.")


def get_feed() -> FeedState:
    """Whether you have a private feed."""
    found = read_feed_key(current().store, caller().account)
    return FeedState(created=found.created if found else None)


def post_feed() -> NewFeed:
    """A new address for your private feed, in place of any other."""
    now = current().clock()
    code = new_feed_key(current().store, caller().account, now)
    return NewFeed(created=now, url=f"{site_origin()}/for-you/feed.atom?key={code}")


def delete_feed() -> None:
    """Revoke your private feed."""
    revoke_feed_key(current().store, caller().account.id)

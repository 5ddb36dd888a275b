"""For you away from a browser: an account's interests, and the key to its private feed."""

from datetime import datetime

from peer_revenue.accounts.account import Account, personal_key, unless_closing
from peer_revenue.accounts.links import code_digest, code_of, follow, new_secret
from peer_revenue.accounts.preferences import read_preferences
from peer_revenue.arxiv.ids import parse_id
from peer_revenue.errors import NotFound
from peer_revenue.features.library.stored import saved_ids
from peer_revenue.search.interests import Interests
from peer_revenue.store.base import Delete, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried


class FeedKey(Record):
    """Only a hash of the feed's code is stored."""

    KEY = personal_key("{account_id}", "feed")
    account_id: str
    digest: str
    # Like a sign-in, it ends when the password is changed or recovered.
    epoch: int
    created: datetime


def read_feed_key(store: Store, account: Account) -> FeedKey | None:
    found = FeedKey.find(store, account.id)
    return found if found and found.epoch == account.epoch else None


@retried
def new_feed_key(store: Store, account: Account, now: datetime) -> str:
    """Returns the code. The one before stops working."""
    code = code_of(account.id, new_secret())
    made = FeedKey(account_id=account.id, digest=code_digest(code), epoch=account.epoch, created=now)
    store.write([made.put_regardless(), unless_closing(store, account.id)])
    return code


def revoke_feed_key(store: Store, account_id: str) -> None:
    store.write([Delete(FeedKey.key_of(account_id))])


def owner_of_feed(store: Store, code: str) -> str:
    """The account's id."""
    found = follow(store, FeedKey, code, lambda key: [key.digest])
    account = found and Account.find(store, found.account_id)
    if not (found and account and found.epoch == account.epoch):
        raise NotFound(
            "unknown_feed",
            "This feed’s address is wrong, or was revoked. Get a new one on the page For you.",
            field="key",
        )
    return found.account_id


def interests_of(store: Store, account_id: str) -> Interests:
    """For an account's feed and its mail. A browser sends its own with each request."""
    lists = read_preferences(store, account_id)
    return Interests(
        saved=saved_ids(store, account_id),
        dismissed=list(filter(None, map(parse_id, lists.dismissed))),
        watch=lists.watch,
        keywords=lists.keywords,
        authors=lists.authors,
        searches=lists.searches,
    )

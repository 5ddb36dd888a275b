"""The secret in the address of an account's private feed. Only its hash is stored."""

import re
import secrets
from datetime import datetime

from peer_revenue.accounts.account import Account, personal_key, read_account, unless_closing
from peer_revenue.accounts.tokens import digest_of
from peer_revenue.errors import NotFound
from peer_revenue.store.base import Delete, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

_SECRET = re.compile(r"(\w{1,64})\.[\w-]{1,64}", re.ASCII)


class FeedKey(Record):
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
def new_feed_key(store: Store, account_id: str, now: datetime) -> str:
    """Returns the secret. The one before stops working."""
    secret, epoch = f"{account_id}.{secrets.token_urlsafe(24)}", read_account(store, account_id).epoch
    made = FeedKey(account_id=account_id, digest=digest_of(secret), epoch=epoch, created=now)
    store.write([made.put_regardless(), unless_closing(store, account_id)])
    return secret


def revoke_feed_key(store: Store, account_id: str) -> None:
    store.write([Delete(FeedKey.key_of(account_id))])


def owner_of_feed(store: Store, secret: str) -> str:
    """The account's id."""
    match = _SECRET.fullmatch(secret)
    account = match and Account.find(store, match[1])
    found = account and read_feed_key(store, account)
    if not (found and secrets.compare_digest(found.digest, digest_of(secret))):
        raise NotFound(
            "unknown_feed",
            "This feed’s address is wrong, or was revoked. Get a new one on the page For you.",
            field="key",
        )
    return found.account_id

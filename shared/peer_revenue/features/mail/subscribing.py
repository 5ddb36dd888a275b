"""Asking for the mail, confirming an address, and unsubscribing. Nothing here waits for a mail server."""

import re
import secrets
from datetime import date, datetime, timedelta

from peer_revenue.accounts import throttle
from peer_revenue.accounts.account import unless_closing
from peer_revenue.accounts.throttle import Limit
from peer_revenue.accounts.tokens import digest_of
from peer_revenue.errors import NotFound
from peer_revenue.features.mail.mailboxes import refund_confirmation
from peer_revenue.features.mail.subscription import (
    Frequency,
    PendingConfirmation,
    Subscription,
    read_subscription,
    subscriber_key,
)
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.base import Put, Store
from peer_revenue.store.retry import retried

FOR_AN_ACCOUNT = Limit("confirmation mails for one account", 5, 86_400)
FOR_A_CLIENT = Limit("confirmation mails asked for from one network address", 40, 3600)
# The same request within this time is a second click, or a reply that was lost.
REPEAT_WITHIN = timedelta(hours=1)
LINK_DAYS = 7


def subscribe(
    store: Store, account_id: str, email: str, every: Frequency, client: str, now: datetime
) -> None:
    """A new address takes the place of the old one at once, and gets no digest until it is confirmed."""
    if confirm := _needs_confirming(read_subscription(store, account_id), email, now):
        throttle.spend(store, FOR_AN_ACCOUNT, account_id, now)
        throttle.spend(store, FOR_A_CLIENT, client, now)
    _save(store, account_id, email, every, now, confirm=confirm)


def _needs_confirming(subscription: Subscription | None, email: str, now: datetime) -> bool:
    if not subscription or subscription.email.lower() != email.lower():
        return True
    just_asked = subscription.asked and now < subscription.asked + REPEAT_WITHIN
    return not (subscription.state == "on" or (subscription.state == "unconfirmed" and just_asked))


@retried
def _save(
    store: Store, account_id: str, email: str, every: Frequency, now: datetime, *, confirm: bool
) -> None:
    subscription = read_subscription(store, account_id) or Subscription(
        account_id=account_id, secret=secrets.token_hex(16)
    )
    subscription.every, queued = every, []
    if confirm and _needs_confirming(subscription, email, now):
        subscription.state, subscription.email, subscription.asked = "unconfirmed", email, now
        subscription.restored = False
        pending = PendingConfirmation(account_id=account_id, asked=now, next_try=now)
        queued.append((PendingConfirmation.get(store, pending.key) or pending).asked_again(now))
    store.write([subscription.put(), *queued, unless_closing(store, account_id)])


def new_confirmation_token(subscription: Subscription, now: datetime) -> str:
    """Only its digest goes into the subscription, so nobody but the mailbox's owner can learn it."""
    token = f"{subscription.account_id}.{secrets.token_hex(16)}"
    subscription.links = {digest: end for digest, end in subscription.links.items() if end > now}
    subscription.links[_link_digest(subscription, token)] = now + timedelta(days=LINK_DAYS)
    return token


def _link_digest(subscription: Subscription, token: str) -> str:
    """With the address, so that a link confirms only the one that it was sent to."""
    return digest_of(f"{token} {subscription.email.lower()}")


def _named_by(store: Store, token: str) -> Subscription | None:
    found = re.fullmatch(r"([0-9a-f]{16})\.[0-9a-f]{32}", token)
    return read_subscription(store, found[1]) if found else None


@retried
def confirm_address(store: Store, token: str, now: datetime) -> None:
    """The first mail follows the next settlement."""
    subscription = _named_by(store, token)
    if (
        not subscription
        or subscription.state not in ("unconfirmed", "on")
        or subscription.links.get(_link_digest(subscription, token), now) <= now
    ):
        raise NotFound("unknown_link", "This link has expired, or is for another address. Ask for a new one.")
    if subscription.state == "unconfirmed":
        calendar = read_calendar(store)
        # After a restore, arXiv's days that were mailed before it have yet to settle again.
        mailed = subscription.claimed if calendar.population == "arxiv" else date.min
        subscription.claimed = subscription.covered = max(calendar.settled or date.min, mailed)
        subscription.state, subscription.seen, subscription.restored = "on", None, False
        store.write([subscription.put(), Put(subscriber_key(subscription.account_id), "{}", expect=None)])
        refund_confirmation(store, subscription.email)


def find_by_unsubscribe_token(store: Store, token: str) -> Subscription:
    subscription = _named_by(store, token)
    if not subscription or not secrets.compare_digest(subscription.unsubscribe_token, token):
        raise NotFound("unknown_link", "This link is incomplete, or its account has been deleted.")
    return subscription


@retried
def unsubscribe(store: Store, account_id: str) -> None:
    """Erases the address."""
    if (subscription := read_subscription(store, account_id)) and subscription.state != "off":
        subscription.state, subscription.email, subscription.asked = "off", "", None
        store.write([subscription.put()])

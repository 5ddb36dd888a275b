"""A player's subscription. It is the only item that holds their address, and it is erased with the account."""

import re
import secrets
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import Field

from peer_revenue.accounts import throttle
from peer_revenue.accounts.account import personal_key, unless_closing
from peer_revenue.accounts.throttle import Limit
from peer_revenue.accounts.tokens import digest_of
from peer_revenue.arxiv.schedule import newest_announced
from peer_revenue.errors import NotFound
from peer_revenue.features.mail.mailboxes import refund_confirmation
from peer_revenue.features.results.looks import Seen
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

Frequency = Literal["day", "week"]
SubscriptionState = Literal["off", "unconfirmed", "on", "stopped"]
# The ids of accounts whose mail is on. The mailer drops those that no longer are.
SUBSCRIBERS = "mail#subscribers"
OUTBOX = "mail#confirmations"
FRIDAY = 4


class Subscription(Record):
    KEY = personal_key("{account_id}", "digest")
    account_id: str
    # It can only unsubscribe, and never changes, so that the link in any old mail works.
    secret: str = Field(repr=False)
    state: SubscriptionState = "off"
    email: str = Field(default="", repr=False)
    every: Frequency = "day"
    asked: datetime | None = None
    # It was on in a backup, and waits to be confirmed again.
    restored: bool = False
    # Digests of the confirmation links that were sent, each with its end.
    links: dict[str, datetime] = {}
    # The last settled day for which a mail was begun. No second one is, unless the first is known not to have left.
    claimed: date = date.min
    # The last day that a mail is known to have told of. It is earlier only while sending, or after a crash.
    covered: date = date.min
    # How the player stood at that mail.
    seen: Seen | None = None

    @property
    def unsubscribe_token(self) -> str:
        return f"{self.account_id}.{self.secret}"

    def is_due(self, settled: date) -> bool:
        """A weekly mail follows Friday's listing, or the next one if Friday had none."""
        friday = settled - timedelta(days=(settled.weekday() - FRIDAY) % 7)
        return self.state == "on" and self.claimed < (settled if self.every == "day" else friday)


class PendingConfirmation(Record):
    KEY = Key(OUTBOX, "{account_id}")
    account_id: str
    asked: datetime
    next_try: datetime

    def asked_again(self, now: datetime) -> Put:
        return self.model_copy(update={"asked": now, "next_try": now}).put()


def subscriber_key(account_id: str) -> Key:
    return Key(SUBSCRIBERS, account_id)


def read_subscription(store: Store, account_id: str) -> Subscription | None:
    return Subscription.find(store, account_id)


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


def ask_again(put: Put, now: datetime) -> list[Put]:
    """What to restore in place of one item of a backup."""
    # It may have been sent since.
    if put.key.pk == OUTBOX:
        return []
    if put.key != Subscription.key_of(put.key.pk.partition("#")[2]):
        return [put]
    subscription = Subscription.model_validate_json(put.body)
    if subscription.state != "on":
        return [put]
    subscription.state, subscription.restored, subscription.links = "unconfirmed", True, {}
    # The old site may have mailed any day up to this one, which the restored store has yet to catch up with.
    subscription.claimed = newest_announced(now)
    pending = PendingConfirmation(account_id=subscription.account_id, asked=now, next_try=now)
    return [replace(put, body=subscription.model_dump_json()), replace(pending.put(), expect=None)]

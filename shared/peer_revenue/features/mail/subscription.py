"""A player's subscription: asking for the mail, confirming an address, and unsubscribing.

It is the only item that holds their address, and it is erased with the account. Nothing here waits for a mail server.
"""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import Field

from peer_revenue.accounts import throttle
from peer_revenue.accounts.account import ROSTER, personal_key, read_account, unless_closing
from peer_revenue.accounts.links import code_digest, code_of, follow, new_secret
from peer_revenue.accounts.throttle import Limit
from peer_revenue.arxiv.schedule import newest_announced
from peer_revenue.clock import must_wait
from peer_revenue.errors import NotFound
from peer_revenue.features.mail.mailboxes import lift_stops, refund_confirmation
from peer_revenue.features.results.looks import Seen
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record, each_item
from peer_revenue.store.retry import retried

Frequency = Literal["day", "week"]
SubscriptionState = Literal["off", "unconfirmed", "on", "stopped"]
# The ids of accounts whose mail is on. The mailer drops those that no longer are.
SUBSCRIBERS = "mail#subscribers"
OUTBOX = "mail#confirmations"
FRIDAY = 4
FOR_AN_ACCOUNT = Limit("confirmations_by_account", "confirmation mails for one account", 5, 86_400)
FOR_A_CLIENT = Limit(
    "confirmations_by_client", "confirmation mails asked for from one network address", 40, 3600
)
# The same request within this time is a second click, or a reply that was lost.
REPEAT_WITHIN = timedelta(hours=1)
LINK_DAYS = 7
PAPERS_REMEMBERED = 200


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
    # The last papers mailed as new, oldest first. A late cross-list is in a second listing, and must not come again.
    mailed: list[str] = []

    @property
    def unsubscribe_token(self) -> str:
        return code_of(self.account_id, self.secret)

    def live_links(self, now: datetime) -> dict[str, datetime]:
        return {one: end for one, end in self.links.items() if must_wait(end, now, timedelta(days=LINK_DAYS))}

    def is_due(self, settled: date) -> bool:
        """A weekly mail follows Friday's listing, or the next one if Friday had none."""
        friday = settled - timedelta(days=(settled.weekday() - FRIDAY) % 7)
        return self.state == "on" and self.claimed < (settled if self.every == "day" else friday)


class PendingConfirmation(Record):
    KEY = Key(OUTBOX, "{account_id}")
    account_id: str
    asked: datetime
    next_try: datetime


def subscriber_key(account_id: str) -> Key:
    return Key(SUBSCRIBERS, account_id)


def _queued(store: Store, account_id: str, now: datetime) -> Put:
    pending = PendingConfirmation(account_id=account_id, asked=now, next_try=now)
    pending.revision = pending.load(store).revision
    return pending.put()


def subscribe(
    store: Store, account_id: str, email: str, every: Frequency, client: str, now: datetime
) -> None:
    """A new address takes the place of the old one at once, and gets no digest until it is confirmed."""
    if confirm := _needs_confirming(Subscription.find(store, account_id), email, now):
        throttle.spend(store, FOR_AN_ACCOUNT, account_id, now)
        throttle.spend(store, FOR_A_CLIENT, client, now)
    _save(store, account_id, email, every, now, confirm=confirm)


def _needs_confirming(subscription: Subscription | None, email: str, now: datetime) -> bool:
    if not subscription or subscription.email != email:
        return True
    just_asked = subscription.asked and must_wait(subscription.asked + REPEAT_WITHIN, now, REPEAT_WITHIN)
    return not (subscription.state == "on" or (subscription.state == "unconfirmed" and just_asked))


@retried
def _save(
    store: Store, account_id: str, email: str, every: Frequency, now: datetime, *, confirm: bool
) -> None:
    subscription = Subscription(account_id=account_id, secret=new_secret()).load(store)
    subscription.every, queued = every, []
    if confirm and _needs_confirming(subscription, email, now):
        subscription.state, subscription.email, subscription.asked = "unconfirmed", email, now
        subscription.restored = False
        queued.append(_queued(store, account_id, now))
    store.write([subscription.put(), *queued, unless_closing(store, account_id)])


def new_confirmation_token(subscription: Subscription, now: datetime) -> str:
    """Only its digest goes into the subscription, so nobody but the mailbox's owner can learn it."""
    token = code_of(subscription.account_id, new_secret())
    subscription.links = subscription.live_links(now)
    # A link confirms only the address that it was sent to.
    subscription.links[code_digest(token, subscription.email.lower())] = now + timedelta(days=LINK_DAYS)
    return token


@retried
def confirm_address(store: Store, token: str, now: datetime) -> None:
    """The first mail follows the next settlement."""
    subscription = follow(
        store,
        Subscription,
        token,
        digests=lambda one: one.live_links(now),
        bound_to=lambda one: one.email.lower(),
    )
    if not subscription or subscription.state not in ("unconfirmed", "on"):
        raise NotFound("unknown_link", "This link has expired, or is for another address. Ask for a new one.")
    if subscription.state == "unconfirmed":
        calendar = read_calendar(store)
        # After a restore, arXiv's days that were mailed before it have yet to settle again.
        mailed = subscription.claimed if calendar.population == "arxiv" else date.min
        subscription.claimed = subscription.covered = max(calendar.settled or date.min, mailed)
        entries = read_account(store, subscription.account_id).ledger_length
        subscription.seen, subscription.restored = Seen(day=subscription.covered, entries=entries), False
        _turn_on(store, subscription)
        refund_confirmation(store, subscription.email)


def _turn_on(store: Store, subscription: Subscription) -> None:
    subscription.state = "on"
    store.write([subscription.put(), Put(subscriber_key(subscription.account_id), "{}", expect=None)])


def find_by_unsubscribe_token(store: Store, token: str) -> Subscription:
    subscription = follow(store, Subscription, token, lambda one: [code_digest(one.unsubscribe_token)])
    if not subscription:
        raise NotFound("unknown_link", "This link is incomplete, or its account has been deleted.")
    return subscription


@retried
def unsubscribe(store: Store, account_id: str) -> None:
    """Erases the address."""
    if (subscription := Subscription.find(store, account_id)) and subscription.state != "off":
        subscription.state, subscription.email, subscription.asked = "off", "", None
        subscription.mailed = []
        store.write([subscription.put()])


@retried
def resume_address(store: Store, email: str, now: datetime) -> list[Subscription]:
    """Undoes a stop, and returns the subscriptions that have the address. An unconfirmed one is asked again."""
    keys = (Subscription.key_of(item.key.sk) for item in each_item(store, ROSTER))
    found = [one for one in Subscription.get_many(store, keys).values() if one.email.lower() == email.lower()]
    lift_stops(store, [email, *(one.email for one in found)])
    for subscription in found:
        if subscription.state == "stopped":
            _turn_on(store, subscription)
        elif subscription.state == "unconfirmed":
            store.write([_queued(store, subscription.account_id, now)])
    return found


def ask_again(put: Put, now: datetime) -> list[Put]:
    """What to restore in place of one item of a backup.

    A backup cannot know who has unsubscribed since, or which mails have gone out. So a restore asks everyone again.
    """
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
    return [replace(put, body=subscription.model_dump_json()), pending.put_regardless()]

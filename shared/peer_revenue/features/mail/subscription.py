"""A player's subscription. It is the only item that holds their address, and it is erased with the account."""

from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import Field

from peer_revenue.accounts.account import personal_key
from peer_revenue.features.results.looks import Seen
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record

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

"""What is known of a mailbox, whichever account names it: its recent confirmations, and whether it has been stopped.

Both are kept under a hash, and expire.
"""

from datetime import datetime, timedelta
from typing import Literal

from peer_revenue.accounts import throttle
from peer_revenue.accounts.throttle import Limit
from peer_revenue.accounts.tokens import digest_of
from peer_revenue.errors import TooMany
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record

StopReason = Literal["bounce", "complaint"]
CONFIRMATION_LIMITS = (
    Limit("unanswered confirmations to one mailbox in a day", 1, 86_400),
    Limit("unanswered confirmations to one mailbox in a month", 3, 30 * 86_400),
)
STOP_DAYS = 90


class StoppedAddress(Record):
    KEY = Key("mail#stopped#{digest}", "-")
    digest: str
    reason: StopReason
    until: datetime


def stop_address(store: Store, email: str, reason: StopReason, now: datetime) -> None:
    """A subscription that meets the stop ends, and does not start again when the stop does."""
    stop = StoppedAddress(
        digest=digest_of(email.lower()), reason=reason, until=now + timedelta(days=STOP_DAYS)
    )
    store.write([stop.put_regardless(expires=int(stop.until.timestamp()))])


def stop_reason(store: Store, email: str, now: datetime) -> StopReason | None:
    stop = StoppedAddress.get(store, StoppedAddress.key_of(digest_of(email.lower())))
    return stop.reason if stop and now < stop.until else None


def _mailbox(email: str) -> str:
    """Many hosts deliver a.da+x@ to ada@, so such spellings share one limit."""
    name, _, domain = email.lower().rpartition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"


def spend_confirmation(store: Store, email: str, now: datetime) -> bool:
    try:
        for limit in CONFIRMATION_LIMITS:
            throttle.spend(store, limit, _mailbox(email), now)
    except TooMany:
        return False
    return True


def refund_confirmation(store: Store, email: str) -> None:
    """For one that was answered, or never left."""
    for limit in CONFIRMATION_LIMITS:
        throttle.refund(store, limit, _mailbox(email))

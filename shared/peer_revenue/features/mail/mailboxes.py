"""What is known of a mailbox, whichever account names it: its recent confirmations, and whether it has been stopped.

Both are kept under a hash, and expire.
"""

import logging
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from typing import Literal

from peer_revenue.accounts import throttle
from peer_revenue.accounts.throttle import Limit
from peer_revenue.accounts.tokens import digest_of
from peer_revenue.clock import must_wait
from peer_revenue.errors import TooMany
from peer_revenue.store.base import Delete, Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import write_all

log = logging.getLogger(__name__)
StopReason = Literal["bounce", "complaint"]
DAY, MONTH = 86_400, 30 * 86_400
FOR_AN_ADDRESS = (
    Limit("address_daily", "unanswered confirmations to one address in a day", 1, DAY),
    Limit("address_monthly", "unanswered confirmations to one address in a month", 3, MONTH),
)
# For all the spellings that may be one mailbox. These leave room to correct a spelling that was not.
FOR_A_MAILBOX = (
    Limit("mailbox_daily", "unanswered confirmations to one mailbox in a day", 3, DAY),
    Limit("mailbox_monthly", "unanswered confirmations to one mailbox in a month", 6, MONTH),
)
STOP_DAYS = 90


class StoppedAddress(Record):
    KEY = Key("mail#stopped#{digest}", "-")
    digest: str
    reason: StopReason
    until: datetime


def stop_address(
    store: Store, email: str, reason: StopReason, now: datetime, *, any_case: bool = True
) -> None:
    """A subscription that meets the stop ends, and does not start again when the stop does."""
    until = now + timedelta(days=STOP_DAYS)
    stop = StoppedAddress(digest=digest_of(email.lower() if any_case else email), reason=reason, until=until)
    store.write([stop.put_regardless(expires=int(until.timestamp()))])
    log.warning("An address was stopped, for a %s.", reason)


def _stops_of(email: str) -> set[Key]:
    return {StoppedAddress.key_of(digest_of(spelling)) for spelling in (email, email.lower())}


def lift_stops(store: Store, emails: Iterable[str]) -> None:
    write_all(store, map(Delete, set().union(*map(_stops_of, emails))))


def stop_reason(store: Store, email: str, now: datetime) -> StopReason | None:
    stops = StoppedAddress.get_many(store, _stops_of(email)).values()
    longest = timedelta(days=STOP_DAYS)
    return min((stop.reason for stop in stops if must_wait(stop.until, now, longest)), default=None)


def _limits_on(email: str) -> list[tuple[Limit, str]]:
    name, _, domain = email.lower().rpartition("@")
    # Many hosts deliver A.da+x@ to ada@.
    mailbox = f"{name.partition('+')[0].replace('.', '')}@{domain}"
    return [*((limit, email) for limit in FOR_AN_ADDRESS), *((limit, mailbox) for limit in FOR_A_MAILBOX)]


def spend_confirmation(store: Store, email: str, now: datetime) -> bool:
    """One that any limit refuses counts against none."""
    with ExitStack() as refunds, suppress(TooMany):
        for limit, name in _limits_on(email):
            throttle.spend(store, limit, name, now)
            refunds.callback(throttle.refund, store, limit, name)
        refunds.pop_all()
        return True
    return False


def refund_confirmation(store: Store, email: str) -> None:
    """For one that was answered, or never left."""
    for limit, name in _limits_on(email):
        throttle.refund(store, limit, name)

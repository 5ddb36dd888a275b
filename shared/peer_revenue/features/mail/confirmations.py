"""Sends the confirmations that players have asked for, each at most once."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from peer_revenue.features.mail.mailboxes import (
    refund_confirmation,
    spend_confirmation,
    stop_address,
    stop_reason,
)
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.mail.subscribing import new_confirmation_token
from peer_revenue.features.mail.subscription import (
    OUTBOX,
    PendingConfirmation,
    Subscription,
    read_subscription,
)
from peer_revenue.features.mail.transport import MailBounced, MailDeferred, MailServerDown, Transport
from peer_revenue.store.base import Conflict, Store
from peer_revenue.store.record import each_item

log = logging.getLogger(__name__)
SHORTEST_PAUSE, LONGEST_PAUSE = timedelta(seconds=10), timedelta(minutes=15)
GIVE_UP_AFTER = timedelta(days=2)


def send_confirmations(
    store: Store, transport: Transport, sender: Sender, now: datetime, has_time: Callable[[], bool]
) -> None:
    for pending in map(PendingConfirmation.of, each_item(store, OUTBOX)):
        if not has_time():
            return
        if pending.next_try <= now:
            # Another worker has it, or the player has just changed their mind.
            with suppress(Conflict):
                _attend_to(store, transport, sender, pending, now)


def _attend_to(
    store: Store, transport: Transport, sender: Sender, pending: PendingConfirmation, now: datetime
) -> None:
    subscription = read_subscription(store, pending.account_id)
    if not subscription or subscription.state != "unconfirmed" or stop_reason(store, subscription.email, now):
        store.write([pending.delete()])
        return
    try:
        _send(store, transport, sender, pending, subscription, now)
    except MailBounced:
        stop_address(store, subscription.email, "bounce", now)
    except MailDeferred as cause:
        log.warning("A confirmation was put off: %s.", cause)
        waited = now - pending.asked
        pending.next_try = now + min(max(waited, SHORTEST_PAUSE), LONGEST_PAUSE)
        store.write([pending.delete() if waited > GIVE_UP_AFTER else pending.put()])


def _send(
    store: Store,
    transport: Transport,
    sender: Sender,
    pending: PendingConfirmation,
    subscription: Subscription,
    now: datetime,
) -> None:
    transport.address(subscription.email)
    token = new_confirmation_token(subscription, now)
    store.write([pending.delete(), subscription.put()])
    # Past the limit it is dropped unannounced. A refusal would tell one player that another had named this address.
    if not spend_confirmation(store, subscription.email, now):
        return
    try:
        transport.deliver(sender.confirmation(subscription, token, now))
    except (MailDeferred, MailServerDown):
        refund_confirmation(store, subscription.email)
        pending.revision = 0
        store.write([pending.put()])
        pending.revision = 1
        raise

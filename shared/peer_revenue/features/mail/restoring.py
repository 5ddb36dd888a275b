"""A backup cannot know who has unsubscribed since, or which mails have gone out. So a restore asks everyone again."""

from dataclasses import replace
from datetime import datetime

from peer_revenue.arxiv.schedule import newest_announced
from peer_revenue.features.mail.subscription import (
    OUTBOX,
    PendingConfirmation,
    Subscription,
)
from peer_revenue.store.base import Put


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

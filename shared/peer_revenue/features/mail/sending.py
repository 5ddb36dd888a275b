"""One subscriber's digest, sent at most once.

Neither SMTP nor SES can be asked whether a mail was taken. So a write claims the day before the mail leaves, and is
undone only if the server says no. After a crash or a lost answer, the next mail covers that day too.
"""

import logging
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from peer_revenue.clock import Clock
from peer_revenue.errors import NotReady
from peer_revenue.features.mail.digest import Digest
from peer_revenue.features.mail.mailboxes import stop_address, stop_reason
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.mail.subscription import Subscription, read_subscription
from peer_revenue.features.mail.transport import MailBounced, MailDeferred, MailServerDown, Transport
from peer_revenue.store.base import Conflict, Store, Unavailable
from peer_revenue.store.retry import retried

log = logging.getLogger(__name__)
Delivery = Literal["sent", "nothing to send", "put off", "changed meanwhile"]


@dataclass(frozen=True)
class DigestSender:
    store: Store
    transport: Transport
    sender: Sender
    clock: Clock
    day: date
    compose: Callable[[Subscription], Digest]

    def send(self, subscription: Subscription) -> Delivery:
        now = self.clock()
        try:
            if stop_reason(self.store, subscription.email, now):
                self.store.write([subscription.model_copy(update={"state": "stopped"}).put()])
            elif self._send(subscription, now):
                return "sent"
        except MailBounced:
            stop_address(self.store, subscription.email, "bounce", now)
        except MailDeferred as cause:
            log.warning("A digest was put off: %s.", cause)
            return "put off"
        except Conflict:
            return "changed meanwhile"
        return "nothing to send"

    def _send(self, subscription: Subscription, now: datetime) -> bool:
        digest, message = self._write(subscription, now)
        done: dict[str, object] = {"claimed": self.day, "covered": self.day, "seen": digest.seen}
        if not message:
            self.store.write([subscription.model_copy(update=done).put()])
            return False
        self.transport.address(subscription.email)
        self.store.write([subscription.model_copy(update={"claimed": self.day}).put()])
        try:
            self.transport.deliver(message)
        except (MailDeferred, MailServerDown):
            self._end_claim(subscription.account_id, {"claimed": subscription.claimed})
            raise
        self._end_claim(subscription.account_id, done)
        return True

    def _write(self, subscription: Subscription, now: datetime) -> tuple[Digest, bytes | None]:
        try:
            digest = self.compose(subscription)
            return digest, None if digest.is_empty else self.sender.digest(subscription, digest, now)
        except (NotReady, Unavailable):
            raise
        except Exception as error:
            # One reader's fault must not hold up the rest. Its message could say what they read, so it is left out.
            log.error("A digest could not be written.\n%s", "".join(traceback.format_tb(error.__traceback__)))
            raise MailDeferred(type(error).__name__) from None

    @retried
    def _end_claim(self, account_id: str, changes: dict[str, object]) -> None:
        subscription = read_subscription(self.store, account_id)
        if subscription and subscription.claimed == self.day > subscription.covered:
            self.store.write([subscription.model_copy(update=changes).put()])

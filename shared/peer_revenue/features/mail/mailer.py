"""One run of the mailer: the waiting confirmations, and then digests for as long as there is time."""

import logging
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from peer_revenue.clock import Clock
from peer_revenue.errors import NotReady
from peer_revenue.features.mail.composing import Composer
from peer_revenue.features.mail.mailboxes import (
    refund_confirmation,
    spend_confirmation,
    stop_address,
    stop_reason,
)
from peer_revenue.features.mail.messages import Digest, Sender
from peer_revenue.features.mail.progress import MailProgress, read_progress
from peer_revenue.features.mail.subscription import (
    OUTBOX,
    SUBSCRIBERS,
    PendingConfirmation,
    Subscription,
    new_confirmation_token,
    read_subscription,
    subscriber_key,
)
from peer_revenue.features.mail.transport import (
    MailBounced,
    MailDeferred,
    MailServerDown,
    MailUnanswered,
    Transport,
)
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.changes import LISTED, read_notes
from peer_revenue.runtime import Runtime
from peer_revenue.store.base import Check, Conflict, Delete, Store, Unavailable
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import retried

log = logging.getLogger(__name__)
BATCH = 100


class Mailer:
    def __init__(self, transport: Transport, sender: Sender) -> None:
        self._transport, self._sender = transport, sender
        # Kept from one run to the next, until the morning's mail is out.
        self._composer: Composer | None = None

    def run(self, runtime: Runtime, has_time: Callable[[], bool] = lambda: True) -> str | None:
        """Returns why no mail can be sent, if that is so."""
        store, calendar, failure = runtime.store, read_calendar(runtime.store), None
        if not calendar.is_writable:
            return None
        try:
            # A conflict is another worker's note of its place. One worker is enough.
            with closing(self._transport), suppress(Conflict):
                send_confirmations(store, self._transport, self._sender, runtime.clock(), has_time)
                # While more days are on their way, as in an import or after an outage, one mail will cover them all.
                # Until the market has reopened, a player's queued orders have no outcome to tell.
                if calendar.settled and calendar.open_until and not calendar.awaited:
                    self._send_digests(runtime, calendar.settled, has_time)
        except (MailServerDown, MailUnanswered, NotReady) as error:
            failure = str(error)
            if isinstance(error, NotReady):
                self._composer = None
        return _note_failure(store, failure, runtime.clock())

    def _send_digests(self, runtime: Runtime, day: date, has_time: Callable[[], bool]) -> None:
        store, progress = runtime.store, read_progress(runtime.store)
        progress.begin_round_if_due(day, runtime.clock())
        # Until the listing is indexed, a search would find nothing new.
        if progress.day != day or progress.after is None or read_notes(store, LISTED, 1):
            self._composer = None
            return
        if not self._composer or self._composer.until != day:
            self._composer = Composer(runtime, day)
        digests = DigestSender(
            store, self._transport, self._sender, runtime.clock, day, self._composer.compose
        )
        while progress.after is not None and has_time():
            try:
                _send_batch(digests, progress, has_time)
            except (MailServerDown, MailUnanswered):
                with suppress(Conflict):
                    store.write([progress.put()])
                raise
            progress.write(store)


def _send_batch(digests: "DigestSender", progress: MailProgress, has_time: Callable[[], bool]) -> None:
    store = digests.store
    # "!" sorts before any character of an id, so this starts just after the last one.
    ids = [item.key.sk for item in store.query(SUBSCRIBERS, low=f"{progress.after}!", limit=BATCH)]
    found = Subscription.get_many(store, map(Subscription.key_of, ids))
    for account_id in ids:
        if not has_time():
            return
        subscription = found.get(Subscription.key_of(account_id))
        if not subscription or subscription.state != "on":
            _drop(store, account_id, subscription)
        elif subscription.is_due(digests.day):
            delivery = digests.send(subscription)
            progress.sent += delivery == "sent"
            progress.put_off += delivery == "put off"
            progress.unfinished |= delivery in ("put off", "changed meanwhile")
        else:
            # Another worker is sending it, and may yet give it back.
            progress.unfinished |= subscription.claimed == digests.day > subscription.covered
        progress.after = account_id
    if len(ids) < BATCH:
        progress.end_round(digests.clock())


def _drop(store: Store, account_id: str, subscription: Subscription | None) -> None:
    unchanged = subscription.unchanged() if subscription else Check(Subscription.key_of(account_id), 0)
    with suppress(Conflict):
        store.write([Delete(subscriber_key(account_id)), unchanged])


@retried
def _note_failure(store: Store, failure: str | None, now: datetime) -> str | None:
    progress = read_progress(store)
    failure = failure or ("every digest so far has been put off" if progress.is_all_put_off else None)
    if progress.failure != failure:
        log.warning("Mail is %s", f"waiting: {failure}" if failure else "no longer waiting.")
        progress.failure, progress.failing_since = (
            failure,
            (progress.failing_since or now) if failure else None,
        )
        store.write([progress.put()])
    return failure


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

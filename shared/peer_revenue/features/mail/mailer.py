"""One run of the mailer: the waiting confirmations, and then digests for as long as there is time.

Each mail is sent at most once. Neither SMTP nor SES can be asked whether one was taken, so a write claims it before it
leaves, and is undone only if the server says no. After a crash or a lost answer, the next digest covers that day too.
"""

import logging
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from peer_revenue.clock import Clock, is_in_the_future, must_wait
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
    PAPERS_REMEMBERED,
    SUBSCRIBERS,
    PendingConfirmation,
    Subscription,
    new_confirmation_token,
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
Delivery = Literal["sent", "nothing to send", "put off", "changed meanwhile"]
BATCH = 100
# For a confirmation that is put off.
SHORTEST_PAUSE, LONGEST_PAUSE = timedelta(seconds=10), timedelta(minutes=15)
GIVE_UP_AFTER = timedelta(days=2)


class Mailer:
    def __init__(self, transport: Transport, sender: Sender) -> None:
        self._transport, self._sender = transport, sender
        # Kept from one run to the next, until the morning's mail is out.
        self._composer: Composer | None = None

    def run(self, runtime: Runtime, has_time: Callable[[], bool] = lambda: True) -> str | None:
        """Returns why mail is waiting, if it is."""
        store, calendar, failure, put_off = runtime.store, read_calendar(runtime.store), None, False
        if not calendar.is_writable:
            return None
        post = _Post(store, self._transport, self._sender, runtime.clock, has_time)
        try:
            # A conflict is another worker's note of its place. One worker is enough.
            with closing(self._transport), suppress(Conflict):
                put_off = post.send_confirmations()
                # While more days are on their way, as in an import or after an outage, one mail will cover them all.
                # Until the market has reopened, a player's queued orders have no outcome to tell.
                if calendar.settled and calendar.open_until and not calendar.awaited:
                    self._send_digests(runtime, post, calendar.settled)
        except (MailServerDown, MailUnanswered, NotReady) as error:
            failure = str(error)
            if isinstance(error, NotReady):
                self._composer = None
        return _note_failure(store, failure, runtime.clock(), confirmation_put_off=put_off)

    def _send_digests(self, runtime: Runtime, post: "_Post", day: date) -> None:
        store, progress = runtime.store, read_progress(runtime.store)
        progress.begin_round_if_due(day, runtime.clock())
        # Until the listing is indexed, a search would find nothing new.
        if progress.day != day or progress.after is None or read_notes(store, LISTED, 1):
            self._composer = None
            return
        if not self._composer or self._composer.until != day:
            self._composer = Composer(runtime, day)
        while progress.after is not None and post.has_time():
            try:
                post.send_batch(self._composer, progress)
            except (MailServerDown, MailUnanswered):
                with suppress(Conflict):
                    store.write([progress.put()])
                raise
            progress.write(store)


@retried
def _note_failure(
    store: Store, failure: str | None, now: datetime, *, confirmation_put_off: bool
) -> str | None:
    progress = read_progress(store)
    if not failure and progress.is_behind:
        failure = "a digest has been put off" if progress.sent else "every digest so far has been put off"
    # Anyone can ask for one to an address that puts it off. That is no fault of a site whose digests go out.
    if not failure and confirmation_put_off and not progress.sent:
        failure = "a confirmation has been put off"
    if progress.failure != failure or is_in_the_future(progress.failing_since or now, now):
        log.warning("Mail is %s", f"waiting: {failure}" if failure else "no longer waiting.")
        progress.failure = failure
        progress.failing_since = min(progress.failing_since or now, now) if failure else None
        store.write([progress.put()])
    return failure


@dataclass(frozen=True)
class _Post:
    """What one run sends with."""

    store: Store
    transport: Transport
    sender: Sender
    clock: Clock
    has_time: Callable[[], bool]

    def send_confirmations(self) -> bool:
        """Returns whether any is waiting to be tried again."""
        now, put_off = self.clock(), False
        for pending in map(PendingConfirmation.of, each_item(self.store, OUTBOX)):
            if not self.has_time():
                break
            # Another worker has it, or the player has just changed their mind.
            with suppress(Conflict):
                if not must_wait(pending.next_try, now, LONGEST_PAUSE):
                    self._attend_to(pending, now)
                put_off |= must_wait(pending.next_try, now, LONGEST_PAUSE)
        return put_off

    def _attend_to(self, pending: PendingConfirmation, now: datetime) -> None:
        subscription = Subscription.find(self.store, pending.account_id)
        is_wanted = subscription and subscription.state == "unconfirmed"
        if not (subscription and is_wanted) or stop_reason(self.store, subscription.email, now):
            self.store.write([pending.delete()])
            return
        try:
            self._send_confirmation(pending, subscription, now)
        except MailBounced:
            # Some hosts have ada@ and no ADA@, and the player may be about to correct it.
            stop_address(self.store, subscription.email, "bounce", now, any_case=False)
        except MailDeferred as cause:
            log.warning("A confirmation was put off: %s.", cause)
            pending.asked = min(pending.asked, now)
            waited = now - pending.asked
            pending.next_try = now + min(max(waited, SHORTEST_PAUSE), LONGEST_PAUSE)
            self.store.write([pending.delete() if waited > GIVE_UP_AFTER else pending.put()])

    def _send_confirmation(
        self, pending: PendingConfirmation, subscription: Subscription, now: datetime
    ) -> None:
        self.transport.address(subscription.email)
        token = new_confirmation_token(subscription, now)
        self.store.write([pending.delete(), subscription.put()])
        # Past the limit it is dropped unannounced. A refusal would tell one player that another had named this address.
        if not spend_confirmation(self.store, subscription.email, now):
            return
        try:
            self.transport.deliver(self.sender.confirmation(subscription, token, now))
        except (MailDeferred, MailServerDown):
            refund_confirmation(self.store, subscription.email)
            pending.revision = 0
            pending.write(self.store)
            raise

    def send_batch(self, composer: Composer, progress: MailProgress) -> None:
        # "!" sorts before any character of an id, so this starts just after the last one.
        ids = [item.key.sk for item in self.store.query(SUBSCRIBERS, low=f"{progress.after}!", limit=BATCH)]
        found = Subscription.get_many(self.store, map(Subscription.key_of, ids))
        for account_id in ids:
            if not self.has_time():
                return
            subscription = found.get(key := Subscription.key_of(account_id))
            if not subscription or subscription.state != "on":
                unchanged = subscription.unchanged() if subscription else Check(key, 0)
                with suppress(Conflict):
                    self.store.write([Delete(subscriber_key(account_id)), unchanged])
            elif subscription.is_due(composer.until):
                delivery = self._try_digest(composer, subscription)
                progress.sent += delivery == "sent"
                progress.put_off += delivery == "put off"
                progress.unfinished |= delivery in ("put off", "changed meanwhile")
            else:
                # Another worker is sending it, and may yet give it back.
                progress.unfinished |= subscription.claimed == composer.until > subscription.covered
            progress.after = account_id
        if len(ids) < BATCH:
            progress.end_round(self.clock())

    def _try_digest(self, composer: Composer, subscription: Subscription) -> Delivery:
        now = self.clock()
        try:
            if stop_reason(self.store, subscription.email, now):
                self._change(subscription, state="stopped")
            elif self._send_digest(composer, subscription, now):
                return "sent"
        except MailBounced:
            stop_address(self.store, subscription.email, "bounce", now)
        except MailDeferred as cause:
            log.warning("A digest was put off: %s.", cause)
            return "put off"
        except Conflict:
            return "changed meanwhile"
        return "nothing to send"

    def _send_digest(self, composer: Composer, subscription: Subscription, now: datetime) -> bool:
        day, (digest, message) = composer.until, self._write(composer, subscription, now)
        mailed = [*subscription.mailed, *digest.new][-PAPERS_REMEMBERED:]
        done = {"claimed": day, "covered": day, "seen": digest.seen, "mailed": mailed}
        if not message:
            self._change(subscription, **done)
            return False
        self.transport.address(subscription.email)
        self._change(subscription, claimed=day)
        try:
            self.transport.deliver(message)
        except (MailDeferred, MailServerDown):
            self._end_claim(subscription.account_id, day, claimed=subscription.claimed)
            raise
        self._end_claim(subscription.account_id, day, **done)
        return True

    def _write(
        self, composer: Composer, subscription: Subscription, now: datetime
    ) -> tuple[Digest, bytes | None]:
        try:
            digest = composer.compose(subscription)
            return digest, None if digest.is_empty else self.sender.digest(subscription, digest, now)
        except (NotReady, Unavailable):
            raise
        except Exception as error:
            # One reader's fault must not hold up the rest. Its message could say what they read, so it is left out.
            log.error("A digest could not be written.\n%s", "".join(traceback.format_tb(error.__traceback__)))
            raise MailDeferred(type(error).__name__) from None

    @retried
    def _end_claim(self, account_id: str, day: date, **changes: object) -> None:
        subscription = Subscription.find(self.store, account_id)
        if subscription and subscription.claimed == day > subscription.covered:
            self._change(subscription, **changes)

    def _change(self, subscription: Subscription, **changes: object) -> None:
        self.store.write([subscription.model_copy(update=changes).put()])

"""One run of the mailer: the waiting confirmations, and then digests for as long as there is time."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date, datetime

from peer_revenue.errors import NotReady
from peer_revenue.features.mail.composing import Composer
from peer_revenue.features.mail.confirmations import send_confirmations
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.mail.progress import MailProgress, read_progress
from peer_revenue.features.mail.sending import DigestSender
from peer_revenue.features.mail.subscription import (
    SUBSCRIBERS,
    Subscription,
    subscriber_key,
)
from peer_revenue.features.mail.transport import MailServerDown, MailUnanswered, Transport
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.changes import LISTED, read_notes
from peer_revenue.runtime import Runtime
from peer_revenue.store.base import Check, Conflict, Delete, Store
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


def _send_batch(digests: DigestSender, progress: MailProgress, has_time: Callable[[], bool]) -> None:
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

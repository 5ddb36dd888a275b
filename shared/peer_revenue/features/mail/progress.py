"""How far the mailer has come through the subscribers, so that the next run goes on from there."""

from datetime import date, datetime, timedelta

from peer_revenue.clock import must_wait
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record

PROGRESS = Key("meta", "mail")
# The pause before another round doubles each time, so the last is about 17 hours after the first.
FIRST_PAUSE, MOST_ROUNDS = timedelta(seconds=15), 13


class MailProgress(Record):
    KEY = PROGRESS
    day: date = date.min
    # The last subscriber attended to: "" at the start of a round, and None between rounds.
    after: str | None = None
    rounds: int = 0
    # Whether this round has left someone for the next.
    unfinished: bool = False
    next_round: datetime | None = None
    # Of this day's digests, counting each try.
    sent: int = 0
    put_off: int = 0
    # Why mail is waiting, and since when.
    failure: str | None = None
    failing_since: datetime | None = None

    def begin_round_if_due(self, settled: date, now: datetime) -> None:
        if settled > self.day:
            self.day, self.rounds, self.sent, self.put_off = settled, 0, 0, 0
        elif not self.next_round or must_wait(self.next_round, now, FIRST_PAUSE * 2**self.rounds):
            return
        self.after, self.unfinished, self.next_round = "", False, None

    def end_round(self, now: datetime) -> None:
        if self.unfinished and self.rounds + 1 < MOST_ROUNDS:
            self.next_round = now + FIRST_PAUSE * 2**self.rounds
        self.after, self.rounds = None, self.rounds + 1

    @property
    def is_behind(self) -> bool:
        """Whether a digest that was put off has yet to go. It stays so after the last round."""
        return bool(self.put_off and (self.unfinished or self.after is not None))

    def hours_failing(self, now: datetime) -> float:
        return (now - self.failing_since) / timedelta(hours=1) if self.failing_since else 0


def read_progress(store: Store) -> MailProgress:
    return MailProgress.get(store, PROGRESS) or MailProgress()

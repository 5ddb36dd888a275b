"""When a player last looked at their result. It is one small item, so every browser tells them the same."""

from datetime import date

from peer_revenue.accounts.account import personal_key
from peer_revenue.model import Model
from peer_revenue.store.base import Store
from peer_revenue.store.record import Record


class Seen(Model):
    """How things stood when a player was told: the last settled listing, their ledger's length and their place."""

    day: date
    entries: int = 0
    place: int | None = None
    # Words are added some time after their listing settles. These tickers had been.
    new_words: list[str] = []
    # So are calls resolved. This many of theirs had been, if that is known.
    results: int | None = None


class Looks(Record):
    KEY = personal_key("{account_id}", "looks")
    account_id: str
    latest: Seen
    # The last look before that listing settled, so that its news stays up until the next.
    before: Seen | None = None


def last_look_before(store: Store, account_id: str, day: date) -> Seen | None:
    looks = Looks.find(store, account_id)
    if not looks:
        return None
    return looks.latest if looks.latest.day < day else looks.before

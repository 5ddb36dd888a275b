"""The papers of a day, or of several."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from peer_revenue.arxiv.taxonomy import canonical_category, is_known
from peer_revenue.features.for_you.background import Background
from peer_revenue.features.for_you.stored_terms import RECENT_LISTINGS, Listings
from peer_revenue.papers.calendar import Seal, read_calendar
from peer_revenue.papers.lists import (
    EVERYTHING,
    DayList,
    category_list,
    list_partition,
    read_day_lists,
    word_list,
)
from peer_revenue.search.scope import read_scope
from peer_revenue.store.base import STREAMED_PARTITION, Store

# The most papers whose terms are counted for one request, as they are not among the stored ones.
MOST_COUNTED_NOW = 3000


@dataclass(frozen=True)
class Span:
    since: date
    until: date
    # Newest first. Of a long span, only the newest.
    listings: Listings
    # The cross-lists among them, which first appeared before.
    older: list[str]
    # If set, the span has papers up to this day that are in none of `listings`. The index finds the best of them.
    rest_until: date | None

    @property
    def ids(self) -> list[str]:
        return [paper_id for ids in self.listings.values() for paper_id in ids]


def span_days(store: Store, since: str | None, until: str | None) -> tuple[date, date]:
    """As typed. With neither it is the newest listing, and with only `since` it runs to that."""
    scope = read_scope(store, None, (since or "").strip() or until, until)
    last = scope.until or max(read_calendar(store).latest or date.min, scope.since or date.min)
    return scope.since or last, last


def read_span(store: Store, background: Background, since: date, until: date) -> Span:
    days = day_lists(store, EVERYTHING, since, until)
    listings: Listings = {}
    older, room, rest_until = [], MOST_COUNTED_NOW, None
    for listed in days:
        ids = listed.new + listed.cross
        room -= len(ids) * (listed.day not in background.days)
        if listings and (room < 0 or len(listings) == RECENT_LISTINGS):
            rest_until = listed.day
            break
        listings[listed.day] = ids
        older += listed.cross
    else:
        # Before the first listing there may be the back catalogue.
        if not store.query(list_partition(EVERYTHING), high=str(since), limit=1):
            rest_until = min(listings, default=until)
    return Span(since, until, listings, older, rest_until)


def day_lists(
    store: Store, name: str, since: date, until: date, most: int = RECENT_LISTINGS + 1
) -> list[DayList]:
    """Newest first. By default, one more than are ever ranked whole."""
    return read_day_lists(store, name, since, until, most)


def listing_before(store: Store, day: date) -> date | None:
    """That day, if it has a listing, or else the nearest before it."""
    return next((listed.day for listed in day_lists(store, EVERYTHING, date.min, day, 1)), None)


def listing_after(store: Store, day: date) -> date | None:
    items = store.query(list_partition(EVERYTHING), low=str(day), limit=1)
    return date.fromisoformat(items[0].key.sk) if items else None


def recent_days(store: Store) -> list[date]:
    """Of the newest listings, newest first."""
    seals = map(Seal.of, store.query(STREAMED_PARTITION, reverse=True, limit=RECENT_LISTINGS))
    return [seal.day for seal in seals if seal.outcome == "listed"]


def watched_category(name: str) -> str | None:
    """Letter case matters only where a name could be both: `math` is the archive, and `MATH` a word."""
    category = canonical_category(name)
    return category if category and ("." in category or (is_known(category) and not name.isupper())) else None


def watched_ticker(name: str) -> str:
    return name.strip().removeprefix("$").upper()


def watched_list(name: str) -> str:
    category = watched_category(name)
    return category_list(category) if category else word_list(watched_ticker(name))


def ids_in(lists: Iterable[DayList]) -> set[str]:
    return {paper_id for listed in lists for paper_id in listed.new + listed.cross}

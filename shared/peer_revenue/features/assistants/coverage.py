"""Which dates the store covers, so that "nothing found" is not taken for "nothing exists"."""

from datetime import date, timedelta
from functools import lru_cache

from peer_revenue.papers.calendar import Seal, read_calendar
from peer_revenue.papers.holdings import CATALOGUE_IDS, whole_months
from peer_revenue.search.scope import last_day
from peer_revenue.store.base import STREAMED_PARTITION, Store
from peer_revenue.store.record import each_item

# A weekend with a holiday is no gap.
LONGEST_PAUSE = timedelta(days=4)
SPANS_NAMED = 5


def covered_spans(store: Store) -> list[tuple[date, date]]:
    """It reads no index, which a cold function would have to fetch."""
    months = [(month, last_day(month, "month")) for month in whole_months(store)]
    listings = _listings(store, read_calendar(store).revision)
    spans: list[tuple[date, date]] = []
    for first, last in sorted(months + listings):
        if spans and first - spans[-1][1] <= LONGEST_PAUSE:
            first, last = spans[-1][0], max(last, spans.pop()[1])
        spans.append((first, last))
    return spans


def coverage(store: Store) -> str:
    spans = covered_spans(store)
    named = [f"{first} to {last}" for first, last in spans[-SPANS_NAMED:]]
    oldest = [str(first) for first, _ in spans[:-SPANS_NAMED]]
    oldest += [item.key.sk[:7] for item in store.query(CATALOGUE_IDS, limit=1)]
    if oldest and (not spans or min(oldest) < f"{spans[0][0]:%Y-%m}" or len(spans) > SPANS_NAMED):
        named.append(f"some other papers since {min(oldest)[:7]}")
    return ", ".join(named) or "no dates yet"


# No day is sealed without a change to the calendar.
@lru_cache(maxsize=1)
def _listings(store: Store, _revision: int) -> list[tuple[date, date]]:
    seals = map(Seal.of, each_item(store, STREAMED_PARTITION))
    return [(seal.day, seal.day) for seal in seals if seal.outcome != "skipped"]

"""The months of which the back catalogue has every paper. Any other month is partial, unless listings cover it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, timedelta

from peer_revenue.arxiv.ids import OLD_ARCHIVES, id_month
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

WHOLE_MONTHS = Key("catalogue", "whole months")
# arXiv numbers each month's papers from 1, and leaves a few numbers unused.
LEAST_SHARE_OF_NUMBERS = 0.99
# Well under any month since April 2007, when ids lost their archive. A sample of a month's first papers has fewer.
FEWEST_IN_A_MODERN_MONTH = 3000


class WholeMonths(Record):
    KEY = WHOLE_MONTHS
    # Their first days.
    months: list[date] = []


def whole_months(store: Store) -> set[date]:
    return set((WholeMonths.get(store, WHOLE_MONTHS) or WholeMonths()).months)


@retried
def mark_whole(store: Store, months: Collection[date]) -> None:
    """Only once all their papers are stored."""
    record = WholeMonths.get(store, WHOLE_MONTHS) or WholeMonths()
    if (merged := sorted({*record.months, *months})) != record.months:
        record.months = merged
        store.write([record.put()])


class SeenIds:
    """Tells from the ids in some files which months they hold whole. A file may be cut short, filtered or sampled."""

    def __init__(self) -> None:
        # For `2507.` or `hep-th/9711`, the numbers seen, as bits.
        self._numbers: dict[str, int] = defaultdict(int)

    def add(self, paper_id: str) -> None:
        length = paper_id.index("/") + 5 if "/" in paper_id else 5
        self._numbers[paper_id[:length]] |= 1 << int(paper_id[length:])

    def whole_months(self) -> list[date]:
        by_month = defaultdict(list)
        for series in self._numbers:
            if month := id_month(series):
                by_month[month].append(series)
        has_every_archive = {series.partition("/")[0] for series in self._numbers} >= OLD_ARCHIVES

        def is_whole(all_series: list[str]) -> bool:
            held = sum(self._numbers[series].bit_count() for series in all_series)
            issued = sum(self._numbers[series].bit_length() - 1 for series in all_series)
            is_enough = has_every_archive if "/" in all_series[0] else held >= FEWEST_IN_A_MODERN_MONTH
            return is_enough and held >= LEAST_SHARE_OF_NUMBERS * issued

        # Only the next month's papers show that the files did not stop within this one.
        return sorted(month for month in by_month if _next(month) in by_month and is_whole(by_month[month]))


def _next(month: date) -> date:
    return (month + timedelta(days=31)).replace(day=1)

"""The terms of the newest listings, stored so that a cold function need not read 20,000 papers to rank one day.

They only save time: whatever is missing or out of date is counted from the papers.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from datetime import date
from hashlib import sha256
from typing import Self

import numpy as np

from peer_revenue.features.for_you import terms
from peer_revenue.features.for_you.terms import GAP, TermCounts, count_papers, count_texts
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.lists import EVERYTHING, DayList, list_partition
from peer_revenue.papers.paper import read_papers
from peer_revenue.store.base import STREAMED_PARTITION, Delete, Item, Key, Store, Unavailable
from peer_revenue.store.record import Record
from peer_revenue.store.retry import batched, retried, write_all

# The newest listings are those that reach either.
RECENT_PAPERS, RECENT_LISTINGS = 20_000, 60
# So that the longest papers would still fit in one item.
PAPERS_A_PART = 80
PROGRESS = Key("ranking", "terms")

Listings = dict[date, list[str]]


class TermsPart(Record):
    KEY = Key("ranking#{name}", "-")
    name: str
    digest: str = ""
    # Both as little-endian numbers of 32 bits, in base64.
    packed: str = ""
    lengths: str = ""

    @property
    def counts(self) -> TermCounts:
        return TermCounts(*(np.frombuffer(b64decode(text), "<u4") for text in (self.packed, self.lengths)))

    @classmethod
    def of(cls, item: Item) -> Self:
        try:
            return super().of(item)
        except Unavailable:
            return cls(name="damaged")


class TermsProgress(Record):
    KEY = PROGRESS
    edition: str = ""
    # Each stored part's digest, by its name.
    parts: dict[str, str] = {}


def _digest(value: object) -> str:
    return sha256(repr((terms.VERSION, value)).encode()).hexdigest()[:16]


def _parts(listings: Listings) -> dict[str, list[str]]:
    return {
        f"{day}#{number}": part
        for day, ids in listings.items()
        for number, part in enumerate(batched(ids, PAPERS_A_PART))
    }


def recent_edition(store: Store) -> str:
    """Changes whenever one of the newest listings does."""
    seals = store.query(STREAMED_PARTITION, reverse=True, limit=RECENT_LISTINGS)
    return _digest([(seal.key.sk, seal.revision) for seal in seals])


def recent_listings(store: Store) -> Listings:
    listings: Listings = {}
    for item in store.query(list_partition(EVERYTHING), reverse=True, limit=RECENT_LISTINGS):
        if sum(map(len, listings.values())) < RECENT_PAPERS:
            listed = DayList.of(item)
            listings[listed.day] = listed.new + listed.cross
    return listings


def listing_terms(store: Store, listings: Listings) -> TermCounts:
    """Of each listing's papers in turn."""
    parts = _parts(listings)
    stored = {part.digest: part for part in TermsPart.get_many(store, map(TermsPart.key_of, parts)).values()}
    found = [(stored.get(_digest(ids)), ids) for ids in parts.values()]
    return TermCounts.join([part.counts if part else read_terms(store, ids) for part, ids in found])


def read_terms(store: Store, ids: Sequence[str]) -> TermCounts:
    papers = read_papers(store, ids)
    if len(papers) == len(ids):
        return count_papers(papers[one] for one in ids)
    return TermCounts.join(
        [count_papers([papers[one]]) if one in papers else count_texts([[GAP]]) for one in ids]
    )


@retried
def store_recent_terms(store: Store, has_time: Callable[[], bool] = lambda: True) -> None:
    """Safe to stop anywhere, and to run again."""
    calendar, edition = read_calendar(store), recent_edition(store)
    progress = TermsProgress.get(store, PROGRESS) or TermsProgress()
    if progress.edition == edition or not (calendar.latest and calendar.is_writable):
        return
    wanted = _parts(recent_listings(store))
    write_all(store, (Delete(TermsPart.key_of(name)) for name in progress.parts if name not in wanted))
    progress.parts = {name: digest for name, digest in progress.parts.items() if name in wanted}
    for name, ids in wanted.items():
        if progress.parts.get(name) != _digest(ids):
            if not has_time():
                break
            packed, lengths = (
                b64encode(one.astype("<u4").tobytes()).decode() for one in read_terms(store, ids)
            )
            part = TermsPart(name=name, digest=_digest(ids), packed=packed, lengths=lengths)
            store.write([part.put_regardless()])
            progress.parts[name] = part.digest
    else:
        progress.edition = edition
    store.write([progress.put()])

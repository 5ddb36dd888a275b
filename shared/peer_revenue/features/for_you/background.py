"""The newest papers. They say how rare a term is, and what else a subject's papers say.

There is a fixed number of them, so a ranking costs the same however large the archive grows.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from weakref import WeakKeyDictionary

import numpy as np

from peer_revenue.features.for_you.stored_terms import (
    Listings,
    listing_terms,
    recent_edition,
    recent_listings,
)
from peer_revenue.features.for_you.terms import TermCounts, Terms
from peer_revenue.features.for_you.vectors import Postings, TermOrder, Vector, Vectors, Weights
from peer_revenue.store.base import Store

# The part of its weight that is left to a term which no two papers share. Most are chance pairs of words.
UNSHARED = 0.3
# How many papers' postings a warm function keeps, at about 3 KB each.
PAPERS_KEPT = 40_000
THEME_PAPERS, THEME_TERMS = 1500, 100


class Background:
    def __init__(self, edition: str, listings: Listings, counts: TermCounts) -> None:
        self.edition, self.days = edition, set(listings)
        self.rows = {
            paper_id: row for row, paper_id in enumerate(one for ids in listings.values() for one in ids)
        }
        order, size = TermOrder.of(counts.terms), len(counts.lengths)
        papers = np.diff(order.starts)
        shared = papers > 1
        self._unshared = UNSHARED * np.log(size / 2 + 2)
        rarities = np.where(shared, np.log((size + 2) / (papers + 1)), self._unshared).astype(np.float32)
        self._rarities = Vector(order.terms[shared], rarities[shared])
        self.vectors = Vectors(counts, order.spread(rarities))
        self.postings = Postings(self.vectors, order)
        sums = np.add.reduceat(self.vectors.weights[order.order], order.starts[:-1])
        self.average = Vector(order.terms[shared], sums[shared] / max(size, 1))
        self._kept: OrderedDict[Hashable, Postings] = OrderedDict()

    def rarities(self, terms: Terms) -> Weights:
        known = self._rarities.weights_of(terms)
        return np.where(known > 0, known, self._unshared).astype(np.float32)

    def vectors_of(self, counts: TermCounts) -> Vectors:
        return Vectors(counts, self.rarities(counts.terms))

    def postings_of(self, counts: TermCounts) -> Postings:
        order = TermOrder.of(counts.terms)
        return Postings(Vectors(counts, order.spread(self.rarities(order.terms))), order)

    def theme_of(self, ids: Iterable[str]) -> Vector:
        """What the recent papers among these say more often than the rest do."""
        rows = sorted(self.rows[one] for one in ids if one in self.rows)[:THEME_PAPERS]
        if not rows:
            return self.average.heaviest(THEME_TERMS)
        total = Vector.sum([self.vectors[row] for row in rows])
        more = total.weights / len(rows) - self.average.weights_of(total.terms)
        return Vector(total.terms, more).heaviest(THEME_TERMS).unit()

    def kept_postings(self, key: Hashable, count: Callable[[], TermCounts]) -> Postings:
        """Every reader of a day shares its postings. Those unused for longest make room."""
        if key not in self._kept:
            self._kept[key] = self.postings_of(count())
        self._kept.move_to_end(key)
        while len(self._kept) > 1 and sum(one.size + 1 for one in self._kept.values()) > PAPERS_KEPT:
            self._kept.popitem(last=False)
        return self._kept[key]


_backgrounds: WeakKeyDictionary[Store, Background] = WeakKeyDictionary()


def read_background(store: Store) -> Background:
    edition, kept = recent_edition(store), _backgrounds.get(store)
    if not kept or kept.edition != edition:
        listings = recent_listings(store)
        kept = _backgrounds[store] = Background(edition, listings, listing_terms(store, listings))
    return kept

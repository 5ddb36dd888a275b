"""Counts any set of recent papers by listing and category, and measures how far its share has moved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.features.discovery.recent_papers import RecentPapers, read_terms
from peer_revenue.market.bursts import KEPT_LISTINGS, Share, surprise
from peer_revenue.papers.lists import EVERYTHING

MIN_CHANGE = 1.15


class Census:
    """Of the papers that were counted. A category here may also be an archive, or "all"."""

    def __init__(self, window: RecentPapers) -> None:
        @cache
        def places(categories: str, age: int) -> list[tuple[str, int]]:
            return [(name, age) for name in (EVERYTHING, *with_archives(categories.split()))]

        self.listings = len(window.ages)
        self.places = {
            paper_id: places(categories, window.ages[part.day])
            for part in read_terms(window.store, list(window.ages))
            for paper_id, categories in zip(part.ids, part.categories, strict=True)
        }
        self.totals = self.count(self.places)

    def count(self, ids: Iterable[str]) -> dict[str, list[int]]:
        """By category and then age, how many of the papers there are."""
        counts: dict[str, list[int]] = defaultdict(lambda: [0] * self.listings)
        found = Counter(chain.from_iterable(self.places.get(paper_id, ()) for paper_id in ids))
        for (category, age), papers in found.items():
            counts[category][age] = papers
        return dict(counts)

    def within(self, ids: Iterable[str], category: str, ages: range) -> list[str]:
        wanted = {(category, age) for age in ages}
        return [paper_id for paper_id in ids if not wanted.isdisjoint(self.places.get(paper_id, ()))]


class Move(NamedTuple):
    """The last `listings` against those before them."""

    listings: int
    recent: Share
    before: Share
    # About a z-score squared: positive for a rise, negative for a fall, and 0 for a small change.
    strength: float

    @property
    def higher(self) -> Share:
        return self.recent if self.strength > 0 else self.before

    @property
    def higher_ages(self) -> range:
        return range(self.listings) if self.strength > 0 else range(self.listings, KEPT_LISTINGS)


def measure(counts: Sequence[int], totals: Sequence[int], listings: int) -> Move:
    """Tells a trend from noise, from each listing's papers, newest first.

    Thousands of phrases are tested in each category, so chance alone moves many.
    The strength is G, divided by how much more than chance the counts vary from one listing to the next. So one
    volume of proceedings is not a trend.
    """
    periods = [(counts[:listings], totals[:listings]), (counts[listings:], totals[listings:])]
    recent, before = shares = [Share(sum(papers), sum(total)) for papers, total in periods]
    low, high = sorted(share.per_thousand for share in shares)
    if not (recent.total and before.total and high) or high < MIN_CHANGE * low:
        return Move(listings, recent, before, 0)
    varied = expected = 0.0
    for share, period in zip(shares, periods, strict=True):
        rate = share.papers / share.total
        varied += sum((papers - rate * total) ** 2 for papers, total in zip(*period, strict=True))
        expected += share.papers * (1 - rate)
    strength = surprise(recent, before) / (varied / expected if varied > expected > 0 else 1)
    return Move(listings, recent, before, strength if recent.per_thousand == high else -strength)

"""Which listing and which categories each recent paper is in, so that any set of papers can be counted by both."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain

from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.features.discovery.listing_terms import read_terms
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.papers.lists import EVERYTHING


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

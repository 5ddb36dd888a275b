"""Which of the hundreds of thousands of terms that papers put forward are worth asking the index about."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from peer_revenue.features.discovery.listing_terms import SEPARATOR, read_terms
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.trends.census import Census
from peer_revenue.market.bursts import Share, surprise
from peer_revenue.papers.lists import EVERYTHING
from peer_revenue.text.terms import DEFINES

MIN_NOMINATIONS = 4
# Low, since a phrase is in several times as many abstracts as titles.
SURPRISE_IN_ALL, SURPRISE_IN_A_CATEGORY = 3, 7
MAX_CANDIDATES = 6000


class PhraseCandidate(NamedTuple):
    term: str
    nominations: int
    has_acronym: bool


def phrase_candidates(window: RecentPapers, census: Census, spans: Sequence[int]) -> list[PhraseCandidate]:
    """The terms that more or fewer papers put forward than before, somewhere."""
    papers_of: dict[str, list[str]] = defaultdict(list)
    for part in read_terms(window.store, list(window.ages)):
        for paper_id, terms in zip(part.ids, part.terms, strict=True):
            for term in terms.split(SEPARATOR):
                papers_of[term].append(paper_id)
    frequent = {term: ids for term, ids in papers_of.items() if len(ids) >= MIN_NOMINATIONS and len(term) > 2}
    defined = {term.partition(DEFINES)[2] for term in frequent}
    totals = {
        category: {span: sum(by_age[:span]) for span in (*spans, census.listings)}
        for category, by_age in census.totals.items()
    }

    def scores(ids: list[str]) -> Iterator[float]:
        places = list(chain.from_iterable(map(census.places.__getitem__, ids)))
        in_all = Counter(category for category, _ in places)
        for span in spans:
            in_span = Counter(category for category, age in places if age < span)
            for category, papers in in_all.items():
                if papers >= MIN_NOMINATIONS:
                    recent = Share(in_span[category], totals[category][span])
                    before = Share(papers - recent.papers, totals[category][census.listings] - recent.total)
                    needed = SURPRISE_IN_ALL if category == EVERYTHING else SURPRISE_IN_A_CATEGORY
                    yield surprise(recent, before) / needed

    scored = sorted(
        ((max(scores(ids)), term) for term, ids in frequent.items() if DEFINES not in term), reverse=True
    )
    return [
        PhraseCandidate(term, len(frequent[term]), term in defined)
        for score, term in scored[:MAX_CANDIDATES]
        if score >= 1
    ]

"""One night's search for new words."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import NamedTuple

from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules.evidence import Declined, TooEarly
from peer_revenue.features.discovery.rules.nomination import MIN_NOMINATIONS, nominate, sample_of_past, screen
from peer_revenue.features.discovery.rules.review import Finding, review
from peer_revenue.features.discovery.rules.subject import SPANS, new_family
from peer_revenue.features.discovery.rules.variants import Family
from peer_revenue.market.bursts import KEPT_LISTINGS, RECENT_LISTINGS
from peer_revenue.store.base import Key
from peer_revenue.store.record import Record
from peer_revenue.text.terms import DEFINES

log = logging.getLogger(__name__)
# A term is nominated while a paper of the last few listings has put it forward.
FRESH_LISTINGS = 2
# With `nomination.MAX_PAPERS`, these bound a night's work.
MAX_NOMINEES = 200
MAX_REVIEWS = 25
# A term that was reviewed is not read again for this long, unless it gains a tenth more papers.
RESTING_LISTINGS = 10
WAKING_GROWTH = 1.1


class LastSearch(Record):
    KEY = Key("discovery", "last-search")
    day: date = date.min
    # The terms that burst in abstracts. They are counted again even if no new paper puts them forward.
    contenders: list[str] = []
    # When each term was turned down, and how many recent papers it had.
    resting: dict[str, tuple[date, int]] = {}


class _Candidate(NamedTuple):
    term: str
    family: Family
    papers: int
    promise: float


def search(window: RecentPapers, last: LastSearch) -> tuple[list[Finding], LastSearch]:
    """What passes review, strongest first, and the record of this search."""
    resting = {
        term: (day, papers)
        for term, (day, papers) in last.resting.items()
        if window.ages.get(day, KEPT_LISTINGS) < RESTING_LISTINGS
    }
    candidates = list(_candidates(window, last.contenders))
    awake = [
        candidate
        for candidate in candidates
        if candidate.term not in resting or candidate.papers >= WAKING_GROWTH * resting[candidate.term][1]
    ]
    findings = []
    for term, family, papers, _ in sorted(awake, key=lambda one: -one.promise)[:MAX_REVIEWS]:
        resting[term] = (window.day, papers)
        with _judging(window, term):
            with suppress(TooEarly):
                findings.append(review(family, window.texts(family.terms), window.totals, window.existing))
            # It lacks only time or strength, which the next listing can bring.
            del resting[term]
    findings.sort(key=lambda finding: -finding.strength)
    contenders = [candidate.term for candidate in candidates]
    return findings, LastSearch(
        revision=last.revision, day=window.day, contenders=contenders, resting=resting
    )


def _candidates(window: RecentPapers, contenders: list[str]) -> Iterator[_Candidate]:
    """The nominees that burst in abstracts too, by the index's counts."""
    seen: set[Family] = set()
    for term in _nominees(window, contenders):
        with _judging(window, term):
            family = new_family(term, window.thesaurus, window.existing)
            if family not in seen:
                seen.add(family)
                counts = window.count(family.terms)
                nominations = sum(window.recent_terms[one] for one in family.terms)
                promise = screen(nominations, counts, window.totals)
                yield _Candidate(term, family, sum(counts[:RECENT_LISTINGS]), promise)


def _nominees(window: RecentPapers, contenders: list[str]) -> list[str]:
    frequent = {
        term: papers
        for term in {*window.count_terms(range(FRESH_LISTINGS)), *contenders}
        if (papers := window.recent_terms[term]) >= MIN_NOMINATIONS and len(term) > 2 and DEFINES not in term
    }
    recent = {
        span: frequent if span == RECENT_LISTINGS else window.count_terms(range(span), frequent)
        for span in SPANS
    }
    before = window.count_terms(sample_of_past(len(window.totals)), frequent)
    return nominate(recent, before, window.totals)[:MAX_NOMINEES]


@contextmanager
def _judging(window: RecentPapers, term: str) -> Iterator[None]:
    try:
        yield
    except Declined as reason:
        log.debug("%s: %r is not added: %s.", window.day, term, reason)
    except (ArithmeticError, LookupError, ValueError):
        # One odd term would otherwise fail every night for as long as papers use it.
        log.exception("Reviewing %r failed.", term)

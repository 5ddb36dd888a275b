"""Decides from its papers whether a term is a new word: a subject that more groups have lately taken up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from peer_revenue.features.discovery.rules.duplicates import ExistingWords
from peer_revenue.features.discovery.rules.evidence import Declined, PaperText, TooEarly, groups
from peer_revenue.features.discovery.rules.style import check_style
from peer_revenue.features.discovery.rules.subject import SPANS, Subject, find_subject
from peer_revenue.features.discovery.rules.variants import Family
from peer_revenue.features.discovery.rules.versions import version_of
from peer_revenue.market.bursts import RECENT_LISTINGS, Share, burst, latest
from peer_revenue.market.word import Word

# Fashions in reporting can double an old name that papers only mention. One with no version must grow this much.
PASSING_GROWTH = 4
# What the burst of any such name is worth.
IN_PASSING = 0.7
WEEK = 5
# One week may hold the first of these shares of the groups, or the second if the other weeks have risen too.
MOST_IN_A_WEEK, MOST_WITH_OTHER_WEEKS = 0.6, 0.8
GROWTH_IN_OTHER_WEEKS = 1.5
TITLED_IF_PROPOSED = 0.04
_ONE_WEEK = "its papers came almost all in one week, as those of an event do"


@dataclass(frozen=True)
class Finding:
    word: Word
    strength: float


def review(
    family: Family, papers: Sequence[PaperText], totals: Sequence[int], existing: ExistingWords
) -> Finding:
    """Raises `Declined` with the first reason against the family."""
    subject = find_subject(family, papers, totals, existing)
    check_style(subject.word, subject.usage)
    counts = _teams_by_age(subject)
    before = Share(_earlier_votes(subject.voting), sum(totals[RECENT_LISTINGS:]))
    if not (strength := strongest_burst(counts, totals, before)):
        raise Declined("no burst in abstracts")
    if _is_one_busy_week(counts, totals, before):
        raise TooEarly(_ONE_WEEK)
    if not subject.usage.in_passing or _is_new(subject.voting, len(totals)):
        return Finding(subject.word, strength)
    if not version_of(subject.word.name) and not (
        strength := strongest_burst(counts, totals, before, PASSING_GROWTH)
    ):
        raise Declined("it is an old name, mentioned in passing")
    return Finding(subject.word, IN_PASSING * strength)


def review_proposal(
    family: Family, papers: Sequence[PaperText], totals: Sequence[int], existing: ExistingWords
) -> Word:
    """It needs no burst, and fewer titles: a player may see a subject before its authors name it as theirs."""
    subject = find_subject(family, papers, totals, existing)
    check_style(subject.word, subject.usage, TITLED_IF_PROPOSED)
    if len(totals) >= RECENT_LISTINGS and _is_one_busy_week(_teams_by_age(subject), totals, Share(0, 0)):
        raise Declined(_ONE_WEEK, "event")
    return subject.word


def _is_new(papers: Sequence[PaperText], listings: int) -> bool:
    """Whether the oldest third of the listings did without it."""
    return max(paper.age for paper in papers) < min(listings * 2 // 3, listings - RECENT_LISTINGS)


def _teams_by_age(subject: Subject) -> list[int]:
    by_age = Counter(paper.age for paper in subject.teams)
    return [by_age[age] for age in range(RECENT_LISTINGS)]


def strongest_burst(counts: Sequence[int], totals: Sequence[int], before: Share, growth: float = 0) -> float:
    """Over any of the spans, from each listing's papers, newest first. A short span sees a sudden rise sooner."""
    return max(
        burst(latest(counts, totals, span), before, growth=max(growth, least))
        for span, least in SPANS.items()
    )


def _is_one_busy_week(counts: Sequence[int], totals: Sequence[int], before: Share) -> bool:
    first = max(range(len(counts) - WEEK + 1), key=lambda age: sum(counts[age : age + WEEK]))
    others = [[age for age in range(span) if not first <= age < first + WEEK] for span in SPANS]
    shares = [Share(sum(counts[age] for age in ages), sum(totals[age] for age in ages)) for ages in others]
    lasting = any(share.per_thousand >= GROWTH_IN_OTHER_WEEKS * before.per_thousand for share in shares)
    most = MOST_WITH_OTHER_WEEKS if lasting else MOST_IN_A_WEEK
    # By rate, since a conference deadline swells one week for every subject.
    week = Share(sum(counts[first : first + WEEK]), sum(totals[first : first + WEEK])).per_thousand * WEEK
    return week > most * (week + shares[-1].per_thousand * len(others[-1]))


def _earlier_votes(papers: Iterable[PaperText]) -> int:
    """One for each author group in each stretch as long as the recent one, so that like meets like."""
    stretches: dict[int, list[PaperText]] = {}
    for paper in papers:
        stretches.setdefault(paper.age // RECENT_LISTINGS, []).append(paper)
    return sum(len(groups(stretch)) for number, stretch in stretches.items() if number)

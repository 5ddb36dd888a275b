"""The cheap questions: which terms are worth reading papers for, and how strong a word must be tonight."""

from collections.abc import Mapping, Sequence

from peer_revenue.features.discovery.rules.evidence import Declined
from peer_revenue.features.discovery.rules.subject import MIN_PAPERS, SPANS
from peer_revenue.market.bursts import RECENT_LISTINGS, Share, burst, latest, split

MIN_NOMINATIONS = 4
NOMINATING_BURST = 7
MOST_SAMPLED = 50
# Looser than a review, which may find that some earlier papers came from one group or meant something else.
SCREENING_GROWTH = 1.5
SCREENING_BURST = 10
MIN_TITLED = 0.15
# The most papers that one review reads.
MAX_PAPERS = 4000

# No calendar month has more than 23 listings.
MONTH_LISTINGS = 23
# The strength that a word needs while fewer than so many have been found in a month. Weak words cannot use up
# the places of strong ones.
BARS = {10: 14, 15: 20, 23: 30}


def sample_of_past(listings: int) -> range:
    """The ages that a nomination looks back to. The oldest listings show a slow rise best."""
    return range(max(RECENT_LISTINGS, listings - MOST_SAMPLED), listings)


def nominate(
    recent: Mapping[int, Mapping[str, int]], before: Mapping[str, int], totals: Sequence[int]
) -> list[str]:
    """The terms that more papers put forward, in any span, than in the sample of the past. Likeliest first."""
    then = sum(totals[age] for age in sample_of_past(len(totals)))
    scores: dict[str, float] = {}
    for span, growth in SPANS.items():
        now = sum(totals[:span])
        for term, papers in recent[span].items():
            score = burst(Share(papers, now), Share(before.get(term, 0), then), growth=growth)
            if score >= max(NOMINATING_BURST, scores.get(term, 0)):
                scores[term] = score
    return sorted(scores, key=lambda term: (-scores[term], term))


def screen(nominations: int, counts: Sequence[int], totals: Sequence[int]) -> float:
    """A term's burst by how many abstracts of each listing may use it, before any is read. Raises `Declined`."""
    recent, before = split(counts, totals)
    strength = max(burst(latest(counts, totals, span), before, growth=SCREENING_GROWTH) for span in SPANS)
    if recent.papers < MIN_PAPERS or strength < SCREENING_BURST:
        raise Declined("no burst in abstracts")
    if nominations < MIN_TITLED * recent.papers:
        raise Declined("seldom in a title")
    check_size(counts)
    return strength


def check_size(counts: Sequence[int]) -> None:
    if sum(counts) > MAX_PAPERS:
        reason = f"it is too common, with over {MAX_PAPERS:,} papers in {len(counts)} listings"
        raise Declined(reason, "too_common", limit=MAX_PAPERS)


def bar(ages: Sequence[int]) -> float | None:
    """The strength that adds a word tonight, given how many listings ago each earlier one was found."""
    found = sum(age < MONTH_LISTINGS for age in ages)
    return next((strength for most, strength in BARS.items() if found < most), None)

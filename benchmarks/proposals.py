"""Whether a player can profit by proposing whichever phrase opens furthest from its likely rate."""

from collections import Counter, defaultdict
from decimal import Decimal
from functools import cache
from statistics import mean, stdev
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.discovery import HELD_LISTINGS, import_quietly, open_window, round_trip
from benchmarks.support import DATA
from peer_revenue.errors import Rejected
from peer_revenue.features.discovery.adding import papers_using
from peer_revenue.features.discovery.proposing import A_NIGHT, vet
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules import opening
from peer_revenue.features.discovery.rules.review import MAX_PAPERS, MIN_PAPERS
from peer_revenue.market.bursts import KEPT_LISTINGS, MIN_LISTINGS, RECENT_LISTINGS
from peer_revenue.market.quote import Quote
from peer_revenue.text.terms import DEFINES

EVERY = 2
MIN_NOMINATIONS = 4
# A phrase that is refused for one of these is not tried again on later nights.
LASTING_REFUSALS = ("not_a_subject", "fragment", "ambiguous_acronym", "duplicate_word", "too_common")


def main() -> None:
    with TemporaryDirectory() as folder:
        import_quietly(DATA / "listings", folder)
        report(open_window())


def report(window):
    terms = [
        term
        for term, papers in window.count_terms(range(KEPT_LISTINGS)).items()
        if papers >= MIN_NOMINATIONS and DEFINES not in term and len(term) > 2
    ]
    counted = {
        term: counts for term in terms if MIN_PAPERS <= sum(counts := window.count([term])) <= MAX_PAPERS
    }
    terms, counts, totals = list(counted), np.array(list(counted.values())), np.array(window.totals)
    ages = range(HELD_LISTINGS, len(totals) - MIN_LISTINGS + 1, EVERY)
    print(f"{len(terms):,} phrases, {len(ages)} nights, the first {A_NIGHT} that pass on each")
    fitted = _fit(counts, totals, ages)
    player, returns = _Player(window), defaultdict(list)
    for age in ages:
        open_to_it = np.flatnonzero(counts[:, age : age + RECENT_LISTINGS].sum(1) >= MIN_PAPERS)
        past, then = counts[open_to_it, age:], totals[age:]
        opens = np.array([opening.for_proposal(row, then.tolist()) for row in past.tolist()])
        for name, likely in _likely_rates(past, then, fitted).items():
            gaps = np.log(np.maximum(likely, 0.01) / opens)
            for side, order in (("buy", -gaps), ("short", gaps), ("either", -abs(gaps))):
                picks = (
                    (terms[open_to_it[at]], "buy" if gaps[at] > 0 else "short") for at in np.argsort(order)
                )
                returns[name, side] += player.returns(age, picks)
    for (name, side), gains in returns.items():
        print(f"{name:22} {side:6} {mean(gains):+6.1%} ± {stdev(gains) / len(gains) ** 0.5:.1%}")
    print(
        f"Mean of all: {mean(map(mean, returns.values())):+.1%}; best: {max(map(mean, returns.values())):+.1%}"
    )


def _rate(counts, totals, ages):
    return 1000 * counts[:, ages].sum(1) / totals[ages].sum()


def _features(counts, totals):
    spans = (slice(0, 5), slice(5, 10), slice(10, 20), slice(20, 30), slice(30, None))
    return np.column_stack([np.sqrt(_rate(counts, totals, span)) for span in spans] + [np.ones(len(counts))])


def _fit(counts, totals, ages):
    """To the very nights that it is then tried on, which flatters the player."""
    known, later = [], []
    for age in ages:
        rows = counts[counts[:, age : age + RECENT_LISTINGS].sum(1) >= MIN_PAPERS]
        known.append(_features(rows[:, age:], totals[age:]))
        later.append(np.sqrt(_rate(rows, totals, slice(age - HELD_LISTINGS, age))))
    return np.linalg.lstsq(np.vstack(known), np.concatenate(later))[0]


def _likely_rates(counts, totals, fitted):
    last = {span: _rate(counts, totals, slice(0, span)) for span in (5, 10, 20, None)}
    return {
        "last 5 listings": last[5],
        "last 10 listings": last[10],
        "last 20 listings": last[20],
        "all listings": last[None],
        "before the last 20": _rate(counts, totals, slice(20, None)),
        "the trend, continued": 2 * last[10] - _rate(counts, totals, slice(10, 30)),
        "a fitted model": (_features(counts, totals) @ fitted) ** 2,
    }


class _Player:
    """Proposes through the real tests, and trades on the market's own counts."""

    def __init__(self, window):
        self.window, self.refused = window, set()
        self.window_at, self.word_of, self.counts_of = map(
            cache, (self._window_at, self._word_of, self._counts_of)
        )

    def returns(self, age, picks):
        gains = {}
        for term, side in picks:
            if term not in self.refused and (word := self.word_of(age, term)):
                gains[word.name] = self._trade(word, age, side)
            if len(gains) == A_NIGHT:
                break
        return list(gains.values())

    def _window_at(self, age):
        day, now = list(self.window.ages)[age], self.window
        window = RecentPapers(now.store, now.files, now.calendar.model_copy(update={"settled": day}))
        window.stocks = [stock for stock in window.stocks if not stock.listed or stock.listed <= day]
        return window

    def _word_of(self, age, term):
        try:
            return vet(self.window_at(age), term)[0]
        except Rejected as refusal:
            if refusal.code in LASTING_REFUSALS:
                self.refused.add(term)
            return None

    def _counts_of(self, word):
        by_day = Counter(paper.counted_on for paper in papers_using(self.window, word))
        return [by_day[day] for day in self.window.ages]

    def _trade(self, word, age, side):
        counts, totals, quote = self.counts_of(word), self.window.totals, Quote()
        listings = list(zip(counts, totals, strict=True))
        for papers, total in reversed(listings[age:]):
            quote = quote.settled(papers, total)
        rate = max(opening.LOWEST, opening.for_proposal(counts[age:], totals[age:]))
        return round_trip(quote.at_rate(Decimal(rate)), reversed(listings[age - HELD_LISTINGS : age]), side)

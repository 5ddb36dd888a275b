"""Tells a trend from noise. Thousands of phrases are tested in each category, so chance alone moves many."""

from collections.abc import Sequence
from typing import NamedTuple

from peer_revenue.market.bursts import KEPT_LISTINGS, Share, surprise

MIN_CHANGE = 1.15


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
    """From each listing's papers, newest first.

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

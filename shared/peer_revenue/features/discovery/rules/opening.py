"""A new word's opening index: a forecast of its rate in the next 20 listings, so that it is no sure bet.

The index that the market's rule would give lags a word that is taking off. But a word is found when chance
has flattered it, so its latest rate is too high. Counts and totals are by listing, newest first.
"""

from collections.abc import Sequence

from peer_revenue.features.discovery.rules.review import SPANS
from peer_revenue.market.bursts import RECENT_LISTINGS, Share, latest, split, surprise

HALF_LIFE = 7
# A burst this surprising is taken at its face value, and a weaker one in proportion.
CONVINCING = 45
# A proposed word opens half way to its latest rate if that is this surprising.
HALF_CONVINCING = 20
# Just clear of dormancy, so that every word that is found can be bought.
LOWEST = 0.55
# The forecast starts with the credit of this many words that met it exactly.
PRIOR_WORDS = 3
MAX_CORRECTION = 2


def latest_rate(counts: Sequence[int], totals: Sequence[int]) -> float:
    """Papers per 1,000 in the recent listings, the newest counting most."""
    return 1000 * _weighted(counts) / (_weighted(totals) or 1)


def _weighted(values: Sequence[int]) -> float:
    return float(sum(value * 0.5 ** (age / HALF_LIFE) for age, value in enumerate(values[:RECENT_LISTINGS])))


def forecast(counts: Sequence[int], totals: Sequence[int]) -> float:
    """Of a word that was chosen for its burst."""
    _, before = split(counts, totals)
    shares = [latest(counts, totals, span) for span in SPANS]
    surest = max(shares, key=lambda share: surprise(share, before))
    lasting = min(1, surprise(surest, before) / CONVINCING)
    # A word that is caught early was all but absent from its first recent listings.
    rate = max(surest.per_thousand, latest_rate(counts, totals))
    return max(LOWEST, before.per_thousand + lasting * (rate - before.per_thousand))


def for_proposal(counts: Sequence[int], totals: Sequence[int]) -> float:
    """Of a word that a player chose from thousands, perhaps because chance had moved it, either way.

    It is the rate over all the listings, moved towards the latest by as much as the difference is beyond chance.
    """
    usual, lately = Share(sum(counts), sum(totals)).per_thousand, latest_rate(counts, totals)
    if not usual:
        return 0
    chi_squared = (lately - usual) ** 2 / usual * _weighted(totals) / 1000
    return usual + (lately - usual) * chi_squared / (chi_squared + HALF_CONVINCING)


def corrected(rate: float, outcomes: Sequence[tuple[float, int]]) -> float:
    """Scales a forecast by how earlier ones fared: each as (true rate / forecast, listings it has run)."""
    credit = PRIOR_WORDS * RECENT_LISTINGS
    weight = credit + sum(listings for _, listings in outcomes)
    factor = (credit + sum(ratio * listings for ratio, listings in outcomes)) / weight
    return max(LOWEST, rate * min(MAX_CORRECTION, factor))

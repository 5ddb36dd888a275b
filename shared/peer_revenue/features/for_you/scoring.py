"""From likenesses to an order. It does no I/O."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peer_revenue.features.for_you.examples import Example
from peer_revenue.features.for_you.vectors import NOTHING, AnyPostings, Places, Vector, Weights

# Likeness to the nearest example: from the first on a match is good, and from the second it is plain to see.
GOOD, STRONG = 0.08, 0.13
# How far a subject's many examples count as one: 0 is not at all, and 1 wholly.
EVENING_OUT = 0.6
# Up to this many of the first ten places go to interests that would otherwise have none.
FIRST_PLACES, RESERVED_PLACES = 10, 3
# An interest has a place if a paper there is this near to its best match in likeness.
NEAR_ENOUGH = 0.4
# What is left of a dismissed paper's weight for a term that the reader likes too.
LEAST_BLAME = 0.35

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Bonuses:
    """What each paper gains by matching something that the reader named."""

    # In units of the tenth-best paper's score.
    score: Weights
    # Towards counting as a good match.
    likeness: Weights


@dataclass(frozen=True)
class Scored:
    # Papers by their place in the postings, best first.
    order: Places
    good: int
    # For every paper, its nearest example's place in the list, and how alike they are.
    nearest: Places
    likeness: Weights


def score(
    papers: AnyPostings,
    wanted: Sequence[Example],
    unwanted: Sequence[Example],
    bonuses: Bonuses,
    ranked: Mask,
) -> Scored:
    liked = Vector.sum([NOTHING, *(one.vector for one in wanted)])
    shares = [1 / one.crowding / max(liked.dot(one.vector), 1) ** EVENING_OUT for one in wanted]
    total, likeness, nearest = _likenesses(papers, [one.vector for one in wanted], shares)
    dislike = _likenesses(papers, [_apart_from(liked, one.vector) for one in unwanted], [0] * len(unwanted))[
        1
    ]
    kept = 1 / (1 + (dislike / np.maximum(likeness, GOOD)) ** 2)
    scores = np.sort(total[ranked])[-FIRST_PLACES:]
    unit = max(scores[0], scores[-1] / 4) if scores.any() else 1
    total = (total / unit + bonuses.score) * kept - dislike / 100
    is_good = ranked & ((likeness + bonuses.likeness) * kept >= GOOD)
    order = np.argsort(-total, kind="stable")
    order = order[ranked[order]]
    # The sum orders papers better than the nearest example does, so likeness only says how many are good.
    above = (np.arange(len(order)) < is_good.sum()) | (is_good & (bonuses.likeness > 0))[order]
    order = np.concatenate([order[above], order[~above]])
    promoted = _without_a_place(papers, wanted, order, likeness * kept, nearest)
    good = int(above.sum()) + int(np.isin(promoted, order[above.sum() :]).sum())
    others = order[~np.isin(order, promoted)]
    place = min(FIRST_PLACES, good) - len(promoted)
    return Scored(np.concatenate([others[:place], promoted, others[place:]]), good, nearest, likeness)


def _apart_from(liked: Vector, dismissed: Vector) -> Vector:
    """What sets a dismissed paper apart takes the blame. Otherwise one dismissal would bury its whole subject."""
    apart = dismissed.weights - liked.weights_of(dismissed.terms)
    return Vector(dismissed.terms, np.maximum(apart, LEAST_BLAME * dismissed.weights))


def _likenesses(
    papers: AnyPostings, examples: Sequence[Vector], shares: Sequence[float]
) -> tuple[Weights, Weights, Places]:
    """For each paper: the sum by shares, the highest, and whose that is."""
    total, best, nearest = np.zeros(papers.size), np.zeros(papers.size), np.zeros(papers.size, np.intp)
    for place, (example, share) in enumerate(zip(examples, shares, strict=True)):
        likeness = papers.likeness(example)
        total += share * likeness
        nearest[likeness > best] = place
        np.maximum(best, likeness, out=best)
    return total, best, nearest


def _without_a_place(
    papers: AnyPostings, examples: Sequence[Example], order: Places, likeness: Weights, nearest: Places
) -> Places:
    """The best match of each interest that has a strong one, and nothing in the first places."""
    strong = order[FIRST_PLACES:][likeness[order[FIRST_PLACES:]] >= STRONG]
    strong = strong[np.argsort(-likeness[strong], kind="stable")]
    promoted: list[int] = []
    for paper in strong[np.sort(np.unique(nearest[strong], return_index=True)[1])]:
        shown = [*order[: FIRST_PLACES - len(promoted) - 1], *promoted]
        if papers.likeness(examples[nearest[paper]].vector)[shown].max() < NEAR_ENOUGH * likeness[paper]:
            promoted.append(paper)
        if len(promoted) == RESERVED_PLACES:
            break
    return np.array(promoted, np.intp)

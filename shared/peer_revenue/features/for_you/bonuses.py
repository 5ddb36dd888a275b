"""What a paper gains by matching something that the reader named."""

import numpy as np

from peer_revenue.features.for_you.keywords import Wanted
from peer_revenue.features.for_you.scoring import GOOD, Bonuses
from peer_revenue.features.for_you.span import watched_category

# For each match: what it adds to the score, and to likeness. See `Bonuses`.
BONUSES = {
    "author": (2.0, 2 * GOOD),
    "initials": (0.3, GOOD / 2),
    "keyword": (0.4, GOOD / 2),
    "title": (0.5, GOOD / 2),
    "search": (0.5, GOOD),
}
WATCHED_WORD, WATCHED_CATEGORY = 0.2, 0.1


def bonuses_for(
    rows: dict[str, int],
    size: int,
    matched: dict[str, list[Wanted]],
    watched: dict[str, str],
    *,
    only_watches: bool,
) -> Bonuses:
    """A paper on a watched list is a good match only for a reader who has said nothing more: `only_watches`."""
    scores, likeness = np.zeros(size), np.zeros(size)
    worth = {
        name: WATCHED_CATEGORY if watched_category(name) else WATCHED_WORD for name in set(watched.values())
    }
    for paper_id in watched.keys() & rows.keys():
        scores[rows[paper_id]], likeness[rows[paper_id]] = worth[watched[paper_id]], GOOD * only_watches
    for paper_id in matched.keys() & rows.keys():
        for place, (more, closer) in enumerate(
            sorted((BONUSES[one.kind] for one in matched[paper_id]), reverse=True)
        ):
            scores[rows[paper_id]] += more / 2**place
            likeness[rows[paper_id]] += closer
    return Bonuses(scores, likeness)

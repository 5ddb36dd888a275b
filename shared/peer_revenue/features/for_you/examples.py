"""Examples of what a reader wants, or does not: a paper or a topic, widened by the recent papers most like it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from peer_revenue.features.for_you.background import Background
from peer_revenue.features.for_you.terms import count_papers, count_texts, text_words
from peer_revenue.features.for_you.vectors import Vector, highest
from peer_revenue.papers.paper import read_papers
from peer_revenue.store.base import Store

# Neighbours are found by this many of an example's terms. Together they weigh half as much again as it does.
NEIGHBOURS, SEARCH_TERMS, NEIGHBOURS_WEIGHT = 10, 30, 1.5
# A topic's own few words weigh less. The company that they keep tells LLM "serving" from "serving as a baseline".
TOPIC_WEIGHT = 0.1
# A neighbour that is less alike than this counts for less, as in a field of which few papers are held.
TRUE_NEIGHBOUR = 0.05
WIDENED_TERMS, PLAIN_TERMS = 300, 60
# An example's crowding is its likeness to this share of the recent papers, the nearest.
CROWD, LEAST_CROWDING, USUAL_CROWDING = 0.005, 0.04, 0.07
# Of the saved papers, and of the dismissed. Older ones in a long list have neighbours enough in the list itself.
MOST_WIDENED = 200
EXAMPLES_KEPT = 20_000


@dataclass(frozen=True)
class Example:
    # The paper's title, or the topic.
    name: str
    # None for a topic.
    id: str | None
    text: str
    own: Vector
    vector: Vector
    # High where many papers are much alike. Dividing by it gives a quiet subject the same voice as a busy one.
    crowding: float = USUAL_CROWDING


class PaperExamples:
    """It remembers those that it has made, so it must not outlast a request or a run of mail."""

    def __init__(self, store: Store, background: Background) -> None:
        self._store, self._background = store, background
        # By id and whether it is widened. None for a paper that is not held.
        self._made: dict[tuple[str, bool], Example | None] = {}

    def of(self, ids: Sequence[str]) -> dict[str, Example]:
        if len(self._made) > EXAMPLES_KEPT:
            self._made.clear()
        widened = {paper_id: place < MOST_WIDENED for place, paper_id in enumerate(dict.fromkeys(ids))}
        if new := [key for key in widened.items() if key not in self._made]:
            self._made |= dict.fromkeys(new)
            papers = read_papers(self._store, (paper_id for paper_id, _ in new)).values()
            vectors = self._background.vectors_of(count_papers(papers))
            for row, paper in enumerate(papers):
                text, widen = f"{paper.title} {paper.abstract}", widened[paper.id]
                self._made[paper.id, widen] = _example(
                    self._background, paper.title, paper.id, text, vectors[row], widen
                )
        return {key[0]: example for key in widened.items() if (example := self._made[key])}


def topic_example(background: Background, name: str, phrases: Sequence[str]) -> Example:
    text = ", ".join(phrases)
    return _example(
        background, name, None, text, background.vectors_of(count_texts([text_words(text)]))[0], True
    )


def _example(
    background: Background, name: str, paper_id: str | None, text: str, own: Vector, widen: bool
) -> Example:
    if not widen:
        return Example(name, paper_id, text, own, own.heaviest(PLAIN_TERMS))
    likeness = background.postings.likeness(own.heaviest(SEARCH_TERMS))
    if paper_id in background.rows:
        likeness[background.rows[paper_id]] = 0
    crowd = max(round(CROWD * len(likeness)), NEIGHBOURS)
    near = highest(likeness, crowd)
    nearest = near[highest(likeness[near], NEIGHBOURS)]
    shares = [
        1 if paper_id else TOPIC_WEIGHT,
        *(NEIGHBOURS_WEIGHT / NEIGHBOURS * np.minimum(likeness[nearest] / TRUE_NEIGHBOUR, 1) ** 2),
    ]
    wide = Vector.sum([own, *(background.vectors[row] for row in nearest)], shares).heaviest(
        2 * WIDENED_TERMS
    )
    unusual = Vector(wide.terms, wide.weights - sum(shares) * background.average.weights_of(wide.terms))
    crowding = max(float(likeness[near].sum()) / crowd, LEAST_CROWDING) if paper_id else USUAL_CROWDING
    return Example(name, paper_id, text, own, unusual.heaviest(WIDENED_TERMS).unit(), crowding)

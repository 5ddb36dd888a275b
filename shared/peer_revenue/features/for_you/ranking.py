"""One reader's order of a span, and the reason for each paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from peer_revenue.features.for_you import reasons
from peer_revenue.features.for_you.examples import Example
from peer_revenue.features.for_you.keywords import Wanted
from peer_revenue.features.for_you.reasons import QUOTES, Reason
from peer_revenue.features.for_you.scoring import GOOD, Scored
from peer_revenue.features.for_you.vectors import Vector
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.store.base import Store

# Below this, what two papers share is chance.
FAINT = GOOD / 2


@dataclass(frozen=True)
class Recommendation:
    paper: Paper
    reason: Reason
    good: bool

    @property
    def because(self) -> str:
        return str(self.reason)


@dataclass(frozen=True)
class Ranking:
    store: Store
    # Of every paper that was scored.
    ids: Sequence[str]
    scored: Scored
    examples: Sequence[Example]
    # By id, the keywords, searches and authors that a paper matches, and a watched list that has it.
    matched: Mapping[str, list[Wanted]]
    watched: Mapping[str, str]
    # The span's papers that the reader has saved or dismissed already. They are not ranked.
    saved: list[str]
    dismissed: list[str]
    # Saved ids that no stored paper has.
    unknown: list[str]
    # False if the span is so long that only the likeliest of its older papers were ranked.
    whole: bool
    # True if keywords, authors or older papers are missing because the search index cannot answer yet.
    lacks_index: bool

    @property
    def total(self) -> int:
        return len(self.scored.order)

    @property
    def good(self) -> int:
        """How many of the first are good matches."""
        return self.scored.good

    @property
    def order(self) -> list[str]:
        return [self.ids[row] for row in self.scored.order.tolist()]

    def page(self, start: int, size: int) -> list[Recommendation]:
        return self.at(range(start, min(start + size, self.total)))

    def at(self, places: Sequence[int]) -> list[Recommendation]:
        rows = {place: int(self.scored.order[place]) for place in places}
        papers = read_papers(self.store, (self.ids[row] for row in rows.values()))
        return [
            Recommendation(paper, self._reason(paper, row, place < self.good), place < self.good)
            for place, row in rows.items()
            if (paper := papers.get(self.ids[row]))
        ]

    def _reason(self, paper: Paper, row: int, good: bool) -> Reason:
        said, watched = reasons.named_reasons(self.matched.get(paper.id, [])), self.watched.get(paper.id)
        likeness = self.scored.likeness[row]
        if likeness >= (GOOD if said else FAINT):
            example = self.examples[self.scored.nearest[row]]
            if example.id:
                lead = "; ".join([*said, "like " if good or likeness >= GOOD else "a little like "])
                return Reason(lead, reasons.short_title(example.name), _in_common(paper, example), example.id)
            said = said or [f"close to “{example.name.strip(QUOTES)}”{_in_common(paper, example)}"]
        if said:
            return Reason("; ".join(said))
        return Reason(
            reasons.watch_reason(watched)
            if watched
            else f"new {reasons.category_reason(paper.categories[0])}"
        )


def _in_common(paper: Paper, example: Example) -> str:
    """A saved paper's own words come before those that it has from its neighbours."""
    own = Vector(example.own.terms, example.vector.weights_of(example.own.terms))
    phrases = (example.id and reasons.shared_phrases(paper, own)) or reasons.shared_phrases(
        paper, example.vector
    )
    return f": {', '.join(phrases)}" if phrases else ""

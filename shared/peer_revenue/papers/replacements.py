"""A day's replacements, and what each changed."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from peer_revenue import typeset
from peer_revenue.papers.lists import Place, lists_on, parse_cursor
from peer_revenue.papers.paper import LONGEST_ABSTRACT, Paper, read_papers
from peer_revenue.store.base import Store

# Comparing takes time by the square of this. arXiv's longest abstracts have a third as many.
MOST_WORDS_COMPARED = 1000
# Fewer words than this between two changes are shown as part of them, which reads better than confetti.
SHORTEST_KEPT_RUN = 3


class Passage(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


class Replacement(NamedTuple):
    paper: Paper
    # Each is empty if it did not change, or if the text before is not known.
    title: list[Passage]
    abstract: list[Passage]


@dataclass(frozen=True)
class ReplacementPage:
    replacements: list[Replacement]
    total: int
    next: str | None


def read_replacements(
    store: Store, lists: Sequence[str], day: date, *, limit: int, cursor: str | None = None
) -> ReplacementPage:
    ids = sorted({paper_id for day_list in lists_on(store, lists, day) for paper_id in day_list.replaced})
    start = bisect_left(ids, parse_cursor(cursor).id) if cursor else 0
    shown, rest = ids[start : start + limit], ids[start + limit :]
    return ReplacementPage(
        [replacement_on(paper, day) for paper in read_papers(store, shown).values()],
        len(ids),
        Place(day, False, rest[0]).cursor if rest else None,
    )


def last_replacement(paper: Paper) -> Replacement:
    return replacement_on(paper, paper.current_text.since)


def replacement_on(paper: Paper, day: date) -> Replacement:
    if not (change := paper.change_on(day)):
        return Replacement(paper, [], [])
    before, after = change
    return Replacement(paper, compare(before.title, after.title), compare(before.abstract, after.abstract))


def compare(before: str, after: str) -> list[Passage]:
    """Word by word, as typeset, so that one source's `\\"o` and another's `ö` are no change."""
    if before == after or max(len(before), len(after)) > LONGEST_ABSTRACT:
        return []
    old, new = typeset.plain(before).split(), typeset.plain(after).split()
    if old == new or max(len(old), len(new)) > MOST_WORDS_COMPARED:
        return []
    passages: list[Passage] = []
    at_old = at_new = 0
    for in_old, in_new, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        is_at_an_end = in_old == in_new == 0 or (in_old + size, in_new + size) == (len(old), len(new))
        if size >= SHORTEST_KEPT_RUN or is_at_an_end:
            passages += [
                Passage("removed", " ".join(old[at_old:in_old])),
                Passage("added", " ".join(new[at_new:in_new])),
                Passage("kept", " ".join(new[in_new : in_new + size])),
            ]
            at_old, at_new = in_old + size, in_new + size
    return [passage for passage in passages if passage.text]

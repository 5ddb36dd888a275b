"""What a bibliography is missing. Its entries are sorted into subjects, and each has its share of the places."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

import numpy as np

from peer_revenue.errors import Invalid
from peer_revenue.features.closest.answers import Answer, count_question, explained, reach
from peer_revenue.papers.paper import Paper
from peer_revenue.runtime import current
from peer_revenue.search.closest import WEAK, Nearness, Subject, stems_of
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import EVERYWHERE
from peer_revenue.search.sentence_model import Floats, unit
from peer_revenue.search.text import tokens

# Of more entries, so many are looked at, evenly spread. All are left out of the answer.
MOST_ENTRIES, MOST_SUBJECTS = 200, 8
# An entry that is this like the heart of a subject belongs to it.
SAME_SUBJECT = 0.35


def missing_from(papers: Sequence[Paper], titles: Sequence[str], limit: int) -> Answer:
    """`titles` are those of its entries that are not held here, such as books."""
    count_question(MOST_SUBJECTS)
    index = current_index()
    nearness = Nearness(current().store, current().files, index)
    step = (len(papers) + len(titles)) // MOST_ENTRIES + 1
    names = [*(paper.title_plain for paper in papers[::step]), *titles[::step]]
    if not names:
        raise Invalid("no_references", "No paper could be read from that. Give a .bib file.", field="text")
    entries = [*nearness.subjects_of(papers[::step]), *map(nearness.subject_of, titles[::step])]
    cited, turns = {tuple(tokens(title)) for title in titles}, []
    for members in _subjects(_likeness(nearness, entries, entries)):
        found = nearness.closest(_together(nearness, [entries[at] for at in members]), limit, papers)
        # A subject's share of the places grows with its entries, though more slowly.
        places = (place / len(members) ** 0.5 for place in count(0.5))
        turns += [(place, one) for place, one in zip(places, found.papers, strict=False)]
    in_turn = {one.id: one for _, one in sorted(turns, key=lambda turn: turn[0])}
    missing = [one for one in in_turn.values() if tuple(tokens(one.title)) not in cited][:limit]
    nearest = _likeness(nearness, nearness.subjects_of(missing), entries).argmax(axis=1)
    results, best = [], 0.0
    for paper, at in zip(missing, nearest, strict=True):
        results.append(explained(nearness, paper, stems_of(names[at]), entries[at].stems, names[at]))
        best = max(best, *nearness.fit(entries[at], [paper]))
    return Answer(results, best < WEAK, nearness.share, *reach(index, EVERYWHERE))


def _likeness(nearness: Nearness, these: list[Subject], those: list[Subject]) -> Floats:
    """The cosine of their words' weights, and of their vectors besides."""
    both = [*these, *those]
    columns = {stem: at for at, stem in enumerate({stem for one in both for stem in one.stems})}
    size = len(nearness.vectors.state.mean)
    words, vectors = np.zeros((len(both), len(columns)), np.float32), np.zeros((len(both), size), np.float32)
    for row, one in enumerate(both):
        for stem, weight in one.stems.items():
            words[row, columns[stem]] = weight * nearness.rarity(stem)
        vectors[row] = 0 if one.vector is None else one.vector
    rows = np.hstack([unit(words), vectors])
    likeness: Floats = rows[: len(these)] @ rows[len(these) :].T
    return likeness


def _subjects(likeness: Floats) -> list[list[int]]:
    """Each new heart is the entry that brings the others nearest to one."""
    hearts: list[int] = []
    reached = np.zeros(len(likeness), np.float32)
    while not hearts or (len(hearts) < MOST_SUBJECTS and reached.min() < SAME_SUBJECT):
        hearts.append(int(np.maximum(likeness, reached).sum(axis=1).argmax()))
        reached = np.maximum(reached, likeness[hearts[-1]])
    nearest = likeness[hearts].argmax(axis=0)
    return [np.flatnonzero(nearest == at).tolist() for at in np.unique(nearest)]


def _together(nearness: Nearness, members: list[Subject]) -> Subject:
    stems: Counter[str] = Counter()
    for one in members:
        stems.update(one.stems)
    vectors = [one.vector for one in members if one.vector is not None]
    return Subject(nearness.best_of(stems), unit(np.sum(vectors, axis=0)) if vectors else None)

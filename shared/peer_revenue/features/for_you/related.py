"""The papers most like one paper, from the whole archive."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from peer_revenue.features.for_you.reasons import shared_phrases
from peer_revenue.features.for_you.terms import GAP, TITLE_TIMES, count_papers, is_link, pairs_of, term_of
from peer_revenue.features.for_you.vectors import Vector, Vectors
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import Scope
from peer_revenue.search.text import tokens
from peer_revenue.store.base import Store

# The index finds this many on each side of the paper's day, by this many of its words.
LOOKED_AT, SEARCH_WORDS = 30, 25
# Of a term that the paper lacks. It only lengthens the other paper's vector, and is not worth looking up.
USUAL_RARITY = 4.0
LEAST_LIKENESS = 0.04


@dataclass(frozen=True)
class RelatedPaper:
    paper: Paper
    later: bool
    phrases: list[str]


def related_papers(store: Store, index: SearchIndex, paper: Paper, most: int) -> list[RelatedPaper]:
    """The most alike first. Earlier and later papers share the places evenly, as far as each can fill its half."""
    abstract = " ".join(chunk for chunk in paper.abstract.split() if not is_link(chunk))
    words = [*tokens(paper.title), "and"] * TITLE_TIMES + tokens(abstract)
    counts = Counter(word for word in words if term_of(word) != GAP)
    rarity = {word: index.lexicon.rarity(index.doc_freq(word)) for word in counts}
    # A word that only this paper has would find nothing.
    shared = [word for word in counts if index.doc_freq(word) > 1] or list(counts)
    chosen = sorted(shared, key=lambda word: -(1 + math.log(counts[word])) * rarity[word])[:SEARCH_WORDS]
    weights, day = {word: 1 + math.log(counts[word]) for word in chosen}, paper.appeared.day
    sides = [Scope(until=day - timedelta(days=1)), Scope(since=day)] if weights else []
    found = [one for side in sides for one, _ in index.similar(weights, side, LOOKED_AT) if one != paper.id]
    others = [one for one in read_papers(store, found).values() if not one.withdrawn]
    terms = count_papers([paper, *others])
    known = _rarities(words, rarity).weights_of(terms.terms)
    vectors = Vectors(terms, np.where(known > 0, known, USUAL_RARITY))
    ranked = sorted((-vectors[0].dot(vectors[row]), one.id, one) for row, one in enumerate(others, 1))
    alike = [other for likeness, _, other in ranked if -likeness >= LEAST_LIKENESS]
    later = [(other.appeared.day, other.id) > (day, paper.id) for other in alike]
    in_turn = sorted(range(len(alike)), key=lambda place: later[:place].count(later[place]))
    return [
        RelatedPaper(alike[at], later[at], shared_phrases(alike[at], vectors[0]))
        for at in sorted(in_turn[:most])
    ]


def _rarities(words: list[str], rarity: dict[str, float]) -> Vector:
    """Counting a pair in the index is slow, so it is taken to be a little rarer than its rarer word."""
    terms = np.array(list(map(term_of, words)), np.uint32)
    singles = np.array([rarity.get(word, 0) for word in words], np.float32)
    pairs = np.maximum(singles[:-1], singles[1:]) + np.minimum(singles[:-1], singles[1:]) / 2
    every, first = np.unique(np.concatenate([terms, pairs_of(terms)]), return_index=True)
    return Vector(every, np.concatenate([singles, pairs])[first])

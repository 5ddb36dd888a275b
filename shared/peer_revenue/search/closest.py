"""The papers closest to a text or to other papers, by their vectors and their words together. See docs/closest.md."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from tantivy import DocAddress, Occur
from tantivy import Query as Q

from peer_revenue.errors import NotReady
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.search.documents import fingerprint, schema, stemmer
from peer_revenue.search.embedding import text_of
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import EVERY_PAPER, EVERYWHERE, Query, Scope
from peer_revenue.search.question import read_question
from peer_revenue.search.sentence_model import Floats, SentenceModel, load_model, unit
from peer_revenue.search.text import analyse, tokens
from peer_revenue.search.translation import both, count, either, term, unscored
from peer_revenue.search.vectors import Vectors, Words
from peer_revenue.store.base import Store
from peer_revenue.store.files import Files

# The scan keeps so many by their bits. Of those, and by words alone, so many are scored in full.
SCANNED, BY_VECTOR, BY_WORDS = 1000, 200, 100
# What words count for beside vectors, before a subject is widened and after.
WORDS_AT_FIRST, WORDS_AT_LAST = 0.3, 0.5
# It is widened by its first papers: their mean vector and their best stems, at these weights beside its own.
WIDENED_BY, BEST_STEMS, THEIR_VECTOR, THEIR_STEMS = 20, 40, 0.7, 2.0
# Below these the best paper is a weak match: its likeness, and with no vector its share of the words' weight.
WEAK_VECTOR, WEAK_WORDS = 0.3, 0.4
# As many as the model reads at once.
WORDS_A_PIECE = 180
# The share that has vectors is exact up to this many papers, and past that is of a sample.
SAMPLE = 10_000
# A watched question stands for up to so many of the latest papers.
WATCHED_PAPERS, WATCHED_SPAN = 30, timedelta(days=90)

Weights = dict[str, float]


@dataclass(frozen=True)
class Subject:
    stems: Weights
    vector: Floats | None


class Candidate(NamedTuple):
    key: int
    address: DocAddress


@dataclass(frozen=True)
class Closest:
    papers: list[Paper]
    # What was asked, and the same widened.
    asked: Subject
    widened: Subject


def stems_of(text: str) -> Weights:
    """By how often the text has them."""
    return {one: 1 + math.log(times) for one, times in Counter(stemmer().analyze(analyse(text)[0])).items()}


class Nearness:
    """For one request, among the papers of a scope that obey some rules."""

    def __init__(
        self,
        store: Store,
        files: Files,
        index: SearchIndex,
        scope: Scope = EVERYWHERE,
        rules: Query = EVERY_PAPER,
    ) -> None:
        self._store, self._index, self._searcher = store, index, index.searcher
        since = max(scope.since or date.min, index.looked_back_to or date.min)
        self.vectors = Vectors.open(store, files, since, scope.until or date.max)
        self._name = (rules, scope, index.looked_back_to)
        is_narrowed = self._name != (EVERY_PAPER, EVERYWHERE, None)
        self._filter = [index.filter(rules, scope)] if is_narrowed else []
        self._read: dict[int, Paper] = {}

    @cached_property
    def model(self) -> SentenceModel | None:
        """None unless there are vectors, and it is the one that made them."""
        try:
            model = load_model() if self.vectors.tables else None
        except NotReady:
            return None
        return model if model and model.identity == self.vectors.state.model else None

    @cached_property
    def share(self) -> float:
        """Of the papers in scope, those that have a vector."""
        if not (self.vectors.tables and self._total):
            return 0
        if self._index.segments <= set(self.vectors.state.done):
            return 1
        # Fingerprints are random, so the highest are a fair sample.
        sample = self._index.lexicon.remember(("sample", self._name), lambda: self._keys(SAMPLE))
        return float(self.vectors.has(sample).mean())

    def rarity(self, stem: str) -> float:
        """Zero for one that no paper has."""
        papers = self._index.lexicon.papers_with((stem,), "stems")
        return papers and self._index.lexicon.rarity(papers)

    def subject_of(self, text: str) -> Subject:
        vector, words = None, text.split()
        if self.model and words:
            pieces = np.array_split(np.array(words), math.ceil(len(words) / WORDS_A_PIECE))
            vector = self.vectors.centred(
                np.mean([self.model.vector(" ".join(one)) for one in pieces], axis=0)
            )
        return Subject(self._best(stems_of(text)), vector)

    def subject_of_paper(self, paper: Paper) -> Subject:
        """It needs no model, if the paper has its vector."""
        [vector] = self.vectors.of(np.array([fingerprint(paper)], np.uint64))
        return Subject(self._best(stems_in(paper)), vector if vector.any() else None)

    def closest(self, subject: Subject, limit: int, without: Collection[Paper] = ()) -> Closest:
        unwanted = set(map(fingerprint, without))
        most = max(limit + len(unwanted), WIDENED_BY)
        scanned = None if subject.vector is None or not self.share else self._scan(subject.vector, most)
        first = self._ranked(subject, scanned, WORDS_AT_FIRST, WIDENED_BY)
        widened = self._widened(subject, first)
        ranked = [
            one for one in self._ranked(widened, scanned, WORDS_AT_LAST, most) if one.key not in unwanted
        ]
        return Closest(self._papers(ranked[:limit]), subject, widened)

    def closest_to_text(self, text: str, limit: int, without: Collection[Paper] = ()) -> Closest:
        """A paper whose title the text is, or has in full, comes first."""
        found, asked = self.closest(self.subject_of(text), limit, without), f" {' '.join(tokens(text))} "

        def is_named(paper: Paper) -> bool:
            title = f" {' '.join(tokens(paper.title))} "
            return paper not in without and (title == asked or (title.count(" ") > 6 and title in asked))

        papers = {one.id: one for one in (*filter(is_named, self._read.values()), *found.papers)}
        return replace(found, papers=list(papers.values())[:limit])

    def good(self, subject: Subject, papers: Sequence[Paper]) -> list[Paper]:
        """Those that are more than a weak match."""
        vectors = self.vectors.of(np.array(list(map(fingerprint, papers)), np.uint64))
        rarest = self._index.lexicon.rarity(1)
        weights = {one: weight * (self.rarity(one) or rarest) for one, weight in subject.stems.items()}
        needed = WEAK_WORDS * sum(sorted(weights.values())[-12:])

        def is_good(paper: Paper, vector: Floats) -> bool:
            if subject.vector is not None and vector.any():
                return bool(vector @ subject.vector >= WEAK_VECTOR)
            return sum(weights.get(one, 0) for one in stems_in(paper)) > needed

        return [paper for paper, vector in zip(papers, vectors, strict=True) if is_good(paper, vector)]

    def _best(self, stems: Weights) -> Weights:
        return dict(sorted(stems.items(), key=lambda one: -one[1] * self.rarity(one[0]))[:BEST_STEMS])

    def _widened(self, subject: Subject, first: list[Candidate]) -> Subject:
        totals: Counter[str] = Counter()
        holders: Counter[str] = Counter()
        shares = [1 / (1 + place / 5) for place in range(len(first))]
        for paper, share in zip(self._papers(first), shares, strict=False):
            weights = {one: n * self.rarity(one) for one, n in stems_in(paper).items()}
            scale = share / (math.hypot(*weights.values()) or 1)
            totals.update({one: weight * scale for one, weight in weights.items()})
            holders.update(weights.keys())
        best = dict([one for one in totals.most_common() if holders[one[0]] > 1][:BEST_STEMS])
        own, theirs = (sum(n * self.rarity(one) for one, n in of.items()) for of in (subject.stems, best))
        stems = Counter(
            {one: weight * THEIR_STEMS * (own or 1) / theirs for one, weight in best.items() if theirs}
        )
        stems.update(subject.stems)
        if subject.vector is None or not first:
            return Subject(dict(stems), None)
        mean = np.array(shares, np.float32) @ self.vectors.of(_keys_of(first))
        return Subject(dict(stems), unit(subject.vector + THEIR_VECTOR * unit(mean)))

    def _ranked(
        self, subject: Subject, scanned: tuple[Words, Floats] | None, words_weigh: float, most: int
    ) -> list[Candidate]:
        words = either(Q.boost_query(term("stems", one), weight) for one, weight in subject.stems.items())
        by_words = self._search(words, max(most, BY_WORDS))
        if scanned is None or subject.vector is None:
            return [one for one, _ in by_words][:most]
        nearest = scanned[0][np.argsort(-scanned[1] @ subject.vector)[: max(most, BY_VECTOR)]]
        # This also leaves out the vectors of texts that have since been corrected.
        picked = Q.boolean_query([(Occur.Must, _having(nearest)), (Occur.Should, words)])
        pool = {one.key: (one, score) for one, score in (*self._search(picked, len(nearest)), *by_words)}
        if not pool:
            return []
        candidates, scores = zip(*pool.values(), strict=True)
        vectors = self.vectors.of(_keys_of(candidates))
        total = _scaled(vectors @ subject.vector) + words_weigh * _scaled(np.array(scores, np.float32))
        ranked = [candidates[at] for at in np.argsort(-total, kind="stable") if vectors[at].any()]
        # A paper with no vector keeps the place that its words give it.
        embedded = {one.key for one in ranked}
        for place, (one, _) in enumerate(by_words):
            if one.key not in embedded:
                ranked.insert(place, one)
        return ranked[:most]

    def _scan(self, vector: Floats, most: int) -> tuple[Words, Floats]:
        """The keys and vectors of some papers in scope, among which are the nearest."""
        wanted = SCANNED + most
        more = 2 * wanted * self._searcher.num_docs // self._total
        if not self._filter:
            keys = self.vectors.nearest(vector, wanted)
        else:
            # Either sift many of the nearest, or list all in scope, whichever are fewer.
            near = self.vectors.nearest(vector, more) if more < self._total else np.zeros(0, np.uint64)
            among = self._keys(len(near) + 1, _having(near))
            keys = self.vectors.nearest(
                vector, wanted, among if len(among) >= wanted else self._keys(self._total)
            )
        return keys, self.vectors.of(keys)

    @cached_property
    def _total(self) -> int:
        return count(self._searcher, self._filter[0]) if self._filter else self._searcher.num_docs

    def _keys(self, most: int, *also: Q) -> Words:
        query = both([*also, *self._filter] or [Q.all_query()])
        found: Any = self._searcher.search(query, most, count=False, order_by_field="fingerprint")
        return np.array([key for key, _ in found.hits], np.uint64)

    def _search(self, query: Q, most: int) -> list[tuple[Candidate, float]]:
        hits = self._searcher.search(both([query, *self._filter]), max(most, 1), count=False).hits
        keys: Any = self._searcher.fast_field_values("fingerprint", [address for _, address in hits])
        return [(Candidate(key, address), score) for key, (score, address) in zip(keys, hits, strict=True)]

    def _papers(self, candidates: list[Candidate]) -> list[Paper]:
        ids = {self._searcher.doc(at)["id"][0]: key for key, at in candidates if key not in self._read}
        self._read |= {ids[one]: paper for one, paper in read_papers(self._store, ids).items()}
        return [self._read[key] for key, _ in candidates if key in self._read]


def recent_keys(store: Store, files: Files, index: SearchIndex, text: str, since: date) -> list[int]:
    """The fingerprints of the closest papers since that day, less the weak matches."""
    question = read_question(text)
    near = Nearness(store, files, index, Scope(since=since), question.rules)
    found = near.closest(near.subject_of(question.prose), WATCHED_PAPERS)
    return list(map(fingerprint, near.good(found.asked, found.papers)))


def stems_in(paper: Paper) -> Weights:
    return _remembered_stems(f"{paper.title} {text_of(paper)}")


_remembered_stems = lru_cache(maxsize=1024)(stems_of)


def _keys_of(candidates: Sequence[Candidate]) -> Words:
    return np.array([one.key for one in candidates], np.uint64)


def _having(keys: Words) -> Q:
    return unscored(Q.term_set_query(schema(), "fingerprint", keys.tolist()))


def _scaled(scores: Floats) -> Floats:
    """So that the best ten come to about 1."""
    return scores / max(float(np.sort(scores)[-10:].mean()), float(np.abs(scores).max()) / 4, 1e-6)

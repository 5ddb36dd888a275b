"""Finds the phrases whose share of papers has moved, and the categories in which it has."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from peer_revenue.features.discovery.recent_papers import SEPARATOR, RecentPapers, paper_text, query_for
from peer_revenue.features.discovery.rules.evidence import (
    YEAR,
    Declined,
    PaperText,
    is_event_paper,
    one_paper_per_author_group,
)
from peer_revenue.features.discovery.rules.naming import forms_of, mentions_of
from peer_revenue.features.discovery.rules.style import Usage, check_grammar, is_fragment
from peer_revenue.features.discovery.rules.variants import has_several_meanings
from peer_revenue.features.trends.census import Census, Move, Rows, census_of_listings, measure
from peer_revenue.features.trends.records import search_text
from peer_revenue.market.bursts import Share, surprise
from peer_revenue.market.word import Word
from peer_revenue.papers.lists import EVERYTHING
from peer_revenue.search.grammar import parse_query
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import Scope
from peer_revenue.text.terms import DEFINES

# Chance passes these about once in 9,000 and once in 5,000 tests.
SURE_IN_A_CATEGORY, SURE_IN_ALL = 15, 14
# A small category can prove little alone. Where all papers have surely moved, this shows that it took part.
TAKES_PART = 1
MIN_PAPERS = 8
# The share of its papers that must put a phrase forward. A common single word needs more, as most are general.
TITLED, TITLED_IF_COMMON = 0.15, 0.3
COMMON = 0.01
SAMPLED_PAPERS = 60

MIN_NOMINATIONS = 4
# Low, since a phrase is in several times as many abstracts as titles.
SURPRISE_IN_ALL, SURPRISE_IN_A_CATEGORY = 3, 7
MAX_CANDIDATES = 6000

MIN_GROUPS = 5


FIELDS = ("title", "abstract")
# A term's papers, and how many there are by category and age.
_Found = tuple[Rows, dict[str, list[int]]]


class Counted(NamedTuple):
    census: Census
    # Where its papers are searched.
    search: SearchIndex
    scope: Scope


class MoveIn(NamedTuple):
    move: Move
    wider: bool
    # By age.
    counts: list[int]


class Topic(NamedTuple):
    word: Word
    # Its papers, newest first.
    rows: Rows
    moves: dict[str, MoveIn]
    # With its acronym or expansion, and its close variants.
    terms: frozenset[str]


class PhraseFinder:
    """What the periods share: each term is looked up once, and each paper is read once."""

    def __init__(self, window: RecentPapers) -> None:
        self.window = window
        self.census, self._terms = census_of_listings(window)
        self._written = SEPARATOR.join(self._terms).split(SEPARATOR)
        self._nominations = Counter(self._written)
        frequent = [one for one, papers in self._nominations.items() if papers >= MIN_NOMINATIONS and one[2:]]
        self._defined = {term.partition(DEFINES)[2] for term in frequent}
        self._frequent = [term for term in frequent if DEFINES not in term]
        self._counted: dict[str, _Found | None] = {}
        self._texts: dict[tuple[str, int], PaperText] = {}

    def in_listings(self, span: int) -> Iterator[Topic]:
        """Those that have moved in the last so many."""
        over = Counted(self.census, self.window.index, self.window.scope)
        for term in self._candidates(span):
            if found := self._count(term):
                with suppress(Declined):
                    yield self._examine(term, found, span, over)

    def in_months(self, span: int, over: Counted) -> Iterator[Topic]:
        """No terms are kept from so long ago, so it asks about those that are commonest now."""
        for term in sorted(self._frequent, key=lambda one: (-self._nominations[one], one))[:MAX_CANDIDATES]:
            if self._count(term):
                rows = over.census.with_serials(over.search.serials(query_for([term], FIELDS), over.scope))
                with suppress(Declined):
                    yield self._examine(term, (rows, over.census.count(rows, MIN_PAPERS)), span, over)

    def sample(self, census: Census, rows: Rows, size: int) -> list[PaperText]:
        """Up to `size` of the papers, evenly spread."""
        chosen = [(census.ids[row], int(census.ages[row])) for row in rows[:: len(rows) // size + 1]]
        unread = dict(one for one in chosen if one not in self._texts)
        for paper in self.window.read(unread):
            self._texts[paper.id, unread[paper.id]] = paper_text(paper, unread[paper.id])
        return [self._texts[one] for one in chosen if one in self._texts]

    def _count(self, term: str) -> _Found | None:
        """Its papers in the listings, unless too few of them put it forward."""
        if term not in self._counted:
            nominations, window = self._nominations[term], self.window
            found = window.index.serials(
                query_for([term], FIELDS), window.scope, int(nominations / TITLED) + 2
            )
            is_common_word = " " not in term and len(found) > COMMON * len(self.census.ids)
            self._counted[term] = None
            if MIN_PAPERS <= len(found) <= nominations / (TITLED_IF_COMMON if is_common_word else TITLED):
                rows = self.census.with_serials(found)
                self._counted[term] = rows, self.census.count(rows, MIN_PAPERS)
        return self._counted[term]

    def _examine(self, term: str, found: _Found, span: int, over: Counted) -> Topic:
        (rows, counts), (census, index, scope) = found, over
        if not (moves := _moves(census, counts, span)):
            raise Declined("no move")
        # Judged where it moved, since "OSS" may be whole in the older papers and rise only as a part of a new name.
        surest = max((one.move for one in moves.values()), key=lambda move: abs(move.strength))
        sample = self.sample(census, census.within(rows, EVERYTHING, surest), SAMPLED_PAPERS)
        word = _topic_of(term, sample, has_acronym=term in self._defined)
        # Counted again as the search that its page links to, so that the two agree.
        rows = census.with_serials(index.serials(parse_query(search_text(word.name)), scope))
        family = self.window.thesaurus.family(term)
        moves = _moves(census, census.count(rows, MIN_PAPERS), span)
        return Topic(word, rows, moves, frozenset(family.terms if family else [term]))

    @cached_property
    def _cells(self) -> tuple[Rows, Rows]:
        """For each time that a frequent term is put forward in a category: the two as one number, and the age."""
        numbers = {term: number for number, term in enumerate(self._frequent)}
        terms = np.array([numbers.get(term, -1) for term in self._written])
        rows = np.repeat(np.arange(len(self._terms)), [one.count(SEPARATOR) + 1 for one in self._terms])
        terms, rows = terms[terms >= 0], rows[terms >= 0]
        places = self.census.places[rows]
        held, column = np.nonzero(places >= 0)
        return terms[held] * len(self.census.categories) + places[held, column], self.census.ages[rows[held]]

    def _candidates(self, span: int) -> list[str]:
        """The terms worth asking the index about: more or fewer papers put them forward than before, somewhere."""

        @cache
        def score(category: str, papers: int, lately: int) -> float:
            totals = self.census.totals[category]
            shares = Share(lately, sum(totals[:span])), Share(papers - lately, sum(totals[span:]))
            return surprise(*shares) / (SURPRISE_IN_ALL if category == EVERYTHING else SURPRISE_IN_A_CATEGORY)

        cells, ages = self._cells
        in_all = np.bincount(cells)
        chosen = np.flatnonzero(in_all >= MIN_NOMINATIONS)
        lately = np.bincount(cells[ages < span], minlength=len(in_all))
        scores: dict[str, float] = {}
        for cell, *counts in np.column_stack([chosen, in_all[chosen], lately[chosen]]).tolist():
            number, place = divmod(cell, len(self.census.categories))
            term, one = self._frequent[number], score(self.census.categories[place], *counts)
            if one >= scores.get(term, 1):
                scores[term] = one
        return sorted(scores, key=lambda term: (scores[term], term), reverse=True)[:MAX_CANDIDATES]


def _moves(census: Census, counts: dict[str, list[int]], span: int) -> dict[str, MoveIn]:
    if not counts:
        return {}
    in_all = measure(counts[EVERYTHING], census.totals[EVERYTHING], span, SURE_IN_ALL)
    found = {}
    for category, by_age in counts.items():
        sure = SURE_IN_ALL if category == EVERYTHING else SURE_IN_A_CATEGORY
        move = measure(by_age, census.totals[category], span, TAKES_PART if in_all.strength else sure)
        is_sure = abs(move.strength) >= sure
        if move.higher.papers >= MIN_PAPERS and (is_sure or move.strength * in_all.strength > 0):
            found[category] = MoveIn(move, not is_sure, by_age)
    return found


def _topic_of(term: str, papers: Sequence[PaperText], *, has_acronym: bool) -> Word:
    """By discovery's tests of style, on a sample of its papers. Raises `Declined`. It has no ticker or field."""
    texts = [paper.abstract for paper in papers]
    mentions = mentions_of(term, texts)
    if YEAR.search(term) or not mentions:
        raise Declined("an event, or not in abstracts")
    forms = forms_of(mentions, texts)
    word = Word(ticker="", name=forms[0], forms=tuple(forms), field="")
    # What authors define an acronym for is whole, and names something.
    if not has_acronym:
        usage = Usage(word, papers)
        if is_fragment(term, mentions, usage.in_titles):
            raise Declined("a fragment")
        if usage.is_name and has_several_meanings(forms, papers):
            raise Declined("an acronym with several meanings")
        check_grammar(word, usage)
    return word


def independent_papers(word: Word, papers: Sequence[PaperText]) -> list[PaperText]:
    """One of each author group, the most telling first. Empty if a few groups or an event wrote most of them."""
    leading = one_paper_per_author_group([paper for paper in papers if not is_event_paper(paper)], word)
    return leading if len(leading) >= max(MIN_GROUPS, len(papers) / 2) else []

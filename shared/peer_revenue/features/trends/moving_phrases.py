"""Finds the phrases whose share of papers has moved, and the categories in which it has."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from peer_revenue.features.discovery.recent_papers import SEPARATOR, RecentPapers, query_for, read_terms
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
from peer_revenue.features.trends.census import Census, Move, measure
from peer_revenue.features.trends.records import search_text
from peer_revenue.market.bursts import Share, surprise
from peer_revenue.market.word import Word
from peer_revenue.papers.lists import EVERYTHING
from peer_revenue.search.query import parse_query
from peer_revenue.text.terms import DEFINES

# The latest listings that are compared with the rest, each with the fewest listings that this takes in all.
SPANS = {20: 30, 40: 70}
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


class _PhraseCandidate(NamedTuple):
    term: str
    nominations: int
    has_acronym: bool


class MoveIn(NamedTuple):
    move: Move
    wider: bool
    # By age.
    counts: list[int]


class Topic(NamedTuple):
    word: Word
    # Its papers, newest first.
    ids: list[str]
    moves: dict[str, MoveIn]
    # With its acronym or expansion, and its close variants.
    terms: frozenset[str]


def spans_for(listings: int) -> list[int]:
    return [span for span, least in SPANS.items() if listings >= least]


def moving_topics(window: RecentPapers, census: Census) -> Iterator[Topic]:
    spans = spans_for(census.listings)
    for candidate in _phrase_candidates(window, census, spans) if spans else ():
        with suppress(Declined):
            yield _examine(window, census, candidate, spans)


def read_sample(window: RecentPapers, ids: Sequence[str], size: int) -> list[PaperText]:
    """Up to `size` of the papers, evenly spread."""
    return list(filter(None, map(window.source, window.read(ids[:: len(ids) // size + 1]))))


def _examine(window: RecentPapers, census: Census, candidate: _PhraseCandidate, spans: list[int]) -> Topic:
    term, query = candidate.term, query_for([candidate.term], ("title", "abstract"))
    papers = window.index.count(query, window.scope)
    is_common_word = " " not in term and papers > COMMON * len(census.places)
    if papers < MIN_PAPERS or candidate.nominations < papers * (
        TITLED_IF_COMMON if is_common_word else TITLED
    ):
        raise Declined("seldom in a title")
    ids = window.index.ids(query, window.scope)
    if not (moves := _moves(census, ids, spans)):
        raise Declined("no move")
    # Judged where it moved, since "OSS" may be whole in the older papers and rise only as a part of a new name.
    surest = max((one.move for one in moves.values()), key=lambda move: abs(move.strength))
    sample = read_sample(window, census.within(ids, EVERYTHING, surest.higher_ages), SAMPLED_PAPERS)
    word = _topic_of(term, sample, has_acronym=candidate.has_acronym)
    # Counted again as the search that its page links to, so that the two agree.
    ids = window.index.ids(parse_query(search_text(word.name)), window.scope)
    family = window.thesaurus.family(term)
    return Topic(word, ids, _moves(census, ids, spans), frozenset(family.terms if family else [term]))


def _moves(census: Census, ids: list[str], spans: list[int]) -> dict[str, MoveIn]:
    counts = {category: by_age for category, by_age in census.count(ids).items() if sum(by_age) >= MIN_PAPERS}
    measured = {
        category: [measure(by_age, census.totals[category], span) for span in spans]
        for category, by_age in counts.items()
    }
    found = {}
    for category, moves in measured.items():
        sure = SURE_IN_ALL if category == EVERYTHING else SURE_IN_A_CATEGORY
        passing = [
            move
            for move, in_all in zip(moves, measured[EVERYTHING], strict=True)
            if move.higher.papers >= MIN_PAPERS and (abs(move.strength) >= sure or _takes_part(move, in_all))
        ]
        if best := max(passing, key=lambda move: abs(move.strength), default=None):
            found[category] = MoveIn(best, abs(best.strength) < sure, counts[category])
    return found


def _takes_part(move: Move, in_all: Move) -> bool:
    same_way = move.strength * in_all.strength > 0
    return same_way and abs(in_all.strength) >= SURE_IN_ALL and abs(move.strength) >= TAKES_PART


def _phrase_candidates(window: RecentPapers, census: Census, spans: Sequence[int]) -> list[_PhraseCandidate]:
    """The terms worth asking the index about: more or fewer papers put them forward than before, somewhere."""
    papers_of: dict[str, list[str]] = defaultdict(list)
    for part in read_terms(window.store, list(window.ages)):
        for paper_id, terms in zip(part.ids, part.terms, strict=True):
            for term in terms.split(SEPARATOR):
                papers_of[term].append(paper_id)
    frequent = {term: ids for term, ids in papers_of.items() if len(ids) >= MIN_NOMINATIONS and len(term) > 2}
    defined = {term.partition(DEFINES)[2] for term in frequent}
    totals = {
        category: {span: sum(by_age[:span]) for span in (*spans, census.listings)}
        for category, by_age in census.totals.items()
    }

    def scores(ids: list[str]) -> Iterator[float]:
        places = list(chain.from_iterable(map(census.places.__getitem__, ids)))
        in_all = Counter(category for category, _ in places)
        for span in spans:
            in_span = Counter(category for category, age in places if age < span)
            for category, papers in in_all.items():
                if papers >= MIN_NOMINATIONS:
                    recent = Share(in_span[category], totals[category][span])
                    before = Share(papers - recent.papers, totals[category][census.listings] - recent.total)
                    needed = SURPRISE_IN_ALL if category == EVERYTHING else SURPRISE_IN_A_CATEGORY
                    yield surprise(recent, before) / needed

    scored = sorted(
        ((max(scores(ids)), term) for term, ids in frequent.items() if DEFINES not in term), reverse=True
    )
    return [
        _PhraseCandidate(term, len(frequent[term]), term in defined)
        for score, term in scored[:MAX_CANDIDATES]
        if score >= 1
    ]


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

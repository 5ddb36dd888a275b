"""Finds the phrases whose share of papers has moved, and the categories in which it has."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from peer_revenue.features.discovery.recent_papers import RecentPapers, query_for
from peer_revenue.features.discovery.rules.evidence import Declined, PaperText
from peer_revenue.features.trends.census import Census
from peer_revenue.features.trends.movers import Move, measure
from peer_revenue.features.trends.phrase_candidates import PhraseCandidate, phrase_candidates
from peer_revenue.features.trends.phrase_records import search_text
from peer_revenue.features.trends.topics import topic_of
from peer_revenue.market.word import Word
from peer_revenue.papers.lists import EVERYTHING
from peer_revenue.search.query import parse_query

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
    for candidate in phrase_candidates(window, census, spans) if spans else ():
        with suppress(Declined):
            yield _examine(window, census, candidate, spans)


def read_sample(window: RecentPapers, ids: Sequence[str], size: int) -> list[PaperText]:
    """Up to `size` of the papers, evenly spread."""
    return list(filter(None, map(window.source, window.read(ids[:: len(ids) // size + 1]))))


def _examine(window: RecentPapers, census: Census, candidate: PhraseCandidate, spans: list[int]) -> Topic:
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
    word = topic_of(term, sample, has_acronym=candidate.has_acronym)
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

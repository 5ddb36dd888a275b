"""Every test of a term but those of its burst and its style: it is whole, independent, and not yet a word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from peer_revenue.features.discovery.rules import acronyms
from peer_revenue.features.discovery.rules.duplicates import ExistingWords
from peer_revenue.features.discovery.rules.evidence import YEAR, Declined, PaperText, groups, is_event_paper
from peer_revenue.features.discovery.rules.fragments import is_fragment
from peer_revenue.features.discovery.rules.naming import field_of, forms_of, is_name, mentions_of, ticker_for
from peer_revenue.features.discovery.rules.style import Usage
from peer_revenue.features.discovery.rules.variants import Family, Thesaurus
from peer_revenue.features.discovery.rules.versions import check_version, version_of
from peer_revenue.market.bursts import RECENT_LISTINGS, Share
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import Word
from peer_revenue.text.terms import tokens_of

# The latest listings in which a word is looked for, each with the growth that a burst needs there.
SPANS = {10: 2.5, RECENT_LISTINGS: 1.8}
MIN_PAPERS = 8
MIN_GROUPS = 6
MIN_PER_THOUSAND = 0.7


@dataclass(frozen=True)
class Subject:
    word: Word
    # The papers that use it, but for an event's, so that no name or theme bursts at an event's deadline.
    voting: list[PaperText]
    # The newest paper of each recent author group, so that no one group can supply the burst or the titles.
    teams: list[PaperText]
    usage: Usage


def new_family(term: str, thesaurus: Thesaurus, existing: ExistingWords) -> Family:
    """The term with its variants, unless it can be declined without reading a paper."""
    if YEAR.search(term):
        raise Declined("it has a year in it, as one edition of an event does", "event")
    family = thesaurus.family(term)
    if owner := next(filter(None, map(existing.owner, [term, *(family.terms if family else ())])), None):
        raise _duplicate(owner)
    if family is None:
        raise _ambiguous()
    if all(existing.spell(one.split()) for one in family.phrases):
        raise Declined("each of its parts is already a word", "duplicate_word")
    return family


def find_subject(
    family: Family, papers: Sequence[PaperText], totals: Sequence[int], existing: ExistingWords
) -> Subject:
    """Weighs the papers that may use the family's terms. Raises `Declined` with the first reason against it."""
    word = _word(family, papers, totals, existing)
    find = Matcher([word]).find
    using = [paper for paper in papers if find(paper.abstract)]
    voting = [paper for paper in using if not is_event_paper(paper)]
    recent = [paper for paper in voting if paper.age < RECENT_LISTINGS]
    teams = [min(group, key=lambda paper: paper.age) for group in groups(recent)]
    if len(recent) < MIN_PAPERS or not any(_has_enough_groups(teams, totals, span) for span in SPANS):
        if len(using) >= max(MIN_PAPERS, 2 * len(voting)):
            raise Declined("most of its papers were written for an event", "event")
        raise _too_few(len(recent), len(teams), totals)
    rate = Share(len(recent), sum(totals[:RECENT_LISTINGS])).per_thousand
    usage = Usage(word, teams)
    check_version(word.name, existing.words.values(), existing.added_this_year)
    if not version_of(word.name) and (twin := existing.twin(usage.in_abstracts, rate)):
        raise _duplicate(twin)
    return Subject(word, voting, teams, usage)


def _duplicate(ticker: str) -> Declined:
    return Declined(f"it is already a word, or part of one: ${ticker}", "duplicate_word", ticker=ticker)


def _ambiguous() -> Declined:
    return Declined("it is an acronym that can have several meanings, so spell it out", "ambiguous_acronym")


def _too_few(papers: int, teams: int, totals: Sequence[int]) -> Declined:
    needed = max(MIN_GROUPS, math.ceil(MIN_PER_THOUSAND * sum(totals[:RECENT_LISTINGS]) / 1000))
    return Declined(
        f"too few author groups use it. In the last {RECENT_LISTINGS} listings a word needs "
        f"{max(MIN_PAPERS, needed)} papers from {needed} independent groups, and this has {papers} from {teams}",
        "too_few_groups",
        papers=papers,
        groups=teams,
        needed=needed,
    )


def _has_enough_groups(teams: Sequence[PaperText], totals: Sequence[int], span: int) -> bool:
    share = Share(sum(paper.age < span for paper in teams), sum(totals[:span]))
    return share.papers >= MIN_GROUPS and share.per_thousand >= MIN_PER_THOUSAND


def _word(
    family: Family, papers: Sequence[PaperText], totals: Sequence[int], existing: ExistingWords
) -> Word:
    recent = [paper for paper in papers if paper.age < RECENT_LISTINGS]
    texts = [paper.abstract for paper in recent]
    mentions = {term: mentions_of(term, texts) for term in family.terms}
    ranked = sorted(family.terms, key=lambda term: -len(mentions[term]))
    phrases = [term for term in ranked if term in family.phrases and mentions[term]]
    if not phrases:
        raise _too_few(0, 0, totals)
    in_titles = mentions_of(phrases[0], (paper.title for paper in recent))
    # A few papers are too little to judge by, and are declined for that.
    if len(recent) >= MIN_PAPERS and is_fragment(phrases[0], mentions[phrases[0]], in_titles):
        raise Declined("it is a fragment of a longer phrase", "fragment")
    forms = {term: forms_of(mentions[term], texts) for term in ranked}
    spelt = [form for term in phrases for form in forms[term]]
    if is_name(spelt[0]) and (acronyms.is_short(spelt[0]) or acronyms.has_several_meanings(spelt, papers)):
        raise _ambiguous()
    short = [list(filter(is_name, forms[term])) for term in ranked if term in family.acronyms]
    safe = [form for one in short if one and acronyms.stands_for(one, phrases, papers) for form in one]
    return Word(
        ticker=ticker_for([*safe, *spelt], existing.words),
        name=safe[0] if safe and len(tokens_of(spelt[0])) > 4 else spelt[0],
        forms=tuple(dict.fromkeys([*spelt, *safe])),
        field=field_of(paper.category for paper in recent),
    )

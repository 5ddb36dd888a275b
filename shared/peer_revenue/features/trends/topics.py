"""Whether a phrase that has moved is a topic, by discovery's tests of style, and how its authors write it."""

from collections.abc import Sequence

from peer_revenue.features.discovery.rules.acronyms import has_several_meanings
from peer_revenue.features.discovery.rules.evidence import (
    YEAR,
    Declined,
    PaperText,
    is_event_paper,
    one_paper_per_author_group,
)
from peer_revenue.features.discovery.rules.fragments import is_fragment
from peer_revenue.features.discovery.rules.naming import forms_of, mentions_of
from peer_revenue.features.discovery.rules.style import Usage, check_grammar
from peer_revenue.market.word import Word

MIN_GROUPS = 5


def topic_of(term: str, papers: Sequence[PaperText], *, has_acronym: bool) -> Word:
    """Judged by a sample of its papers. Raises `Declined`. The word has no ticker and no field."""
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

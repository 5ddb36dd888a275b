"""Whether an acronym means one thing. A word's forms never change, so a doubtful one is left out."""

import re
from collections import Counter
from collections.abc import Sequence

from peer_revenue.features.discovery.rules.evidence import PaperText
from peer_revenue.features.discovery.rules.variants import alike
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import Word
from peer_revenue.text.plurals import stems
from peer_revenue.text.terms import FUNCTION_WORDS, definitions, term_of

# So many things share three letters that such an acronym must be spelt out, and always alike.
SHORT = 3
# The share of a longer one's papers that may spell it out as something else.
OTHER_MEANINGS = 0.1


def is_short(form: str) -> bool:
    return bool(re.fullmatch(rf"[A-Za-z]{{1,{SHORT}}}", re.sub("(?<=[A-Z])s$", "", form)))


def stands_for(forms: Sequence[str], phrases: Sequence[str], papers: Sequence[PaperText]) -> bool:
    """Whether the papers that write the acronym, in any of its forms, mean one of the phrases by it."""
    using = _using(forms, papers)
    others = [paper for paper in using if not any(_has_words_of(phrase, paper) for phrase in phrases)]
    if is_short(forms[0]):
        return not others
    return sum(bool(_meanings(forms, paper)) for paper in others) <= OTHER_MEANINGS * len(using)


def has_several_meanings(forms: Sequence[str], papers: Sequence[PaperText]) -> bool:
    """Whether many of the papers spell the acronym out unlike its commonest meaning."""
    using = _using(forms, papers)
    meanings = Counter(meaning for paper in using for meaning in sorted(_meanings(forms, paper)))
    usual = max(meanings, key=meanings.__getitem__, default="")
    others = sum(count for meaning, count in meanings.items() if not alike(meaning, usual))
    return others > OTHER_MEANINGS * len(using)


def _using(forms: Sequence[str], papers: Sequence[PaperText]) -> list[PaperText]:
    find = Matcher([Word(ticker="", name="", forms=tuple(forms), field="")]).find
    return [
        paper for paper in papers if forms[0].removesuffix("s") in paper.abstract and find(paper.abstract)
    ]


def _has_words_of(phrase: str, paper: PaperText) -> bool:
    text = f"{paper.title} {paper.abstract}".lower()
    words = [word for word in phrase.split() if word not in FUNCTION_WORDS]
    return all(any(stem in text for stem in stems(word)) for word in words)


def _meanings(forms: Sequence[str], paper: PaperText) -> set[str]:
    return {term_of(expansion) for acronym, expansion in definitions(paper.abstract) if acronym in forms}

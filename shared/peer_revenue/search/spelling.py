"""A near spelling for a search that found nothing."""

import re
from difflib import get_close_matches
from string import ascii_lowercase

from peer_revenue.errors import Invalid
from peer_revenue.search.grammar import parse_query
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import EVERYWHERE, Scope
from peer_revenue.text.folding import fold
from peer_revenue.text.plurals import singular

# Not a prefix, an operator, a category or a TeX command.
_WORD = re.compile(r"(?<![\w\\.])(?<!cat:)(?!ANDNOT\b)[^\W\d_]{4,30}\b")
MOST_CORRECTED = 4
# Authors make misprints too, so a word that a few papers have may still be one.
MISPRINTED, FAR_COMMONER = 2, 50


def near_spelling(index: SearchIndex, text: str, scope: Scope = EVERYWHERE) -> str | None:
    """The text with its unknown words corrected, or else its rarest, if that finds any paper."""
    known = {word: _papers(index, fold(word)) for word in _WORD.findall(text)}
    rarest = sorted(known, key=known.__getitem__)[:MOST_CORRECTED]
    unknown = [word for word in rarest if not known[word]]
    doubtful = [word for word in rarest if known[word] <= MISPRINTED]
    for words in [doubtful, unknown] if unknown else [[word] for word in rarest]:
        options = {word: _near(index, fold(word), known[word] * FAR_COMMONER) for word in words}
        for choice in range(max(map(len, options.values()))):
            chosen = {word: near[min(choice, len(near) - 1)] for word, near in options.items() if near}
            corrected = _corrected(text, chosen)
            if _finds(index, corrected, scope):
                return corrected
    return None


def _corrected(text: str, chosen: dict[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        word = chosen.get(match[0], match[0])
        return word[0].upper() + word[1:] if match[0][0].isupper() else word

    return _WORD.sub(replace, text)


def _finds(index: SearchIndex, text: str, scope: Scope) -> bool:
    try:
        return index.count(parse_query(text), scope) > 0
    except Invalid:
        # A correction has taken it past the longest search.
        return False


def _papers(index: SearchIndex, word: str) -> int:
    return index.searcher.doc_freq("abstract", singular(word)) + index.searcher.doc_freq("name_words", word)


def _near(index: SearchIndex, word: str, floor: int) -> list[str]:
    """The three likeliest words that more than `floor` papers have: one slip away, or else alike."""
    found = {other: papers for other in _slips(word) if (papers := _papers(index, other)) > floor}
    if found or floor:
        return sorted(found, key=lambda other: (-found[other], other))[:3]
    starts = [
        index.searcher.terms_with_prefix(field, word[:2], limit=2000) for field in ("abstract", "name_words")
    ]
    return get_close_matches(word, {other for terms in starts for other, _ in terms}, 3, 0.8)


def _slips(word: str) -> set[str]:
    slips = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return slips - {word}

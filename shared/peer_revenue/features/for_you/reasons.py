"""Why a paper was chosen, in a few words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from peer_revenue.arxiv.taxonomy import ARCHIVES, categories
from peer_revenue.features.for_you.keywords import Wanted
from peer_revenue.features.for_you.span import watched_category, watched_ticker
from peer_revenue.features.for_you.terms import GAP, pairs_of, words_of
from peer_revenue.features.for_you.vectors import Vector
from peer_revenue.papers.paper import Paper
from peer_revenue.search.text import without_tex
from peer_revenue.text.terms import FUNCTION_WORDS

MOST_PHRASES, LONGEST_PHRASE, LONGEST_NAME = 2, 3, 40
# A further phrase is named only if it weighs this much of the first.
WORTH_NAMING = 0.25
QUOTES = '"“”'
# "e.g.", and two sentences with no space between.
_NO_PHRASE = re.compile(r"[a-z]\.[^\W\d]|\w[(\[]")
_KINDS_OF_PAPER = re.compile(r"^(?:SoK|Position|Survey|Tutorial|Demo|Poster|Comment|Erratum): ")
_AROUND = re.compile(r"^[\W_]+|[^\w+#]+$")


@dataclass(frozen=True)
class Reason:
    """`before`, `title` and `after` make the sentence. A page links the title to the saved paper `like`."""

    before: str
    title: str = ""
    after: str = ""
    like: str | None = None

    def __str__(self) -> str:
        return self.before + self.title + self.after


def short_title(source: str) -> str:
    """A paper's name where its title starts with one, and otherwise the first few words."""
    title = _KINDS_OF_PAPER.sub("", " ".join(without_tex(source).split()))
    name = re.split(r": | [-–—]+ |(?<=[?!]) ", title)[0]
    if len(name) <= LONGEST_NAME:
        return name
    words = name[: LONGEST_NAME + 1].split()[:-1] or [name[:LONGEST_NAME]]
    while words[1:] and words[-1].lower() in FUNCTION_WORDS:
        words.pop()
    return " ".join(words).rstrip(",;") + "…"


def shared_phrases(paper: Paper, other: Vector) -> list[str]:
    """The paper's own words for the heaviest terms that the other has too."""
    # The abstract first, as a title has capitals that are not the words' own.
    abstract = without_tex(paper.abstract).split()
    chunks = [*abstract, ".", *without_tex(paper.title).split()]
    words = list(map(words_of, chunks))
    terms = np.fromiter(chain.from_iterable(words), np.uint32)
    singles, pairs = other.weights_of(terms).tolist(), other.weights_of(pairs_of(terms)).tolist()
    starts = [0, *accumulate(map(len, words))]
    found = []
    for first, last in _runs(starts, singles, pairs):
        start, end = starts[first], starts[last + 1]
        weight = (sum(singles[start:end]) + 2 * sum(pairs[start : end - 1])) / (last - first + 1) ** 0.5
        if not _NO_PHRASE.search(" ".join(chunks[first : last + 1])):
            found.append((-weight, first, last))
    phrases: list[str] = []
    used: set[int] = set()
    for weight, first, last in (ordered := sorted(found)):
        if len(phrases) == MOST_PHRASES or weight > WORTH_NAMING * ordered[0][0]:
            break
        if used.isdisjoint(own := {*chain.from_iterable(words[first : last + 1])} - {GAP}):
            used |= own
            phrases.append(_as_a_phrase(chunks[first : last + 1]))
    return phrases


def _runs(
    starts: Sequence[int], singles: Sequence[float], pairs: Sequence[float]
) -> Iterator[tuple[int, int]]:
    """Each first and last chunk between which every join is a shared pair."""
    for first in range(len(starts) - 1):
        if any(singles[starts[first] : starts[first + 1]]):
            yield first, first
        for last in range(first + 1, min(first + LONGEST_PHRASE, len(starts) - 1)):
            if not (0 < starts[last] <= len(pairs) and pairs[starts[last] - 1]):
                break
            yield first, last


def _as_a_phrase(chunks: Sequence[str]) -> str:
    text = _AROUND.sub("", " ".join(chunks))
    return re.sub(r"\b[A-Z][a-z]+\b(?!-?\d)", lambda word: word[0].lower(), text)


def named_reasons(matched: Sequence[Wanted]) -> list[str]:
    """For followed authors, keywords and searches."""
    names = {kind: [one.text for one in matched if one.kind == kind] for kind in ("author", "initials")}
    topics = [one.text.strip(QUOTES) for one in matched if one.kind in ("keyword", "search")]
    reasons = []
    if names["author"]:
        reasons.append(f"by {' and '.join(names['author'][:2])}, whom you follow")
    elif names["initials"]:
        reasons.append(f"perhaps by {names['initials'][0]}, whom you follow")
    return reasons + [f"matches {', '.join(f'“{topic}”' for topic in topics[:3])}"] * bool(topics)


def category_reason(category: str) -> str:
    known = categories().get(category)
    return f"in {known.short_name if known else ARCHIVES.get(category, category)}"


def watch_reason(name: str) -> str:
    category = watched_category(name)
    return f"{category_reason(category) if category else f'uses ${watched_ticker(name)}'}, which you watch"

"""What a query matches in a paper: words, which are marked in its typeset text, and authors."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import filter as fitting
from functools import lru_cache
from html import escape, unescape
from itertools import accumulate

from peer_revenue.search.authors import AuthorMatch, match_names, parse_name
from peer_revenue.search.hyphens import Tokens, writings
from peer_revenue.search.query import ByAuthor, Phrase, Query, Starred, any_of, wanted_phrases, wanted_terms
from peer_revenue.search.text import analyse_chunk
from peer_revenue.text.terms import FUNCTION_WORDS

Span = tuple[int, int]
OPEN, CLOSE = '<mark class="match">', "</mark>"

_TAG = re.compile(r"<annotation\b.*?</annotation>|<[^>]*>", re.DOTALL)
_MARKUP = re.compile(r"(<math\b.*?</math>|<[^>]*>)", re.DOTALL)
_BREAKS = re.compile(r"</?(?:p|li|br)\b")
# Wide enough to be analysed alone as it would be in its sentence.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f]|(?<=\d)\.(?=\d))+(?:\+\+|#|['’]s\b)?")


@lru_cache(maxsize=64)
def _phrases(query: Query, field: str) -> list[Phrase | Starred]:
    phrases = [
        one for one in wanted_terms(query) if isinstance(one, Phrase | Starred) and field in one.fields
    ]
    # "The" and "of" say nothing of why a paper was found.
    idle = [one for one in phrases if isinstance(one, Phrase) and " ".join(one.words) in FUNCTION_WORDS]
    return [one for one in phrases if one not in idle] or phrases


def spans(query: Query, text: str, field: str) -> list[Span]:
    """Where the query's words are in plain text: in order, and never overlapping."""
    if not (text.strip() and (terms := _phrases(query, field))):
        return []
    chunks = _Chunks(text)
    phrases = wanted_phrases(any_of(terms), chunks.words_like)
    sought = {one.tokens for phrase in phrases for one in writings(phrase, chunks) if chunks.has(one.tokens)}
    if not sought:
        return []
    words = list(chunks.words_near(set().union(*sought)))
    sequence = tuple(token for token, _ in words)
    found: list[Span] = []
    sizes = sorted(set(map(len, sought)), reverse=True)
    for place, (_, (start, _)) in enumerate(words):
        for size in sizes:
            if len(run := sequence[place : place + size]) < size or run not in sought:
                continue
            end = words[place + size - 1][1][1]
            if found and not text[found[-1][1] : start].strip(" -"):
                start, end = found[-1][0], max(end, found.pop()[1])
            found.append((start, end))
            break
    return found


class _Chunks:
    """The lexicon of a text, split at its spaces. A page marks thousands of words, so none is visited in Python."""

    def __init__(self, text: str) -> None:
        self._text, self._chunks = text, text.split()
        self._tokens, compounds = zip(*map(analyse_chunk, self._chunks), strict=True)
        self._run, self._compounds = f" {' '.join(filter(None, self._tokens))} ", "".join(compounds).split()

    def has(self, tokens: Tokens) -> bool:
        return f" {' '.join(tokens)} " in self._run

    def words_like(self, starred: str) -> list[str]:
        return fitting(self._run.split(), starred) if f" {starred.partition('*')[0]}" in self._run else []

    def compounds(self, token: str) -> list[str]:
        return [compound for compound in self._compounds if compound.startswith(f"{token}=")]

    def words_near(self, wanted: set[str]) -> Iterator[tuple[str, Span]]:
        """The tokens of the chunks that have a wanted one, and their places. A blank stands for all between."""
        lines = " " + " \n ".join(self._tokens) + " "
        starts = (
            found.start() for token in wanted for found in re.finditer(f" {re.escape(token)}(?= )", lines)
        )
        reached, after = 0, 0
        for place in sorted({lines.count("\n", 0, start) for start in starts}):
            if any(self._tokens[after:place]):
                yield "", (reached, reached)
            start = _find_chunk(self._text, self._chunks[place], reached)
            reached, after = start + len(self._chunks[place]), place + 1
            for word in _WORD.finditer(self._text, start, reached):
                for token in analyse_chunk(word[0])[0].split():
                    yield token, word.span()


def _find_chunk(text: str, chunk: str, start: int) -> int:
    """The next place at which it stands alone, and not within another."""
    while True:
        start = text.index(chunk, start)
        end = start + len(chunk)
        if not (text[start - 1 : start] + text[end : end + 1]).strip():
            return start
        start += 1


def mark(query: Query, html: str, field: str) -> str:
    """A formula is marked whole. A match that crosses a tag is marked on each side of it."""
    pieces = _MARKUP.split(html)
    texts = _texts_of(pieces)
    starts = [0, *accumulate(map(len, texts))]
    within: dict[int, list[Span]] = defaultdict(list)
    for start, end in spans(query, "".join(texts), field):
        for place in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
            within[place].append((max(start - starts[place], 0), end - starts[place]))
    for place, found in within.items():
        if not pieces[place].startswith("<"):
            pieces[place] = "".join(_split(texts[place], found)) if texts[place] else ""
        elif texts[place] and pieces[place].startswith("<math"):
            pieces[place] = OPEN + pieces[place] + CLOSE
    return "".join(pieces)


def text_of(html: str) -> str:
    """What `spans` should be given."""
    return "".join(_texts_of(_MARKUP.split(html)))


def _texts_of(pieces: list[str]) -> list[str]:
    """Text and markup take turns."""
    texts = pieces.copy()
    texts[::2], texts[1::2] = map(unescape, pieces[::2]), map(_markup_text, pieces[1::2])
    return texts


@lru_cache(maxsize=4096)
def _markup_text(markup: str) -> str:
    return " " if _BREAKS.match(markup) else unescape(_TAG.sub("", markup))


def _split(text: str, within: list[Span]) -> Iterator[str]:
    reached = 0
    for start, end in within:
        yield f"{escape(text[reached:start], False)}{OPEN}{escape(text[start:end], False)}{CLOSE}"
        reached = end
    yield escape(text[reached:], False)


def matching_authors(query: Query, names: Sequence[str]) -> dict[int, AuthorMatch]:
    """By position, the authors that the query names. If it names some in full, only those."""
    terms, written = list(wanted_terms(query)), list(enumerate(map(parse_name, names)))
    named: dict[int, AuthorMatch] = {}
    for term in terms:
        if isinstance(term, ByAuthor):
            found = {place: kind for place, name in written if (kind := match_names(term.name, name))}
            exact = {place: kind for place, kind in found.items() if kind == "exact"}
            named = found | named | exact if not exact else named | exact
    words = {term.name_word for term in terms if isinstance(term, Phrase) and len(term.name_word or "") > 1}
    return dict(sorted(named.items())) or {place: "exact" for place, name in written if name.words & words}

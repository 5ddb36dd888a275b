"""The grammar of searches and keywords: words, "phrases", stars*, -not, OR, brackets, and prefixes such as ti:."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, islice, product

from peer_revenue.arxiv.ids import parse_id
from peer_revenue.arxiv.taxonomy import canonical_category
from peer_revenue.errors import Invalid
from peer_revenue.search.authors import AuthorMatch, Name, parse_name
from peer_revenue.search.text import runs_of, without_tex
from peer_revenue.text.folding import fold

MAX_CHARACTERS = 500
MAX_WORDS = 64
TEXT_FIELDS = ("title", "abstract", "comments")
EVERY_FIELD = (*TEXT_FIELDS, "authors")
PHRASE_FIELDS = ("title", "abstract")
# How many phrases a starred one is spelt out as, and all those of one search.
MOST_COMPLETIONS, COMPLETIONS_A_SEARCH = 40, 80

_PREFIXES = {"ti": ("title",), "abs": ("abstract",), "co": ("comments",), "all": EVERY_FIELD}
_TIGHT_PREFIX, _SPACED_PREFIX = r"(?:ti|au|abs|cat|co|all):(?=\S)", r"(?:ti|au|abs|cat):\s+"
# A prefix in capitals and before a space is a title's own: "CAT: Contrastive Adapter Training".
_PREFIX = rf"(?:(?i:{_TIGHT_PREFIX})|{_SPACED_PREFIX})"
# What makes a keyword a search. "Ti:sapphire" and "controlled NOT gate" are phrases.
_SYNTAX = re.compile(rf'"|\sOR\s|(?<!\S)(?:-\w|{_TIGHT_PREFIX}|{_SPACED_PREFIX})')
# The star of "A* search", "C*-algebra" and "16*16" stands for nothing.
_STARRED = re.compile(r"((?<![^\W_])(?!\d+\*\d)[^\W_]{2,}\*[\w*]*)")
_ITEM = re.compile(
    rf"""(?P<minus>(?<!\S)-(?=\(*(?:[^\W\d_]|\d\w*[^\W\d_]|")))?\(*(?P<prefix>{_PREFIX})?
    (?:"(?P<quoted>[^"]*)"|(?P<bare>[^\s"]+))""",
    re.VERBOSE,
)
# It takes all that follows it.
CLOSEST = re.compile(r"(?<!\S)closest:(?=\S)")
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_WRITTEN_AS_A_NAME = re.compile(r"\b[^\W\d_]\.|,\s*[^\W\d_]\b")


@dataclass(frozen=True)
class Phrase:
    """Words that must stand together, in any of the fields."""

    words: tuple[str, ...]
    # The places of the words that a space comes before. Hyphens tie the others.
    spaced: frozenset[int]
    fields: tuple[str, ...]

    @property
    def name_word(self) -> str | None:
        """The word of an author's name that would also satisfy it."""
        return "".join(self.words) if "authors" in self.fields and not self.spaced else None


@dataclass(frozen=True)
class Starred:
    """A word or a phrase in which a star stands for any letters: `quantiz*`."""

    # Folded.
    text: str
    fields: tuple[str, ...]
    most: int = MOST_COMPLETIONS

    @property
    def stars(self) -> list[str]:
        return _STARRED.findall(self.text)

    def phrases(self, words_like: Callable[[str], Iterable[str]]) -> list[Phrase]:
        """What it stands for, given the words that fit a starred one, the commonest first."""
        pieces, phrases = _STARRED.split(self.text), []
        choices = [dict.fromkeys([star.replace("*", ""), *words_like(star)]) for star in self.stars]
        for pieces[1::2] in islice(product(*choices), self.most):
            phrases.append(_phrase(runs_of("".join(pieces)), self.fields))
        return phrases


@dataclass(frozen=True)
class ByAuthor:
    name: Name
    # Text that may be no name at all. Initials then match only if some paper has the name in full:
    # "mean field" must not find M. Field.
    tentative: bool = False
    exactly: bool = False


@dataclass(frozen=True)
class InCategory:
    category: str


@dataclass(frozen=True)
class WithId:
    id: str


@dataclass(frozen=True)
class CloseTo:
    """The recent papers that are closest to a question, which is how one is watched. See `closest.recent_keys`."""

    question: str


@dataclass(frozen=True)
class Query:
    """Matches a paper that has one term of each group, and none that is excluded."""

    groups: tuple[tuple["Term", ...], ...] = ()
    excluded: tuple["Term", ...] = ()


Term = Phrase | Starred | ByAuthor | InCategory | WithId | CloseTo | Query
EVERY_PAPER, NO_PAPER = Query(), Query(((),))


@dataclass(frozen=True)
class Scope:
    """A category or an archive, and the first and last day of first announcement."""

    category: str | None = None
    since: date | None = None
    until: date | None = None


EVERYWHERE = Scope()


def any_of(terms: Iterable[Term]) -> Query:
    return Query((tuple(terms),))


def author_query(name: str, only: AuthorMatch | None = None) -> Query:
    """With `only`, the papers that have the name in full, or those that have nothing but its initials."""
    exact, any_form = (ByAuthor(parse_name(name), exactly=exactly) for exactly in (True, False))
    return Query(((exact if only == "exact" else any_form,),), (exact,) if only == "initials" else ())


def phrase_query(text: str, fields: tuple[str, ...] = PHRASE_FIELDS) -> Query:
    """One phrase, with no syntax."""
    runs = runs_of(without_tex(text))
    return any_of([_phrase(runs, fields)] if runs else [])


def is_a_search(keyword: str) -> bool:
    return bool(_SYNTAX.search(keyword.translate(_QUOTES)))


def parse_keyword(text: str, fields: tuple[str, ...] = PHRASE_FIELDS) -> Query:
    """A phrase in one of the fields, unless it is written as a search."""
    if is_a_search(text):
        return parse_query(text)
    starred = _starred(without_tex(text), fields)
    return any_of([starred]) if starred else phrase_query(text, fields)


def parse_query(text: str) -> Query:
    if len(text) > MAX_CHARACTERS:
        raise _too_long(MAX_CHARACTERS, "characters")
    if question := CLOSEST.search(text):
        before = parse_query(text[: question.start()])
        return Query(((CloseTo(CLOSEST.sub("", text[question.end() :])),), *before.groups), before.excluded)
    if paper_id := parse_id(text):
        return any_of([WithId(paper_id)])
    plain = without_tex(text).translate(_QUOTES)
    if sum(map(len, runs_of(plain))) > MAX_WORDS:
        raise _too_long(MAX_WORDS, "words")
    items = list(_ITEM.finditer(plain))
    [query] = sharing_completions([_combine(items)], COMPLETIONS_A_SEARCH)
    if any(item[0] == "NOT" for item in items[1:-1]):
        # Unless it is a title: "Attention is NOT All You Need".
        return any_of([query, phrase_query(plain, ("title",))])
    if query == EVERY_PAPER:
        return NO_PAPER if text.strip() else query
    has_syntax = query.excluded or any(item["prefix"] or item["bare"] in (None, "OR") for item in items)
    return query if has_syntax else _or_author(query, plain)


def _too_long(limit: int, unit: str) -> Invalid:
    return Invalid("query_too_long", f"A search can have up to {limit} {unit}.", field="q", limit=limit)


def _combine(items: list[re.Match[str]], entered: int = 0, prefix: str | None = None) -> Query:
    """`entered`: how many of the first item's brackets are around these items. Its minus goes with them."""
    groups: list[tuple[Term, ...]] = []
    excluded: list[Term] = []
    operator, end = None, 0
    for place, item in enumerate(items):
        if place < end:
            continue
        if item[0] in ("OR", "AND", "ANDNOT", "NOT") and 0 < place < len(items) - 1:
            operator = item[0]
            continue
        outer = 0 if place else entered
        if _opened(item) > outer:
            depths = enumerate(accumulate(map(_opened, items[place:])), place + 1)
            end = next((after for after, depth in depths if depth <= outer), len(items))
            # The prefix of ti:(graph OR tree) holds for the whole bracket, unlike that of (ti:graph OR tree).
            holds = item["prefix"] and item[0].partition(":")[0].count("(") <= outer
            whole: Term = _combine(items[place:end], outer + 1, item["prefix"] if holds else prefix)
        else:
            whole = Query(tuple((term,) for term in _terms(item, item["prefix"] or prefix)))
        if (whole := _unwrapped(whole)) == EVERY_PAPER:
            continue
        if (item["minus"] and not outer) or operator in ("ANDNOT", "NOT"):
            excluded.append(whole)
        elif operator == "OR" and groups:
            groups[-1] += (whole,)
        else:
            groups.append((whole,))
        operator = None
    return Query(tuple(groups), tuple(excluded))


def _unwrapped(query: Term) -> Term:
    match query:
        case Query(((only,),), ()):
            return only
    return query


def _opened(item: re.Match[str]) -> int:
    """How many more brackets it opens than it closes."""
    outside_quotes = item[0].partition('"')[0]
    return outside_quotes.count("(") - outside_quotes.count(")")


def _terms(item: re.Match[str], typed_prefix: str | None) -> Iterator[Term]:
    prefix = (typed_prefix or "all").lower().rstrip().rstrip(":")
    text = item["bare"] or item["quoted"]
    if not (runs := runs_of(text)):
        return
    if prefix == "cat":
        yield InCategory(canonical_category(text.strip("(*.,)")) or "")
    elif prefix == "au":
        yield ByAuthor(parse_name(text))
    elif starred := _starred(text.strip("(),") if item["bare"] else text, _PREFIXES[prefix]):
        yield starred
    elif item["bare"]:
        yield from (_phrase([run], _PREFIXES[prefix]) for run in runs)
    else:
        phrase = _phrase(runs, _PREFIXES[prefix])
        yield _or_author(any_of([phrase]), text) if prefix == "all" else phrase


def _phrase(runs: list[list[str]], fields: tuple[str, ...]) -> Phrase:
    words = tuple(word for run in runs for word in run)
    return Phrase(words, frozenset(accumulate(map(len, runs[:-1]))), fields)


def _starred(text: str, fields: tuple[str, ...]) -> Starred | None:
    return Starred(fold(text).strip(), fields) if _STARRED.search(fold(text)) else None


def sharing_completions(queries: Sequence[Query], in_all: int) -> list[Query]:
    """The same, with all their stars spelt out as about so many phrases, which bounds the work."""

    def stars_in(term: Term) -> int:
        if isinstance(term, Query):
            return sum(stars_in(one) for group in (*term.groups, term.excluded) for one in group)
        return isinstance(term, Starred)

    def cut(term: Term) -> Term:
        if isinstance(term, Starred):
            return replace(term, most=min(term.most, max(in_all // stars, 1)))
        return cut_query(term) if isinstance(term, Query) else term

    def cut_query(query: Query) -> Query:
        groups = tuple(tuple(map(cut, group)) for group in query.groups)
        return Query(groups, tuple(map(cut, query.excluded)))

    stars = sum(map(stars_in, queries))
    return list(map(cut_query, queries) if stars else queries)


def _or_author(query: Query, text: str) -> Query:
    name = parse_name(text)
    if not 2 <= len(name.parts) <= 5:
        return query
    return any_of([query, ByAuthor(name, tentative=not _WRITTEN_AS_A_NAME.search(text))])


def wanted_terms(term: Term) -> Iterator[Term]:
    """The terms that a matching paper may have, at any depth."""
    if isinstance(term, Query):
        yield from (found for group in term.groups for one in group for found in wanted_terms(one))
    else:
        yield term


def wanted_phrases(query: Query, words_like: Callable[[str], Iterable[str]]) -> Iterator[Phrase]:
    """The phrases that a matching paper may have, with any stars spelt out."""
    for term in wanted_terms(query):
        if isinstance(term, Starred):
            yield from term.phrases(words_like)
        elif isinstance(term, Phrase):
            yield term

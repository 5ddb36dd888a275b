"""What a search is made of: its terms, how they combine, and its scope. `grammar` reads one from text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, islice, product

from peer_revenue.search.authors import AuthorMatch, Name, parse_name
from peer_revenue.search.text import runs_of, without_tex

TEXT_FIELDS = ("title", "abstract", "comments")
EVERY_FIELD = (*TEXT_FIELDS, "authors")
PHRASE_FIELDS = ("title", "abstract")
# How many phrases a starred one is spelt out as, and all those of one search.
MOST_COMPLETIONS, COMPLETIONS_A_SEARCH = 40, 80
# The star of "A* search", "C*-algebra" and "16*16" stands for nothing.
STARRED = re.compile(r"((?<![^\W_])(?!\d+\*\d)[^\W_]{2,}\*[\w*]*)")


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
        return STARRED.findall(self.text)

    def phrases(self, words_like: Callable[[str], Iterable[str]]) -> list[Phrase]:
        """What it stands for, given the words that fit a starred one, the commonest first."""
        pieces, phrases = STARRED.split(self.text), []
        choices = [dict.fromkeys([star.replace("*", ""), *words_like(star)]) for star in self.stars]
        for pieces[1::2] in islice(product(*choices), self.most):
            phrases.append(phrase_of(runs_of("".join(pieces)), self.fields))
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
    # As it was typed, if that was without cat:.
    bare: str = ""


@dataclass(frozen=True)
class WithId:
    id: str


@dataclass(frozen=True)
class Numbered:
    """A DOI or a report number, as `habits.number_key` writes it."""

    key: str


@dataclass(frozen=True)
class WithMark:
    """Code, a venue or a word of one, as `marks.keys_of` writes it."""

    key: str


@dataclass(frozen=True)
class Written:
    """Goes with a word that was typed with capitals or a star, as `text.written_forms` writes it."""

    form: str

    @property
    def is_another_word(self) -> bool:
        """AdS and A* are. The capitals of Lie, GAN or LoRA only bring papers forward."""
        word = self.form.partition("~")[2]
        return word.endswith("*") or (len(word) == 3 and word[1].islower() and word[2].isupper())


@dataclass(frozen=True)
class Dated:
    since: date
    until: date
    # As it was typed, if that was without a prefix.
    bare: str = ""


@dataclass(frozen=True)
class CloseTo:
    """The recent papers that are closest to a question, which is how one is watched. See `closest.recent_keys`."""

    question: str


@dataclass(frozen=True)
class Query:
    """Matches a paper that has one term of each group, and none that is excluded."""

    groups: tuple[tuple["Term", ...], ...] = ()
    excluded: tuple["Term", ...] = ()


@dataclass(frozen=True)
class Dating:
    """Words that may be a date: they are in "Levine 2025", and are not in "ICML 2025"."""

    dated: Dated
    rest: Query
    # The year with the word before it, and with the word after.
    beside: Query


@dataclass(frozen=True)
class Typed(Query):
    """A search word for word, with what the index may read it as instead. See `reading`."""

    text: str = ""
    has_prefix: bool = False
    dating: Dating | None = None


Term = (
    Phrase
    | Starred
    | ByAuthor
    | InCategory
    | WithId
    | Numbered
    | WithMark
    | Written
    | Dated
    | CloseTo
    | Query
)
EVERY_PAPER, NO_PAPER = Query(), Query(((),))


@dataclass(frozen=True)
class Scope:
    """A category or an archive, and the first and last day of first announcement."""

    category: str | None = None
    since: date | None = None
    until: date | None = None
    # Whether a paper that is known only by the month in which `since` falls may be of these days.
    whole_month: bool = False


EVERYWHERE = Scope()


def any_of(terms: Iterable[Term]) -> Query:
    return Query((tuple(terms),))


def all_of(terms: Iterable[Term]) -> Query:
    return Query(tuple((term,) for term in terms))


def author_query(name: str, only: AuthorMatch | None = None) -> Query:
    """With `only`, the papers that have the name in full, or those that have nothing but its initials."""
    exact, any_form = (ByAuthor(parse_name(name), exactly=exactly) for exactly in (True, False))
    return Query(((exact if only == "exact" else any_form,),), (exact,) if only == "initials" else ())


def phrase_query(text: str, fields: tuple[str, ...] = PHRASE_FIELDS) -> Query:
    """One phrase, with no syntax."""
    runs = runs_of(without_tex(text))
    return any_of([phrase_of(runs, fields)] if runs else [])


def phrase_of(runs: list[list[str]], fields: tuple[str, ...]) -> Phrase:
    words = tuple(word for run in runs for word in run)
    return Phrase(words, frozenset(accumulate(map(len, runs[:-1]))), fields)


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
        return replace(query, groups=groups, excluded=tuple(map(cut, query.excluded)))

    stars = sum(map(stars_in, queries))
    return list(map(cut_query, queries) if stars else queries)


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

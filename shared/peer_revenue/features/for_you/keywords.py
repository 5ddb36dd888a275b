"""A reader's keywords, watched searches and followed authors, as the search's own queries."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice, product
from typing import Literal

from peer_revenue.errors import Invalid
from peer_revenue.features.for_you.interests import Interests
from peer_revenue.search.hyphens import writings
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import (
    NO_PAPER,
    Phrase,
    Query,
    Scope,
    WithId,
    any_of,
    author_query,
    parse_query,
    phrase_query,
    wanted_terms,
)
from peer_revenue.text.folding import fold
from peer_revenue.text.plurals import singular

# "title" is a keyword in a title, and "initials" a followed author whom the paper names too briefly to be sure.
Kind = Literal["keyword", "title", "search", "author", "initials"]
_SYNTAX = re.compile(r"""["“”„«»]|\sOR\s|(?:^|\s)(?:-\w|(?:ti|au|abs|cat):)""")
_STARRED = re.compile(r"([^\W_]+)\*[\w*]*")
# The commonest words that a star can stand for, and that all of a reader's stars can.
MOST_COMPLETIONS, COMPLETIONS_IN_ALL = 40, 400


@dataclass(frozen=True)
class Wanted:
    kind: Kind
    text: str
    query: Query


def wanted_by(interests: Interests, index: SearchIndex) -> list[Wanted]:
    wanted = [Wanted("search", text, _search_query(text)) for text in interests.searches]
    wanted += [Wanted("keyword", *one) for one in keyword_queries(interests.keywords, index).items()]
    phrases = [text for text in interests.keywords if not _SYNTAX.search(text)]
    wanted += [Wanted("title", *one) for one in keyword_queries(phrases, index, ("title",)).items()]
    for name in interests.authors:
        wanted += [Wanted("author", name, author_query(name, "exact"))]
        wanted += [Wanted("initials", name, author_query(name, "initials"))]
    return list(dict.fromkeys(wanted))


def phrases_in(query: Query, index: SearchIndex) -> list[str]:
    """In each way that papers write them."""
    phrases = [term for term in wanted_terms(query) if isinstance(term, Phrase)]
    return list(
        dict.fromkeys(" ".join(one.tokens) for phrase in phrases for one in writings(phrase, index.lexicon))
    )


def _search_query(text: str) -> Query:
    """One that the search would refuse must not cost the reader the rest."""
    try:
        return parse_query(text) if text.strip() else NO_PAPER
    except Invalid:
        return NO_PAPER


def keyword_queries(
    keywords: Sequence[str], index: SearchIndex, fields: tuple[str, ...] = ("title", "abstract")
) -> dict[str, Query]:
    """Each is a phrase in one of the fields, unless it is written as a search."""
    most = min(MOST_COMPLETIONS, COMPLETIONS_IN_ALL // max(sum("*" in text for text in keywords), 1))
    return {
        text: _search_query(text)
        if _SYNTAX.search(text)
        else any_of(phrase_query(one, fields) for one in islice(_completions(fold(text), index), most))
        for text in keywords
    }


def _completions(text: str, index: SearchIndex) -> Iterator[str]:
    """In `quanti*`, the star stands for the rest of a word."""
    choices = [
        [singular(star[0].replace("*", "")), *_words_like(star, index)] for star in _STARRED.finditer(text)
    ]
    pieces = _STARRED.split(text)
    for pieces[1::2] in product(*choices):
        yield "".join(pieces)


def _words_like(star: re.Match[str], index: SearchIndex) -> list[str]:
    shape = re.compile(re.sub(r"\*+", ".*", star[0]))
    found = [
        pair
        for field in ("title", "abstract")
        for pair in index.searcher.terms_with_prefix(field, star[1], limit=COMPLETIONS_IN_ALL)
    ]
    return list(
        dict.fromkeys(word for word, _ in sorted(found, key=lambda pair: -pair[1]) if shape.fullmatch(word))
    )


def matching_ids(
    index: SearchIndex, query: Query, since: date, until: date, older: Sequence[str]
) -> list[str]:
    """Of the papers that first appeared in a span, and of some `older` ones, as late cross-lists are."""
    return index.ids(query, Scope(since=since, until=until)) + _among(index, query, older)


def each_among(index: SearchIndex, queries: Sequence[Query], ids: Iterable[str]) -> list[list[str]]:
    """For each query, those of the ids that it matches."""
    # Most match nothing, and one search finds that out.
    some = _among(index, any_of(queries), ids)
    return [_among(index, query, some) for query in queries]


def _among(index: SearchIndex, query: Query, ids: Iterable[str]) -> list[str]:
    named = tuple(map(WithId, ids))
    return index.ids(Query(((query,), named)), limit=len(named)) if named else []

"""Turns a query into tantivy's, with the weights that order its results."""

import math
import re
from collections.abc import Callable, Hashable, Iterable
from fnmatch import filter as fitting
from typing import Any, TypeVar

import tantivy
from tantivy import Occur
from tantivy import Query as Q

from peer_revenue.search.authors import AuthorMatch, Name, has_number, key_of, match_names, start_of_term
from peer_revenue.search.documents import schema
from peer_revenue.search.hyphens import Tokens, Writing, writings
from peer_revenue.search.query import (
    PHRASE_FIELDS,
    TEXT_FIELDS,
    ByAuthor,
    CloseTo,
    InCategory,
    Phrase,
    Query,
    Starred,
    Term,
    WithId,
)
from peer_revenue.text.plurals import singular

T = TypeVar("T")
WEIGHTS = {"title": 2.0, "abstract": 1.0, "comments": 0.5, "name_words": 1.5}
# Above any score that words can earn, so that a name in full always comes before its initials.
EXACT_NAME = 1000.0
MAX_REMEMBERED = 50_000
# A starred word is spelt out from this many of the commonest that start as it does.
MOST_ALIKE = 400


def count(searcher: tantivy.Searcher, query: Q) -> int:
    result: Any = searcher.search(Q.const_score_query(query, 1), 1)
    return int(result.count)


def term(field: str, token: str) -> Q:
    return Q.term_query(schema(), field, token, "freq")


def unscored(query: Q) -> Q:
    return Q.const_score_query(query, 0)


def either(queries: Iterable[Q]) -> Q:
    return _boolean(Occur.Should, list(queries))


def both(queries: Iterable[Q]) -> Q:
    return _boolean(Occur.Must, list(queries))


def _boolean(occur: Occur, queries: list[Q]) -> Q:
    return queries[0] if len(queries) == 1 else Q.boolean_query([(occur, query) for query in queries])


def _together(field: str, tokens: Tokens) -> Q:
    return Q.phrase_query(schema(), field, list(tokens)) if tokens[1:] else term(field, tokens[0])


class IndexLexicon:
    """What one set of segments contains. They never change, so its answers are remembered."""

    def __init__(self, searcher: tantivy.Searcher, closest: Callable[[str], list[int]]) -> None:
        """`closest` gives the fingerprints of the papers that a `CloseTo` stands for, the best first."""
        self.searcher, self.closest = searcher, closest
        self._remembered: dict[Hashable, Any] = {}

    def remember(self, key: Hashable, find: Callable[[], T]) -> T:
        if key not in self._remembered:
            if len(self._remembered) >= MAX_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = find()
        found: T = self._remembered[key]
        return found

    def papers_with(self, tokens: Tokens, field: str = "abstract") -> int:
        if not tokens[1:]:
            return self.remember((field, tokens), lambda: self.searcher.doc_freq(field, tokens[0]))
        if not all(self.papers_with((token,), field) for token in sorted(tokens, key=len, reverse=True)):
            return 0
        return self.remember((field, tokens), lambda: count(self.searcher, _together(field, tokens)))

    def has(self, tokens: Tokens) -> bool:
        return any(self.papers_with(tokens, field) for field in ("abstract", "title", "comments"))

    def starting(self, field: str, prefix: str) -> list[str]:
        return [found for found, _ in self.searcher.terms_with_prefix(field, prefix)]

    def words_like(self, starred: str) -> list[str]:
        """The commonest first."""
        start = starred.partition("*")[0]

        def commonest() -> list[str]:
            found = [
                pair
                for field in PHRASE_FIELDS
                for pair in self.searcher.terms_with_prefix(field, start, limit=MOST_ALIKE)
            ]
            return list(dict.fromkeys(word for word, _ in sorted(found, key=lambda pair: -pair[1])))

        return fitting(self.remember(("like", start), commonest), starred)

    def compounds(self, token: str) -> list[str]:
        return self.remember(("compounds", token), lambda: self.starting("compounds", f"{token}="))

    def rarity(self, papers: int) -> float:
        """BM25's inverse document frequency."""
        return math.log(1 + (max(self.searcher.num_docs - papers, 0) + 0.5) / (papers + 0.5))

    def names(self, name: Name) -> dict[AuthorMatch, list[str]]:
        """The terms of the authors that a typed name matches."""
        found: dict[AuthorMatch, list[str]] = {"exact": [], "initials": []}
        first, surname = name.parts[0][0], f"{name.parts[-1][-1]} "
        start, word, piece = surname + first[0], f" {first} ", f" {first}-"
        for one in self.remember(("bearers", surname), lambda: self.starting("name_keys", surname)):
            likely = one.startswith(start) or word in one or piece in one
            if likely and (kind := match_names(name, Name.of_key(key_of(one)))):
                found[kind].append(one)
        return found

    def has_in_full(self, name: Name) -> bool:
        """Much quicker than `names` for a common surname, as only one initial need be looked at."""
        near = self.starting("name_keys", f"{name.parts[-1][-1]} {name.parts[0][0][0]}")
        return any(match_names(name, Name.of_key(key_of(one))) == "exact" for one in near)

    def numbered(self, number: int) -> list[str]:
        """The terms of the author with this number, the commonest spelling first."""
        return self.remember(
            number,
            lambda: [
                one for one in self.starting("name_keys", start_of_term(number)) if has_number(one, number)
            ],
        )


def translate(one: Term, lexicon: IndexLexicon) -> Q:
    match one:
        case Query(groups, excluded):
            wanted = [either(translate(member, lexicon) for member in group) for group in groups]
            clauses = [(Occur.Must, query) for query in wanted or [Q.all_query()]]
            clauses += [(Occur.MustNot, translate(member, lexicon)) for member in excluded]
            return Q.boolean_query(clauses) if clauses[1:] else clauses[0][1]
        case Phrase():
            return _phrase(one, lexicon)
        case Starred():
            return _starred(one, lexicon)
        case ByAuthor():
            return _author(one, lexicon)
        case InCategory(category):
            return unscored(term("lists", category))
        case WithId(paper_id):
            return term("id", paper_id)
        case CloseTo(question):
            papers = (Q.term_query(schema(), "fingerprint", key) for key in lexicon.closest(question))
            return either(Q.const_score_query(paper, 1000 / place) for place, paper in enumerate(papers, 1))


def ranked(query: Query, matching: Q) -> Q:
    """Favours papers that have the query's words in their order, and most of all in the title."""
    phrases = _leading_phrases(query)
    if len(phrases) < 2:
        return matching
    tokens = tuple(singular(word) for phrase in phrases for word in phrase.words)
    in_order = [Q.boost_query(_together(field, tokens), WEIGHTS[field]) for field in ("title", "abstract")]
    return Q.boolean_query([(Occur.Must, matching), *((Occur.Should, one) for one in in_order)])


def _leading_phrases(one: Term) -> list[Phrase]:
    if isinstance(one, Query):
        return [phrase for group in one.groups for member in group[:1] for phrase in _leading_phrases(member)]
    return [one] if isinstance(one, Phrase) else []


def _phrase(phrase: Phrase, lexicon: IndexLexicon) -> Q:
    fields = [field for field in TEXT_FIELDS if field in phrase.fields]
    ways = writings(phrase, lexicon)
    queries = [_writing(way, fields) for way in ways]
    if ways[1:]:
        # Each way scores as the phrase does in all its ways, or a misprint would be the best match for being rare.
        rarity = lexicon.rarity(sum(lexicon.papers_with(way.tokens) for way in ways if not way.needs))
        own = [sum(lexicon.rarity(lexicon.papers_with((token,))) for token in way.tokens) for way in ways]
        queries = [Q.boost_query(query, rarity / one) for query, one in zip(queries, own, strict=True)]
    if phrase.name_word:
        queries.append(Q.boost_query(term("name_words", phrase.name_word), WEIGHTS["name_words"]))
    return either(queries)


def _starred(starred: Starred, lexicon: IndexLexicon) -> Q:
    """A paper scores by its best completion, so that using many is no merit."""
    queries = [_phrase(phrase, lexicon) for phrase in starred.phrases(lexicon.words_like)]
    if start := re.fullmatch(r"(\w{1,40})\*", starred.text):
        # The rarer words that start so match too, though only as they are written.
        fields = [field for field in TEXT_FIELDS if field in starred.fields]
        queries += [Q.regex_query(schema(), field, f"{start[1]}.*") for field in fields]
    return Q.disjunction_max_query(queries)


def _writing(way: Writing, fields: list[str]) -> Q:
    found = either(Q.boost_query(_together(field, way.tokens), WEIGHTS[field]) for field in fields)
    return both([found, *(unscored(term("compounds", compound)) for compound in way.needs)])


def _author(author: ByAuthor, lexicon: IndexLexicon) -> Q:
    name = author.name
    if len(name.parts) < 2:
        return Q.const_score_query(term("name_words", "".join(name.pieces)), EXACT_NAME)
    if author.tentative and not lexicon.remember(("in full", name), lambda: lexicon.has_in_full(name)):
        return Q.empty_query()
    keys = lexicon.remember(name, lambda: lexicon.names(name))
    exact, initials = (Q.term_set_query(schema(), "name_keys", found) for found in keys.values())
    exact = Q.const_score_query(exact, EXACT_NAME)
    return exact if author.exactly else Q.disjunction_max_query([exact, Q.const_score_query(initials, 1)])

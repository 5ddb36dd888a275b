"""An oracle for the index: whether one paper matches a query, found by reading the paper."""

from collections.abc import Collection
from fnmatch import filter as fitting
from functools import cached_property

from peer_revenue.arxiv.marks import keys_of
from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.papers.paper import Paper
from peer_revenue.search.authors import match_names, parse_name
from peer_revenue.search.documents import number_keys
from peer_revenue.search.hyphens import Tokens, writings
from peer_revenue.search.query import (
    ByAuthor,
    Dated,
    InCategory,
    Numbered,
    Phrase,
    Query,
    Starred,
    Term,
    WithId,
    WithMark,
    Written,
)
from peer_revenue.search.text import analyse, without_tex, written_forms


class Texts:
    """The lexicon of a few texts, by field. Each is given as `text.analyse` returns it."""

    def __init__(self, fields: dict[str, tuple[str, str]]) -> None:
        self._tokens = {field: tokens.split() for field, (tokens, _) in fields.items()}
        self._distinct = set().union(*self._tokens.values())
        self._compounds = {one for _, compounds in fields.values() for one in compounds.split()}

    def has(self, tokens: Tokens, fields: Collection[str] | None = None) -> bool:
        if not self._distinct.issuperset(tokens):
            return False
        if not (fields or tokens[1:]):
            return True
        run = f" {' '.join(tokens)} "
        return any(run in self._joined.get(field, "") for field in fields or self._tokens)

    @cached_property
    def _joined(self) -> dict[str, str]:
        return {field: f" {' '.join(tokens)} " for field, tokens in self._tokens.items()}

    def words_like(self, starred):
        return fitting(sorted(self._distinct), starred)

    def compounds(self, token: str) -> list[str]:
        return [compound for compound in self._compounds if compound.startswith(f"{token}=")]


class PaperMatcher:
    """Reads a paper once, for any number of queries."""

    def __init__(self, paper: Paper) -> None:
        self._paper = paper

    @cached_property
    def _texts(self) -> Texts:
        paper = self._paper
        sources = {"title": paper.title, "abstract": paper.abstract, "comments": paper.comments or ""}
        return Texts({field: analyse(source) for field, source in sources.items()})

    def matches(self, term: Term) -> bool:
        """One thing only the index can tell: that bare words are a name, whose initials would then match too."""
        match term:
            case Query(groups, excluded):
                return all(any(map(self.matches, group)) for group in groups) and not any(
                    map(self.matches, excluded)
                )
            case Phrase():
                return any(
                    self._texts.has(one.tokens, term.fields) for one in writings(term, self._texts)
                ) or any(term.name_word in parse_name(name).words for name in self._paper.authors)
            case Starred():
                return any(map(self.matches, term.phrases(self._texts.words_like)))
            case ByAuthor(name, tentative, exactly):
                found = {match_names(name, parse_name(written)) for written in self._paper.authors}
                return "exact" in found or ("initials" in found and not (tentative or exactly))
            case InCategory(category):
                return category in with_archives(self._paper.categories)
            case Written(form):
                texts = (self._paper.title, self._paper.abstract, self._paper.comments or "")
                return not term.is_another_word or any(
                    form in written_forms(without_tex(one)) for one in texts
                )
            case WithMark(key):
                return key in keys_of(self._paper.venue, self._paper.code_url)
            case Numbered(key):
                return key in number_keys(self._paper)
            case Dated(since, until):
                day, exact = self._paper.appeared
                return (since if exact else since.replace(day=1)) <= day <= until
            case WithId(paper_id):
                return paper_id == self._paper.id


def matches(query: Query, paper: Paper) -> bool:
    return PaperMatcher(paper).matches(query)

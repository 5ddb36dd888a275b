"""Finds the papers that references mean. A match is either sure, or left for the reader to confirm."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from peer_revenue.arxiv.authors import is_group
from peer_revenue.arxiv.ids import why_impossible
from peer_revenue.errors import Invalid, NotReady
from peer_revenue.features.library.reference_formats import YEAR, Reference, read_references
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.runtime import current
from peer_revenue.search.authors import parse_name
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import parse_query
from peer_revenue.search.text import runs_of, tokens, without_tex
from peer_revenue.text.terms import FUNCTION_WORDS

# What one request looks up.
MOST_REFERENCES, MOST_TITLES = 2000, 500
# The parsers take their time by the line and by the mark. A real file has one in 20 characters.
MARKS, CHARACTERS_A_MARK, FEWEST_MARKS = '{}[,="\n', 10, 250_000
# The papers that a reference is compared with, and those of them that the reader is asked about.
CANDIDATES, MOST_ASKED = 6, 3
# With this many letters, a title is hardly another work's too. "Deep learning" is many works'.
LONG_TITLE = 30
# What may stand on either side of a title in a citation. A colon may not, as it leads to a subtitle.
_BREAK = re.compile(r"[.,;!?\"“”‘«»()\[\]|*/—\t]|’(?!\w)|\s[-–']+|[-–']\s|(?<=\d{4})\s|\s(?=\d{4}|by |arXiv)")
_NAMES = re.compile(
    r"\b[A-Z]\.[ ,]|\bet al\b|\b[A-Z][a-z]+ [A-Z]{1,2}[,.] |[a-z],? and [A-Z][a-z]+ [A-Z]\w+\."
)

Cause = Literal["not_held", "no_such_title", "unreadable", "id_and_title_disagree"]


class Match(NamedTuple):
    reference: Reference
    # None unless it is sure. There is then a `cause`, and there may be papers to ask about.
    paper: Paper | None
    cause: Cause | None = None
    perhaps: Sequence[Paper] = ()


def cited_papers(text: str) -> list[Match]:
    """Each reference in a bibliography of any kind, with its paper."""
    return find_references(references_in(text)[0])


def references_in(text: str, most: int = MOST_REFERENCES) -> tuple[list[Reference], list[str]]:
    """The references without repeats, and the lines that were passed over."""
    text = re.sub(r"\n\s*\n", "\n\n", text) if text.count("\n") > FEWEST_MARKS else text
    _limit(text.count("@"), 5 * most, "BibTeX entries")
    marks = max(FEWEST_MARKS, len(text) // CHARACTERS_A_MARK)
    _limit(sum(map(text.count, MARKS)), marks, "lines, braces, commas and other marks")
    found: dict[str, Reference | str] = {}
    for count, one in enumerate(read_references(text)):
        found[one if isinstance(one, str) else one.model_dump_json()] = one
        _limit(count, 5 * most, "lines and entries")
    references = [one for one in found.values() if isinstance(one, Reference)]
    _limit(len(references), most, "references")
    return references, [one for one in found.values() if isinstance(one, str)]


def _limit(found: int, most: int, kind: str) -> None:
    if found > most:
        raise Invalid(
            "too_many_references", f"Send up to {most:,} {kind} at a time.", field="text", limit=most
        )


def find_references(references: Sequence[Reference]) -> list[Match]:
    _limit(sum(not one.id for one in references), MOST_TITLES, "references without an arXiv id")
    by_id = read_papers(current().store, {one.id for one in references if one.id})
    lookup = _Lookup()
    return [lookup.match(_Cited(one), by_id.get(one.id or "")) for one in references]


def _title(paper: Paper) -> str:
    return " ".join(without_tex(paper.title).split())


def _words(plain: str) -> list[str]:
    """Without "and", which may be written "&"."""
    return [word for run in runs_of(plain) for word in run if word != "and"]


def _letters(plain: str) -> str:
    return "".join(_words(plain)).replace(".", "")


class _Cited:
    """A reference, as it compares with a paper."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference

    @cached_property
    def text(self) -> str:
        return re.sub("[{}]", "", without_tex(self.reference.title or self.reference.citation))

    @cached_property
    def terms(self) -> set[str]:
        return set(tokens(self.text)) - FUNCTION_WORDS

    @cached_property
    def _pieces(self) -> list[str]:
        return list(map(_letters, [self.text] if self.reference.title else _BREAK.split(self.text)))

    def has_title(self, paper: Paper) -> bool:
        """Its present title or an earlier one, whole, and not as a part of a longer one."""
        whole, breaks = "".join(self._pieces), {0, *accumulate(map(len, self._pieces))}
        written = [paper.title, *(one.title for one in paper.earlier_texts)]
        titles = filter(None, map(_letters, map(without_tex, written)))
        return any(whole.startswith(one, at) and at + len(one) in breaks for one in titles for at in breaks)

    def likeness(self, paper: Paper) -> float:
        """The share of the title's words that it has."""
        theirs = set(tokens(paper.title)) - FUNCTION_WORDS
        return len(theirs & self.terms) / max(1, len(theirs), len(self.terms) if self.reference.title else 0)

    def is_by_authors_of(self, paper: Paper) -> bool | None:
        """None if it names nobody, or only a team, whose name is written in many ways."""
        if self.reference.title:
            name = re.sub("[{}]", "", without_tex(self.reference.first_author))
            # The whole list may be in one cell, and the surname may come first.
            ours = {piece for piece in parse_name(name.partition(",")[0]).pieces[-2:] if piece[1:]}
            if ours & {piece for one in paper.authors for piece in parse_name(one).pieces[-1:]}:
                return True
            return None if not ours or is_group(name) or is_group("".join(paper.authors[:1])) else False
        rest = set(_words(self.text.replace("'", "").replace("’", ""))) - set(_words(_title(paper)))
        if any(rest.intersection(parse_name(one).pieces[-1:]) for one in paper.authors[:2]):
            return True
        return False if _NAMES.search(self.text) and not is_group("".join(paper.authors[:1])) else None

    def verdict(self, paper: Paper) -> Literal["sure", "perhaps"] | None:
        has_title, likeness = self.has_title(paper), self.likeness(paper)
        if not has_title and likeness < 0.6:
            return None
        by_them, letters = self.is_by_authors_of(paper), _letters(_title(paper))
        if not has_title:
            is_near = by_them or (by_them is None and likeness >= 0.8 and len(letters) >= LONG_TITLE)
            return "perhaps" if is_near else None
        is_bare = letters == "".join(self._pieces)
        # A work that is years older is a namesake.
        years = [self.reference.year] if self.reference.title else YEAR.findall(self.text)
        is_older = max(map(int, filter(None, years)), default=9999) < paper.appeared.day.year - 1
        if by_them or (is_bare and not self.reference.title):
            return "sure"
        if by_them is None and not is_older and (is_bare or len(letters) >= LONG_TITLE):
            return "sure"
        return "perhaps" if len(letters) >= LONG_TITLE or (by_them is None and not is_older) else None


class _Lookup:
    @cached_property
    def _index(self) -> SearchIndex:
        """Ids alone do without it."""
        return current_index(effort=10 * MOST_REFERENCES)

    def match(self, cited: _Cited, named: Paper | None) -> Match:
        reference = cited.reference
        if reference.id and not why_impossible(reference.id):
            return self._check(cited, named) or Match(reference, named, None if named else "not_held")
        if reference.doi and (named := self._by_doi(reference.doi)):
            return self._check(cited, named) or Match(reference, named)
        sure, perhaps = self._by_title(cited)
        if len(sure) == 1:
            return Match(reference, sure[0])
        if reference.id:
            # A spreadsheet drops an id's last zero.
            perhaps += read_papers(current().store, [reference.id.ljust(10, "0")]).values()
        cause: Cause = "no_such_title" if cited.terms and not reference.id else "unreadable"
        return Match(reference, None, cause, (sure or perhaps)[:MOST_ASKED])

    def _check(self, cited: _Cited, named: Paper | None) -> Match | None:
        """The doubt about an id, if the title beside it is another. A paper may be renamed, or go by a nickname."""
        reference = cited.reference
        if len(cited.text.split()) < 3 - bool(reference.first_author) or (named and cited.has_title(named)):
            return None
        others: list[Paper] = []
        with suppress(NotReady):
            others = [one for one in self._by_title(cited)[0] if not named or one.id != named.id]
        if not others and not (named and reference.title):
            return None
        if not others and named and cited.likeness(named) >= (0.3 if cited.is_by_authors_of(named) else 0.6):
            return None
        return Match(reference, None, "id_and_title_disagree", [*filter(None, [named]), *others][:MOST_ASKED])

    def _read(self, ids: Iterable[str]) -> list[Paper]:
        ordered = list(ids)
        papers = read_papers(current().store, ordered)
        return [papers[one] for one in ordered if one in papers]

    def _by_doi(self, doi: str) -> Paper | None:
        with suppress(Invalid):
            papers = self._read(self._index.search(parse_query(doi), limit=MOST_ASKED).ids)
            return next((one for one in papers if doi.lower() in map(str.lower, one.dois)), None)
        return None

    def _by_title(self, cited: _Cited) -> tuple[list[Paper], list[Paper]]:
        """Those that fit, of which there should be one, and those that nearly do."""
        papers = self._read(self._index.titled_like(cited.terms, CANDIDATES)) if cited.terms else []
        verdicts = [(one, cited.verdict(one)) for one in papers]
        sure = [one for one, verdict in verdicts if verdict == "sure"]
        # Of "Go" and "Go, then stop" it is the longer, and of "A* search" and "A search" the one that is written.
        longest = max((len(_letters(_title(one))) for one in sure), default=0)
        sure = [one for one in sure if len(_letters(_title(one))) == longest]
        written = [one for one in sure if _title(one).lower() in cited.text.lower()]
        return written or sure, [one for one, verdict in verdicts if verdict == "perhaps"]

"""Finds the papers that a reader pastes: ids, links, titles, or a BibTeX file."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry as BibtexEntry
from bibtexparser.model import ImplicitComment, ParsingFailedBlock

from peer_revenue.arxiv.ids import ids_in
from peer_revenue.errors import Invalid
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.search.authors import parse_name
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import MAX_CHARACTERS, Query, any_of, phrase_query
from peer_revenue.search.text import runs_of, without_tex
from peer_revenue.store.base import Store

# Its warnings quote the file, and what a reader has read must reach no log.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

MOST_REFERENCES, MOST_TITLES = 2000, 500
# BibTeX takes its time by the entry, repeated or not, and by the mark. A real file of 1 MB has half as many.
MOST_ENTRIES, MOST_MARKS, _MARKS = 10_000, 250_000, '{},="\n'
# Of all the titles together, as `search.effort` counts them.
MOST_WORDS = 7000
# A title is looked up by its first words, and this many papers that have them are compared with it.
FIRST_WORDS, SAME_TITLES = 16, 20
# Where arXiv, Google Scholar, DBLP, ADS and Zotero put the id, the surest first.
ID_FIELDS = (
    "eprint",
    "arxivid",
    "arxiv",
    "doi",
    "url",
    "journal",
    "volume",
    "number",
    "note",
    "howpublished",
)
_BIBTEX = re.compile(r"^[^\S\n]*@\s*\w+\s*[{(]", re.MULTILINE)

Cause = Literal["not_held", "no_such_title", "unreadable"]


@dataclass(frozen=True)
class Reference:
    # What the reader would know it by.
    name: str
    id: str | None = None
    title: str = ""
    first_author: str = ""

    @cached_property
    def query(self) -> Query:
        words = without_tex(self.title[:MAX_CHARACTERS]).split()
        return phrase_query(" ".join(words[:FIRST_WORDS]), ("title",))

    @property
    def cause(self) -> Cause:
        """Why it would not be found."""
        return "not_held" if self.id else "no_such_title" if self.title else "unreadable"


def read_references(text: str) -> list[Reference]:
    text = "\n".join(filter(str.strip, text.replace("\ufeff", "").splitlines()))
    if is_bibtex := _BIBTEX.search(text):
        _limit(text.count("@"), MOST_ENTRIES, "BibTeX entries")
        _limit(sum(map(text.count, _MARKS)), MOST_MARKS, "lines, braces, commas and other marks of BibTeX")
    references: dict[Reference, None] = {}
    for reference in _from_bibtex(text) if is_bibtex else _from_lines(text):
        references[reference] = None
        _limit(len(references), MOST_REFERENCES, "references")
    _limit(sum(not one.id for one in references), MOST_TITLES, "references without an arXiv id")
    return list(references)


def _limit(found: int, most: int, kind: str) -> None:
    if found > most:
        raise Invalid(
            "too_many_references", f"Send up to {most:,} {kind} at a time.", field="text", limit=most
        )


def _from_lines(text: str) -> Iterator[Reference]:
    for line in dict.fromkeys(map(str.strip, text.splitlines())):
        if ids := ids_in(line):
            yield from (Reference(one, one) for one in ids)
        else:
            yield Reference(line[:200], title="" if "://" in line else line)


def _from_bibtex(text: str) -> Iterator[Reference]:
    for block in parse_string(text).blocks:
        # An entry whose key or field is repeated is still an entry.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, BibtexEntry):
            yield _from_entry(entry)
        elif isinstance(entry, ImplicitComment):
            # Links that were pasted between entries count. What was commented out does not.
            lines = (line for line in entry.comment.splitlines() if not line.lstrip().startswith("%"))
            yield from (Reference(one, one) for line in lines for one in ids_in(line))
        elif entry is None:
            start, ids = (block.raw or "").strip().partition("\n")[0].strip(" ,\r"), ids_in(block.raw or "")
            yield Reference(start[:200], ids[0] if ids else None)


def _from_entry(entry: BibtexEntry) -> Reference:
    fields = {field.key.lower(): str(field.value).strip('"') for field in entry.fields}
    ids = [one for name in ID_FIELDS for one in ids_in(fields.get(name, ""))]
    title, authors = (" ".join(fields.get(name, "").split())[:MAX_CHARACTERS] for name in ("title", "author"))
    title = without_tex(title).replace("{", "").replace("}", "")
    return Reference(
        title[:200] or entry.key[:200], ids[0] if ids else None, title, authors.split(" and ")[0]
    )


def find_references(
    store: Store, index: SearchIndex | None, references: list[Reference]
) -> list[Paper | None]:
    """For each in turn. The index is needed only for those without an id."""
    if index:
        index.afford(any_of(one.query for one in references if not one.id))
    by_id = read_papers(store, {one.id for one in references if one.id})
    return [by_id.get(one.id) if one.id else _by_title(store, index, one) for one in references]


def _letters(title: str) -> str:
    return "".join(word for run in runs_of(without_tex(title[:MAX_CHARACTERS])) for word in run)


def _by_title(store: Store, index: SearchIndex | None, reference: Reference) -> Paper | None:
    """The whole title must agree, and so must an author, as many works are called "Deep learning"."""
    if not (index and (letters := _letters(reference.title))):
        return None
    ids = index.search(reference.query, limit=SAME_TITLES).ids
    surname = parse_name(reference.first_author.replace("{", "").replace("}", "")).pieces[-1:]
    for paper in read_papers(store, ids).values():
        by_them = not surname or any(surname[0] in parse_name(name).pieces for name in paper.authors)
        # A long title is proof enough, as a team's name is written in many ways.
        if _letters(paper.title) == letters and (by_them or len(letters) > 50):
            return paper
    return None

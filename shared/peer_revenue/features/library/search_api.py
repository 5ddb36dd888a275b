"""Searching, exporting and bringing in papers. A library may be only in a browser, so it comes in a body."""

from typing import Annotated, Literal

from pydantic import Field

from peer_revenue.features.library.export import ExportedPaper, Format, exported
from peer_revenue.features.library.references import MOST_WORDS, Cause, find_references, read_references
from peer_revenue.features.library.saved import MOST_PAPERS
from peer_revenue.model import Model
from peer_revenue.papers.paper import read_papers
from peer_revenue.runtime import current
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import parse_query
from peer_revenue.web.api import Body, FromIndex

MOST_EXPORTED = 100
Id = Annotated[str, Field(max_length=80)]


class LibrarySearch(Body):
    ids: Annotated[list[Id], Field(max_length=MOST_PAPERS, repr=False)]
    q: Annotated[str, Field(repr=False, description="As for /search.")] = ""
    only: Literal["replaced", "withdrawn"] | None = None


class LibraryMatches(FromIndex):
    ids: list[str] = Field(description="In the order given.")


class ExportRequest(Body):
    format: Format
    papers: Annotated[list[ExportedPaper], Field(max_length=MOST_EXPORTED, repr=False)]
    continued: bool = Field(False, description="Leaves out the heading, for a later piece of the same file.")


class ExportedText(Model):
    text: str


def post_library_matches(body: LibrarySearch) -> LibraryMatches:
    """Search among some papers."""
    query, index = parse_query(body.q), current_index()
    found = set(index.among(body.ids, query, body.only))
    ids = [one for one in body.ids if one in found]
    return LibraryMatches(ids=ids)


def post_library_export(body: ExportRequest) -> ExportedText:
    """Papers as BibTeX, CSV or Markdown."""
    papers = read_papers(current().store, (one.id for one in body.papers))
    return ExportedText(text=exported(body.format, body.papers, papers, continued=body.continued))


class Pasted(Body):
    text: str = Field(description="BibTeX, or lines of ids, links and titles.")


class FoundReference(Model):
    id: str
    title_plain: str


class MissingReference(Model):
    name: str
    id: str | None
    cause: Cause


class References(FromIndex):
    found: list[FoundReference]
    missing: list[MissingReference]


def find_cited(body: Pasted) -> References:
    """The papers that some text cites."""
    references = read_references(body.text)
    index = current_index(effort=MOST_WORDS) if any(one.title and not one.id for one in references) else None
    papers = find_references(current().store, index, references)
    return References(
        found=list(
            {one.id: FoundReference(id=one.id, title_plain=one.title_plain) for one in papers if one}.values()
        ),
        missing=[
            MissingReference(name=one.name, id=one.id, cause=one.cause)
            for one, paper in zip(references, papers, strict=True)
            if not paper
        ],
    )

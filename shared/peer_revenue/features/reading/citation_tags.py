"""The <meta> tags from which Zotero, Google Scholar and chat previews read a paper."""

import textwrap

from peer_revenue import typeset
from peer_revenue.arxiv.authors import NameParts
from peer_revenue.papers.paper import Paper
from peer_revenue.web.tex.bibtex import cited_names

Tags = list[tuple[str, str]]
PREVIEW_LENGTH = 300
# More would cost a collaboration's page its speed, and no citation style prints them.
MOST_AUTHORS = 200


def citation_tags(paper: Paper, *, demo: bool) -> Tags:
    """For `<meta name>`. An invented paper has none, so that nobody can cite it by mistake."""
    if demo:
        return []
    authors = list(map(_author, cited_names(paper, MOST_AUTHORS)))
    if len(authors) == 1 and all(" " in part.strip() for part in authors[0].split(",")):
        # Zotero takes a lone "van Dam, Ada B." for two people, unless it finds a semicolon.
        authors[0] += ";"
    tags = [
        ("citation_title", paper.title_plain),
        *(("citation_author", author) for author in authors),
        ("citation_date", paper.appeared.isoformat().replace("-", "/")),
        ("citation_arxiv_id", paper.id),
        ("citation_abstract", typeset.plain(paper.abstract)),
        ("citation_public_url", f"https://arxiv.org/abs/{paper.id}"),
        ("citation_pdf_url", "" if paper.withdrawn else f"https://arxiv.org/pdf/{paper.id}"),
        ("citation_doi", next(iter(paper.dois), f"10.48550/arXiv.{paper.id}")),
        # Zotero's own. Without them it would save a journal article that names no journal.
        ("z.itemType", "preprint"),
        ("z.repository", "arXiv"),
        ("z.archiveID", f"arXiv:{paper.id}"),
    ]
    return [(name, value) for name, value in tags if value]


def preview_tags(paper: Paper, origin: str) -> Tags:
    """For `<meta property>`: Open Graph."""
    summary = f"{paper.byline()}: {typeset.plain(paper.abstract)}".removeprefix(": ")
    return [
        ("og:type", "article"),
        ("og:site_name", "Peer Revenue"),
        ("og:title", "[Withdrawn] " * paper.withdrawn + paper.title_plain),
        ("og:description", textwrap.shorten(summary, PREVIEW_LENGTH, placeholder="…")),
        ("og:url", f"{origin}/abs/{paper.id}"),
    ]


def _author(name: NameParts) -> str:
    if not name.given:
        # Without a comma, Zotero would take the last word of a group's name for a surname.
        return name.surname + "," * (" " in name.surname)
    return f"{name.surname} {name.suffix}".strip() + f", {name.given}"

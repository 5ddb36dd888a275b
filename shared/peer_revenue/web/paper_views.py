"""A paper as the API shows it."""

from datetime import date
from typing import TypeVar

from peer_revenue.arxiv.description import Details, EntryType, Version
from peer_revenue.model import Model
from peer_revenue.papers.paper import Paper

AUTHORS_IN_A_LIST = 100


class Mentions(Model):
    ticker: str
    count: int


class PaperView(Details):
    id: str
    # When it first appeared: `2025-09-01`, or `2017-06` where only the month is known.
    appeared: str
    # The first stored listing that carried it, and as what. Null for a paper from the back catalogue.
    announced: date | None
    announced_as: EntryType | None
    title: str
    abstract: str
    title_html: str
    abstract_html: str
    title_plain: str
    authors: list[str]
    author_count: int
    # There are more authors than `author_count`, whom no source has named yet.
    authors_cut: bool
    # The first three, as a line to show.
    byline: str
    categories: list[str]
    comments: str | None
    comments_html: str
    version: int | None
    versions: list[Version]
    html_url: str | None
    withdrawn: bool
    words: list[Mentions]


View = TypeVar("View", bound=PaperView)


def paper_view(kind: type[View], paper: Paper, most_authors: int | None = None, **own: object) -> View:
    """`own` holds the fields that `kind` adds."""
    return kind(
        **paper.known_details(),
        id=paper.id,
        appeared=paper.appeared.isoformat(),
        announced=paper.announced,
        announced_as=paper.announced_as,
        title=paper.title,
        abstract=paper.abstract,
        title_html=paper.title_html,
        abstract_html=paper.abstract_html,
        title_plain=paper.title_plain,
        authors=paper.names[:most_authors],
        author_count=len(paper.authors),
        authors_cut=paper.authors_cut,
        byline=paper.byline(),
        categories=paper.categories,
        comments=paper.comments,
        comments_html=paper.comments_html,
        version=paper.version,
        versions=paper.versions,
        html_url=paper.html_url,
        withdrawn=paper.withdrawn,
        words=[Mentions(ticker=ticker, count=count) for ticker, count in paper.words.items()],
        **own,
    )

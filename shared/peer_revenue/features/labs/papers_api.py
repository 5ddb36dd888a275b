"""A lab's shared list of papers."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from pydantic import AfterValidator, Field

from peer_revenue.features.labs import journal_club
from peer_revenue.features.labs.api import one_line
from peer_revenue.features.labs.lab import lab_for_member
from peer_revenue.features.labs.views import papers_of
from peer_revenue.model import Model
from peer_revenue.runtime import current
from peer_revenue.web.api import Body
from peer_revenue.web.auth import account_id
from peer_revenue.web.tex.bibtex import MOST_AUTHORS, bibtex_entry


class NamedPaper(Body):
    paper: Annotated[
        str, Field(min_length=1, max_length=200, description="An arXiv id, or a link to the paper.")
    ]


class NewSuggestion(NamedPaper):
    note: Annotated[str, Field(max_length=280), AfterValidator(one_line)] = ""


class PaperVote(NamedPaper):
    vote: bool = True


class PaperDiscussion(NamedPaper):
    discussed: bool = True


class Suggested(Model):
    id: str
    # False if another member had added it. It then has your vote, and keeps their line.
    yours: bool


def suggest(id: str, body: NewSuggestion) -> Suggested:
    """Add a paper."""
    member = account_id()
    added = journal_club.suggest(current().store, id, member, body.paper, body.note, current().clock())
    return Suggested(id=added.paper_id, yours=added.added_by == member)


def vote(id: str, body: PaperVote) -> None:
    """Vote for a paper."""
    journal_club.set_vote(current().store, id, account_id(), body.paper, vote=body.vote)


def discuss(id: str, body: PaperDiscussion) -> None:
    """Mark a paper discussed."""
    when = current().clock() if body.discussed else None
    journal_club.set_discussed(current().store, id, account_id(), body.paper, when)


def withdraw(id: str, body: NamedPaper) -> None:
    """Take a paper off."""
    journal_club.withdraw(current().store, id, account_id(), body.paper)


# The public /bibtex would put the list in an address, and so in caches and logs.
def export(id: str) -> Response[str]:
    """The list as BibTeX."""
    store = current().store
    papers = [paper for _, paper in papers_of(store, lab_for_member(store, id, account_id()))]
    text = "\n".join(bibtex_entry(paper, MOST_AUTHORS // len(papers)) for paper in papers)
    return Response(
        200,
        "text/plain; charset=utf-8",
        text,
        {"Content-Disposition": 'attachment; filename="journal-club.bib"'},
    )

"""Proposing a word, and the proposals that wait for the next settlement."""

from collections import Counter
from datetime import date
from itertools import islice
from typing import Annotated

from pydantic import Field

from peer_revenue.features.discovery.adding import papers_using
from peer_revenue.features.discovery.new_words import read_waiting
from peer_revenue.features.discovery.proposing import A_NIGHT, preview, propose
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules.evidence import one_paper_per_author_group
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.runtime import current
from peer_revenue.search.scope import start_of
from peer_revenue.web.api import ANY_ORIGIN, Body, Reply, View
from peer_revenue.web.auth import caller


class ProposalRequest(Body):
    phrase: Annotated[str, Field(max_length=200)]


class ProposalView(View):
    ticker: str = Field(description="It changes only if another word takes it first.")
    name: str
    forms: list[str]
    field: str
    proposed_by: str | None = Field(description="Null once the account is deleted or suspended.")


class PreviewWeek(View):
    period: date = Field(description="The week's Monday.")
    papers: int
    total: int


class PreviewPaper(View):
    id: str
    title: str


class PreviewView(ProposalView):
    points: list[PreviewWeek] = Field(description="The papers whose abstracts have one of the forms.")
    papers: list[PreviewPaper] = Field(description="Three recent ones, each by another group.")


class ProposalsView(View):
    proposals: list[ProposalView]
    places_left: int = Field(description="How many more the next settlement can take.")


def propose_word(body: ProposalRequest) -> Reply[ProposalView]:
    """Propose a word, to be added at the next settlement."""
    account, runtime = caller().account, current()
    proposal, is_new = propose(runtime.store, runtime.files, account.id, body.phrase, runtime.clock())
    return Reply(ProposalView.of(proposal.word, proposed_by=account.handle), 201 if is_new else 200)


def preview_word(body: ProposalRequest) -> PreviewView:
    """What proposing a word would answer, with its curve and three papers. Nothing is proposed."""
    account, runtime = caller().account, current()
    word = preview(runtime.store, runtime.files, account.id, body.phrase, runtime.clock())
    window = RecentPapers(runtime.store, runtime.files, read_calendar(runtime.store))
    papers, totals = Counter[date](), Counter[date]()
    for day, count, total in zip(window.ages, window.count(word.forms), window.totals, strict=True):
        papers[start_of(day, "week")] += count
        totals[start_of(day, "week")] += total
    newest = {paper.id: paper for paper in islice(papers_using(window, word), 60)}
    leading = one_paper_per_author_group(filter(None, map(window.source, newest.values())), word)
    return PreviewView.of(
        word,
        proposed_by=account.handle,
        points=[
            PreviewWeek(period=week, papers=papers[week], total=totals[week]) for week in sorted(+totals)
        ],
        papers=[PreviewPaper(id=one.id, title=newest[one.id].title_plain) for one in leading[:3]],
    )


def list_proposals() -> Reply[ProposalsView]:
    """The words that the next settlement will add."""
    store = current().store
    waiting = read_waiting(store)
    views = [ProposalView.of(word, proposed_by=handle) for word, handle in waiting.announced(store)]
    places_left = A_NIGHT - len(waiting.proposals)
    return Reply(ProposalsView(proposals=views, places_left=places_left), headers=ANY_ORIGIN)

"""A lab as one of its members sees it, and their part in it for the download of their data."""

from datetime import date, datetime
from decimal import Decimal

from pydantic import Field

from peer_revenue.accounts.tokens import Caller
from peer_revenue.features.calls.public import CallView, calls_of_players
from peer_revenue.features.labs.journal_club import Suggestion, read_suggestions, traces_of
from peer_revenue.features.labs.lab import Lab, Member, read_own_labs
from peer_revenue.features.labs.league import BestTrade, League, MonthWinner, read_honours, read_league
from peer_revenue.model import Model
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.store.base import Store
from peer_revenue.web.api import Money, Price, View


class BestTradeView(View):
    ticker: str
    short: bool
    gain: Money


class MemberView(View):
    handle: str
    joined: datetime
    # Null, with a Foresight of 0, until a listing has settled since they both joined and traded.
    rank: int | None
    foresight: Price
    month_foresight: Price
    best_call: BestTradeView | None = Field(description="Their best trade, which is no public call.")


class WinnerView(View):
    month: str
    # Null if they have left.
    handle: str | None
    foresight: Price


class SuggestionView(View):
    id: str
    title: str
    title_html: str
    authors: str
    added_by: str | None
    note: str
    votes: int
    voted: bool
    discussed: datetime | None


class LabView(View):
    id: str
    name: str
    owner: str
    invite: str | None = Field(description="Only for the owner, and not for an API key.")
    day: date | None
    members: list[MemberView]
    winners: list[WinnerView]
    calls: list[CallView]
    papers: list[SuggestionView]


def _member(lab: Lab, league: League, account_id: str, place: int) -> MemberView:
    score, best = league.scores.get(account_id), league.honours.best_calls.get(account_id)
    return MemberView.of(
        lab.members[account_id],
        handle=league.handles[account_id],
        rank=place if score else None,
        foresight=score.since_joining if score else Decimal(0),
        month_foresight=score.month if score else Decimal(0),
        best_call=best if score else None,
    )


def _suggestion(one: Suggestion, paper: Paper, league: League, reader_id: str) -> SuggestionView:
    return SuggestionView.of(
        one,
        paper,
        title=paper.title_plain,
        authors=paper.byline(),
        added_by=league.handles.get(one.added_by or ""),
        votes=len(one.votes),
        voted=reader_id in one.votes,
    )


def papers_of(store: Store, lab: Lab) -> list[tuple[Suggestion, Paper]]:
    suggestions = read_suggestions(store, lab)
    papers = read_papers(store, (one.paper_id for one in suggestions))
    return [(one, papers[one.paper_id]) for one in suggestions if one.paper_id in papers]


def view_of(store: Store, lab: Lab, reader: Caller) -> LabView:
    league, reader_id = read_league(store, lab), reader.account.id
    return LabView.of(
        lab,
        owner=league.handles[lab.owner],
        invite=lab.invite if lab.owner == reader_id and not reader.token.api_key else None,
        day=league.day,
        members=[
            _member(lab, league, account_id, place) for place, account_id in enumerate(league.handles, 1)
        ],
        winners=[
            WinnerView.of(one, month=f"{one.month:%Y-%m}", handle=league.handles.get(one.account_id))
            for one in reversed(league.honours.winners)
        ],
        calls=calls_of_players(store, lab.members),
        papers=[_suggestion(one, paper, league, reader_id) for one, paper in papers_of(store, lab)],
    )


class OwnPartInLab(Model):
    id: str
    name: str
    owner: bool
    member: Member
    # By paper, the line that they added it with.
    added: dict[str, str]
    votes: list[str]
    best_call: BestTrade | None
    months_won: list[MonthWinner]


def own_parts_in_labs(store: Store, account_id: str) -> dict[str, OwnPartInLab]:
    parts = {}
    for lab in read_own_labs(store, account_id)[1]:
        theirs = traces_of(store, lab.id, account_id)
        honours = read_honours(store, lab.id)
        parts[lab.id] = OwnPartInLab(
            id=lab.id,
            name=lab.name,
            owner=lab.owner == account_id,
            member=lab.members[account_id],
            added={one.paper_id: one.note for one in theirs if one.added_by == account_id},
            votes=[one.paper_id for one in theirs if account_id in one.votes],
            best_call=honours.best_calls.get(account_id),
            months_won=[one for one in honours.winners if one.account_id == account_id],
        )
    return parts

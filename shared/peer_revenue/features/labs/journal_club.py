"""A lab's shared list. Every change is written on the lab as it was read, so a removed member's comes too late."""

from collections.abc import Set
from datetime import datetime

from peer_revenue.arxiv.ids import parse_id
from peer_revenue.errors import Forbidden, NotFound, Rejected
from peer_revenue.features.labs.lab import Lab, find_lab, lab_for_member
from peer_revenue.papers.lists import find_paper
from peer_revenue.store.base import Delete, Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried, write_all

MAX_PAPERS = 300
KEPT_FOR_UNDO = 20


class Suggestion(Record):
    KEY = Key("lab#{lab_id}", "paper#{paper_id}")
    lab_id: str
    paper_id: str
    added: datetime
    # None once they have left, when their line goes too.
    added_by: str | None
    note: str = ""
    votes: list[str] = []
    discussed: datetime | None = None


def _stored(store: Store, lab_id: str) -> list[Suggestion]:
    low, high = Suggestion.key_of(lab_id, ""), Suggestion.key_of(lab_id, "~")
    return [Suggestion.of(item) for item in store.query(low.pk, low=low.sk, high=high.sk)]


def read_suggestions(store: Store, lab: Lab) -> list[Suggestion]:
    """Those to discuss, by votes and then the oldest first. After them the discussed, the latest first."""
    suggestions = [one for one in _stored(store, lab.id) if one.paper_id not in lab.taken_off]
    for one in suggestions:
        _keep_only(one, lab.members.keys())
    return sorted(
        suggestions,
        key=lambda one: (
            (1, -one.discussed.timestamp(), one.added) if one.discussed else (0, -len(one.votes), one.added)
        ),
    )


def _keep_only(suggestion: Suggestion, members: Set[str]) -> bool:
    """Returns whether it held anything of anyone else's."""
    others = {suggestion.added_by, *suggestion.votes} - {None, *members}
    suggestion.votes = [voter for voter in suggestion.votes if voter not in others]
    if suggestion.added_by in others:
        suggestion.added_by, suggestion.note = None, ""
    return bool(others)


def traces_of(store: Store, lab_id: str, account_id: str) -> list[Suggestion]:
    return [one for one in _stored(store, lab_id) if account_id in (one.added_by, *one.votes)]


@retried
def erase_traces(store: Store, lab_id: str, *leaving: str) -> None:
    """Of all who have left or are `leaving`. Their papers stay, without their name, their line or their votes."""
    suggestions = _stored(store, lab_id)
    # Read second, so that someone who has just joined is not taken for someone who has left.
    if lab := find_lab(store, lab_id):
        staying = lab.members.keys() - leaving
        write_all(store, [one.put() for one in suggestions if _keep_only(one, staying)])


@retried
def suggest(store: Store, lab_id: str, account_id: str, paper: str, note: str, now: datetime) -> Suggestion:
    """Adding a paper is a vote for it. If it is there already, it keeps its first line."""
    lab = lab_for_member(store, lab_id, account_id)
    new = Suggestion(lab_id=lab.id, paper_id=find_paper(store, paper).id, added=now, added_by=account_id)
    suggestion = new.load(store)
    if is_new := new.paper_id not in lab.papers:
        _put_on(lab, new.paper_id)
        # One that was taken off comes back with its votes, and with its line only for the one who wrote it.
        kept = suggestion.note if suggestion.added_by == account_id else ""
        suggestion.added_by, suggestion.note, suggestion.discussed = account_id, note or kept, None
    elif suggestion.added_by in (account_id, None):
        suggestion.added_by, suggestion.note = account_id, suggestion.note or note
    suggestion.votes = sorted({*suggestion.votes, account_id})
    store.write([lab.put() if is_new else lab.unchanged(), suggestion.put()])
    return suggestion


def _put_on(lab: Lab, paper_id: str) -> None:
    if len(lab.papers) >= MAX_PAPERS:
        sentence = f"A lab's list holds {MAX_PAPERS} papers. Take off some that have been discussed."
        raise Rejected("list_full", sentence, limit=MAX_PAPERS)
    lab.papers.append(paper_id)
    lab.taken_off = [one for one in lab.taken_off if one != paper_id]


def _find(
    store: Store, lab_id: str, account_id: str, paper: str, *, or_taken_off: bool = False
) -> tuple[Lab, Suggestion]:
    lab, paper_id = lab_for_member(store, lab_id, account_id), parse_id(paper)
    is_known = paper_id in lab.papers or (or_taken_off and paper_id in lab.taken_off)
    if is_known and (suggestion := Suggestion.find(store, lab.id, paper_id)):
        return lab, suggestion
    raise NotFound("unknown_paper", "That paper is not on the lab's list.", field="paper")


@retried
def set_vote(store: Store, lab_id: str, account_id: str, paper: str, *, vote: bool) -> None:
    lab, suggestion = _find(store, lab_id, account_id, paper)
    others = set(suggestion.votes) - {account_id}
    suggestion.votes = sorted({*others, account_id} if vote else others)
    store.write([lab.unchanged(), suggestion.put()])


@retried
def set_discussed(store: Store, lab_id: str, account_id: str, paper: str, when: datetime | None) -> None:
    lab, suggestion = _find(store, lab_id, account_id, paper)
    suggestion.discussed = when and (suggestion.discussed or when)
    store.write([lab.unchanged(), suggestion.put()])


@retried
def set_removed(store: Store, lab_id: str, account_id: str, paper: str, *, removed: bool) -> None:
    """Takes a paper off, or puts it back as it was."""
    lab, suggestion = _find(store, lab_id, account_id, paper, or_taken_off=not removed)
    if account_id not in (lab.owner, suggestion.added_by):
        raise Forbidden("not_the_owner", "Only whoever added a paper, or the lab's owner, can take it off.")
    if removed:
        lab.papers.remove(suggestion.paper_id)
        lab.taken_off.append(suggestion.paper_id)
    elif suggestion.paper_id in lab.taken_off:
        _put_on(lab, suggestion.paper_id)
    oldest, lab.taken_off = lab.taken_off[:-KEPT_FOR_UNDO], lab.taken_off[-KEPT_FOR_UNDO:]
    store.write([lab.put(), *(Delete(Suggestion.key_of(lab.id, one)) for one in oldest)])

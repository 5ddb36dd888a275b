"""The demo's lab, whose invitation is no secret."""

from collections.abc import Sequence
from datetime import datetime

from peer_revenue.accounts.account import find_account
from peer_revenue.accounts.links import code_of
from peer_revenue.features.labs.journal_club import set_discussed, set_vote, suggest
from peer_revenue.features.labs.lab import Lab
from peer_revenue.features.labs.membership import found_lab, join_lab
from peer_revenue.store.base import Store

LAB_ID, SECRET = "0" * 16, "demo"
DEMO_INVITE = code_of(LAB_ID, SECRET)
NOTES = (
    "The method would carry over to our own data.",
    "I do not believe the third figure.",
    "Short, for once.",
)


def fill_demo_lab(store: Store, handles: Sequence[str], paper_ids: Sequence[str], now: datetime) -> None:
    members = [find_account(store, handle).id for handle in handles]
    found_lab(
        store, Lab(id=LAB_ID, name="The Invented Institute", owner=members[0], secret=SECRET, members={}), now
    )
    for member in members[1:]:
        join_lab(store, member, DEMO_INVITE, now)
    for member, paper_id, note in zip(members, paper_ids, NOTES, strict=False):
        suggest(store, LAB_ID, member, paper_id, note, now)
    for member in members[2:]:
        set_vote(store, LAB_ID, member, paper_ids[1], vote=True)
    set_discussed(store, LAB_ID, members[0], paper_ids[2], now)

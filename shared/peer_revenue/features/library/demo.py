"""The library that the demo offers a visitor, as changes that their browser makes."""

from peer_revenue.accounts.changes import Change
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.feed import read_page
from peer_revenue.papers.lists import EVERYTHING, category_list
from peer_revenue.papers.replacements import read_replacements
from peer_revenue.store.base import Store

# A tag, and the archive whose newest papers get it.
TAGS = {"journal club": "astro-ph", "thesis": "cs"}
NOTES = ("Compare their baseline with ours in chapter 3.", "Ask at the seminar how the error bars were made.")
CHANGED_NOTE = "We quote their second table. Check that it still says the same."


def example_changes(store: Store) -> list[dict[str, object]]:
    changes = []
    for (tag, archive), note in zip(TAGS.items(), reversed(NOTES), strict=True):
        ids = [
            row.paper.id for row in read_page(store, [category_list(archive)], limit=4, cursor=None).papers
        ]
        changes += [Change(kind="tag", key=f"{one},{tag}", value=True) for one in ids]
        changes += [Change(kind="read", key=one, value=True) for one in ids[:2]]
        changes += [Change(kind="note", key=one, value=note) for one in ids[-1:]]
    if day := read_calendar(store).latest:
        changed = read_replacements(store, [EVERYTHING], day, limit=3).replacements
        changes += [Change(kind="tag", key=f"{one.paper.id},to cite", value=True) for one in changed]
        changes += [Change(kind="note", key=one.paper.id, value=CHANGED_NOTE) for one in changed[-1:]]
    saves = [
        Change(kind="paper", key=one.key.split(",")[0], value=True) for one in changes if one.kind == "tag"
    ]
    return [change.model_dump() for change in saves + changes]

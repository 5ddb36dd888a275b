"""Work on days that are already sealed. Nothing waits for it, and a failure only puts it off."""

import logging
from collections.abc import Callable
from datetime import date, timedelta

from peer_revenue.shared.arxiv.entry import Entry
from peer_revenue.shared.arxiv.schedule import feed_day, feeds_open
from peer_revenue.shared.arxiv.subjects import subject_of
from peer_revenue.shared.following.agenda import is_on_offer
from peer_revenue.shared.following.connection import Connection, Trouble
from peer_revenue.shared.following.drafts import discard_drafts
from peer_revenue.shared.following.feeds import fetch_feeds
from peer_revenue.shared.following.lookup import fill_gaps, note_gaps
from peer_revenue.shared.following.pages import fetch_pages
from peer_revenue.shared.following.progress import ChoreKind
from peer_revenue.shared.following.shift import Shift
from peer_revenue.shared.papers.intake import read_manifest, record_listing
from peer_revenue.shared.papers.paper import read_papers

log = logging.getLogger(__name__)
SECOND_LOOK_AFTER = timedelta(hours=24)
# As long as arXiv's CDN may keep an empty answer, and a day more.
EMPTY_DOUBTED_FOR = timedelta(days=8)
# For ids that the API never comes to know.
LOOKUP_TRIES = 30


def take_in(shift: Shift, day: date, entries: list[Entry]) -> None:
    """Stores entries, having first noted what they lack."""
    if note_gaps(shift.store, day, entries):
        shift.progress.add_chore("lookup", day, shift.now)
    shift.save()
    record_listing(shift.store, day, entries, "arxiv")


def do_chore(shift: Shift, arxiv: Connection, kind: ChoreKind, day: date) -> None:
    chore = next(chore for chore in shift.progress.chores if (chore.kind, chore.day) == (kind, day))
    try:
        is_done = _CHORES[kind](shift, arxiv, day)
    except Trouble as trouble:
        if kind == "lookup" and trouble.cause != "refused":
            # It stays due, behind the others: the API's own backoff says when.
            chore.due = shift.now
            return
        is_done = False
    chore.tries += 1
    if is_done or (kind == "lookup" and chore.tries >= LOOKUP_TRIES):
        shift.progress.chores.remove(chore)
    elif kind == "second_look":
        chore.due = shift.now + SECOND_LOOK_AFTER
    else:
        chore.due = max(feeds_open(day), shift.now + timedelta(hours=min(1 << (chore.tries - 1), 24)))


def _second_look(shift: Shift, arxiv: Connection, day: date) -> bool:
    """Makes stragglers readable, and whole days that were given up or taken for holidays."""
    if not is_on_offer(day, shift.now):
        return True
    entries = fetch_pages(shift, arxiv, day, again=True)
    _add_unlisted(shift, day, entries)
    discard_drafts(shift.store, day)
    return bool(entries) or feed_day(shift.now) - day >= EMPTY_DOUBTED_FOR


def _cross_lists(shift: Shift, arxiv: Connection, day: date) -> bool:
    """Adds the late cross-lists within one subject, such as cs.LG to cs.AI, which only RSS shows."""
    if day == feed_day(shift.now):
        hidden = [
            entry
            for entry in fetch_feeds(shift.store, arxiv, day)
            if entry.type == "cross"
            and subject_of(entry.categories[0]) in map(subject_of, entry.categories[1:])
        ]
        _add_unlisted(shift, day, hidden)
    return True


def _add_unlisted(shift: Shift, day: date, entries: list[Entry]) -> None:
    """Leaves the rest alone: a page shows a paper as it is now, with categories that it gained on later days."""
    listed = set(read_manifest(shift.store, day).ids)
    # A new paper may have been seen only as another subject's cross-list.
    papers = read_papers(shift.store, (entry.id for entry in entries if entry.type == "new"))
    listed -= {paper.id for paper in papers.values() if paper.announced_as != "new"}
    if unlisted := [entry for entry in entries if entry.id not in listed]:
        take_in(shift, day, unlisted)
        log.info("%s: %s more entries have come in.", day, f"{len(unlisted):,}")


_CHORES: dict[ChoreKind, Callable[[Shift, Connection, date], bool]] = {
    "second_look": _second_look,
    "cross_lists": _cross_lists,
    "lookup": fill_gaps,
}

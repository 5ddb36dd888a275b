"""A day from /catchup: every page of every subject, or nothing."""

from datetime import date
from functools import partial

from peer_revenue.shared.arxiv.catchup import Page, join_pages, parse_page
from peer_revenue.shared.arxiv.entry import Entry
from peer_revenue.shared.arxiv.listing import Malformed, check_same_mailing, merge
from peer_revenue.shared.arxiv.subjects import SUBJECTS
from peer_revenue.shared.following.connection import Connection, Trouble
from peer_revenue.shared.following.drafts import discard_drafts, read_drafts, save_draft
from peer_revenue.shared.following.shift import Shift
from peer_revenue.shared.papers.intake import MAX_ENTRIES_A_DAY


def fetch_pages(shift: Shift, arxiv: Connection, day: date, *, was_empty: bool) -> list[Entry]:
    """The day's merged entries. None at all means that every subject said it had none."""
    subjects = read_drafts(shift.store, day)
    # An empty answer counts only once the listing is known to be out, so those are asked for again.
    early = []
    for subject in [subject for subject in SUBJECTS if subject not in subjects]:
        entries = _fetch_subject(arxiv, day, subject, anew=was_empty and bool(subjects))
        if entries or subjects:
            subjects[subject] = entries
            save_draft(shift.store, day, subject, entries, shift.now)
        else:
            early.append(subject)
    if not subjects:
        return []
    for subject in early:
        subjects[subject] = _fetch_subject(arxiv, day, subject, anew=True)
        save_draft(shift.store, day, subject, subjects[subject], shift.now)
    try:
        check_same_mailing(subjects)
    except Malformed as error:
        discard_drafts(shift.store, day)
        raise Trouble(f"arXiv's /catchup pages disagree: {error}") from error
    return merge(entry for entries in subjects.values() for entry in entries)


def _fetch_subject(arxiv: Connection, day: date, subject: str, *, anew: bool) -> list[Entry]:
    """`anew` spells the first page's address another way, past a cache that may hold an early empty answer."""
    pages: list[Page] = []
    while not pages or _held(pages) < pages[0].total:
        number = f"&page={len(pages) + 1}" if pages or anew else ""
        parse = partial(_next_page, day, subject, pages)
        pages.append(arxiv.get("catchup", f"/{subject}/{day}?abs=True{number}", parse))
    return join_pages(pages)


def _next_page(day: date, subject: str, earlier: list[Page], body: bytes) -> Page:
    page = parse_page(body)
    if page.day != day:
        raise Malformed(f"it is dated {page.day}, not {day}")
    if page.subject_name != SUBJECTS[subject] and page.subject_name in SUBJECTS.values():
        raise Malformed(f"it is for {page.subject_name}, not {SUBJECTS[subject]}")
    if page.total > MAX_ENTRIES_A_DAY:
        raise Malformed(f"it states more than the limit of {MAX_ENTRIES_A_DAY:,} entries")
    pages = [*earlier, page]
    # The last page, or one that adds nothing: either way, the totals must hold now.
    if _held(pages) >= pages[0].total or _held(pages) == _held(earlier):
        join_pages(pages)
    return page


def _held(pages: list[Page]) -> int:
    return len({entry.id for page in pages for entry in page.entries})

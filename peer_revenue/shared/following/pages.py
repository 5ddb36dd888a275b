"""A day from /catchup: every page of every subject, or nothing."""

from datetime import date
from functools import partial

from peer_revenue.shared.arxiv.catchup import Page, join_pages, parse_page
from peer_revenue.shared.arxiv.entry import Entry
from peer_revenue.shared.arxiv.listing import Malformed, check_same_mailing, merge
from peer_revenue.shared.arxiv.schedule import feed_day
from peer_revenue.shared.arxiv.subjects import SUBJECTS
from peer_revenue.shared.following.connection import Connection, Trouble
from peer_revenue.shared.following.drafts import discard_drafts, read_drafts, save_draft
from peer_revenue.shared.following.shift import Shift
from peer_revenue.shared.papers.intake import MAX_ENTRIES_A_DAY


def fetch_pages(shift: Shift, arxiv: Connection, day: date, *, again: bool) -> list[Entry]:
    """The day's merged entries. None at all means that every subject said it had none.

    `again` says that the day has been asked for before, perhaps too early.
    """
    subjects = read_drafts(shift.store, day)
    early: list[str] = []

    def fetch(subject: str) -> None:
        is_out = bool(subjects) or day < feed_day(shift.now)
        pages: list[Page] = []
        try:
            _fetch_subject(arxiv, day, subject, pages, anew=subject in early or (again and is_out))
        except Trouble as trouble:
            # Having served a part of the day, arXiv cannot mean that it has none of it.
            raise (Trouble(str(trouble)) if subjects or early or pages else trouble) from None
        if subjects or pages[0].total:
            subjects[subject] = join_pages(pages)
            save_draft(shift.store, day, subject, subjects[subject], shift.now)
        else:
            early.append(subject)

    for subject in [subject for subject in SUBJECTS if subject not in subjects]:
        fetch(subject)
    if not subjects:
        return []
    # An empty answer counts only from when the listing is known to be out.
    for subject in early:
        fetch(subject)
    try:
        check_same_mailing(subjects)
    except Malformed as error:
        discard_drafts(shift.store, day)
        raise Trouble(f"arXiv's /catchup pages disagree: {error}") from error
    return merge(entry for entries in subjects.values() for entry in entries)


def _fetch_subject(arxiv: Connection, day: date, subject: str, pages: list[Page], *, anew: bool) -> None:
    """`anew` spells the first page's address another way, past a cache that may hold an early empty answer."""
    while not pages or _held(pages) < pages[0].total:
        number = f"&page={len(pages) + 1}" if pages or anew else ""
        parse = partial(_next_page, day, subject, pages)
        pages.append(arxiv.get("catchup", f"/{subject}/{day}?abs=True{number}", parse))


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

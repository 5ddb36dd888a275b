"""One look at a day's /catchup pages: every page of every subject."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from peer_revenue.arxiv.catchup import CatchupPage, join_pages, parse_page
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import Malformed, check_same_mailing, merge
from peer_revenue.arxiv.schedule import look_number, page_address, pages_final
from peer_revenue.arxiv.taxonomy import SUBJECTS
from peer_revenue.ingest.connection import Connection, FetchError
from peer_revenue.ingest.drafts import discard_drafts, read_drafts, save_draft
from peer_revenue.ingest.run import IngestRun
from peer_revenue.papers.intake import MAX_ENTRIES_A_DAY


@dataclass(frozen=True)
class Pages:
    # Merged, from the subjects that came.
    entries: list[Entry]
    failure: FetchError | None
    # Every subject came, and none was read before 06:00.
    are_complete: bool


def fetch_pages(run: IngestRun, arxiv: Connection, day: date) -> Pages:
    """Carries on from the subjects that this look already has."""
    began, failure = run.now, None
    look = look_number(day, began)
    subjects = read_drafts(run.store, day, look)
    pages: list[CatchupPage] = []
    try:
        for subject in [subject for subject in SUBJECTS if subject not in subjects]:
            pages = []
            while not pages or _held(pages) < pages[0].total:
                address = page_address(subject, day, len(pages) + 1, look)
                pages.append(arxiv.get("catchup", address, partial(_next_page, day, subject, pages)))
            subjects[subject] = join_pages(pages)
            save_draft(run.store, day, look, subject, subjects[subject], run.now)
        # Earlier than that, subjects read minutes apart are expected to differ.
        if began >= pages_final(day):
            check_same_mailing(subjects)
    except FetchError as error:
        # A refusal means that arXiv does not offer the day, but only if it has served none of it.
        failure = FetchError(str(error)) if subjects or pages else error
    except Malformed as error:
        discard_drafts(run.store, day)
        failure = FetchError(f"arXiv's /catchup pages disagree: {error}")
    entries = merge(entry for entries in subjects.values() for entry in entries)
    return Pages(entries, failure, are_complete=not failure and began >= pages_final(day))


def _next_page(day: date, subject: str, earlier: list[CatchupPage], body: bytes) -> CatchupPage:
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


def _held(pages: list[CatchupPage]) -> int:
    return len({entry.id for page in pages for entry in page.entries})

"""A day's entries from arXiv: every /catchup page of every subject, or every archive's feed.

The subjects that a look at /catchup already has are kept as drafts, so that a run which is cut short loses none.
A feed is checked against the papers that are already stored.
"""

import zlib
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from peer_revenue.arxiv.catchup import CatchupPage, join_pages, parse_page
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import Malformed, check_same_mailing, merge
from peer_revenue.arxiv.rss import Feed, parse_feed
from peer_revenue.arxiv.schedule import look_number, page_address, pages_final
from peer_revenue.arxiv.taxonomy import SUBJECTS, archive_of, archives_in, categories_in
from peer_revenue.ingest.connection import Connection, FetchError
from peer_revenue.ingest.state import IngestRun
from peer_revenue.model import Model
from peer_revenue.papers.intake import MAX_ENTRIES_A_DAY, read_manifest
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.store.base import Delete, Key, Put, Store

# Written one at a time, each costs under a third of what a DynamoDB partition takes in a second.
PART_SIZE = 300_000
# Only for the drafts of a day that is never finished.
KEPT_FOR = timedelta(days=7)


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


class _Part(Model):
    subject: str
    parts: int
    # None in format 1, whose drafts may hold only the start of a night.
    look: int | None = None
    # Of the whole subject, so that a slice left by a killed worker cannot complete another draft.
    checksum: int = 0
    # A slice of the subject's entries, as JSON Lines, deflated because DynamoDB charges by the kilobyte.
    data: str


def save_draft(store: Store, day: date, look: int, subject: str, entries: list[Entry], now: datetime) -> None:
    lines = "\n".join(entry.model_dump_json(exclude_defaults=True) for entry in entries).encode()
    data, checksum = b64encode(zlib.compress(lines)).decode(), zlib.crc32(lines)
    slices = [data[start : start + PART_SIZE] for start in range(0, len(data), PART_SIZE)]
    for number, piece in enumerate(slices):
        part = _Part(subject=subject, parts=len(slices), look=look, checksum=checksum, data=piece)
        key, expires = Key(_partition(day), f"{subject}#{number:03d}"), int((now + KEPT_FOR).timestamp())
        store.write([Put(key, part.model_dump_json(), expect=None, expires=expires)])


def read_drafts(store: Store, day: date, look: int) -> dict[str, list[Entry]]:
    """By subject. Those of an earlier look are out of date, and are left out."""
    found: dict[tuple[str, int], list[_Part]] = defaultdict(list)
    for item in store.query(_partition(day)):
        if (part := _Part.model_validate_json(item.body)).look == look:
            found[part.subject, part.checksum].append(part)
    return {parts[0].subject: _entries(parts) for parts in found.values() if len(parts) == parts[0].parts}


def discard_drafts(store: Store, day: date) -> None:
    for item in store.query(_partition(day)):
        store.write([Delete(item.key)])


def _entries(parts: list[_Part]) -> list[Entry]:
    lines = zlib.decompress(b64decode("".join(part.data for part in parts)))
    return [Entry.model_validate_json(line) for line in lines.splitlines()]


def _partition(day: date) -> str:
    return f"draft#{day}"


def fetch_feeds(store: Store, arxiv: Connection, day: date) -> list[Entry]:
    """The day's merged entries. Empty only if every feed is dated that day and has none."""
    subjects = {
        subject: [
            entry for archive in archives_in(subject) for entry in _fetch_feed(store, arxiv, day, [archive])
        ]
        for subject in SUBJECTS
    }
    try:
        check_same_mailing(subjects)
    except Malformed as error:
        raise FetchError(f"arXiv's feeds disagree: {error}") from error
    entries = merge(entry for entries in subjects.values() for entry in entries)
    _check_against_pages(store, day, entries)
    return entries


def _check_against_pages(store: Store, day: date, entries: list[Entry]) -> None:
    """A feed that lacks most of the new papers that /catchup showed cannot say what else the day has."""
    shown = read_papers(store, read_manifest(store, day).ids).values()
    new = {paper.id: archive_of(paper.categories[0]) for paper in shown if paper.is_new_on(day)}
    totals = Counter(new.values())
    lacking = Counter(new[id_] for id_ in new.keys() - {entry.id for entry in entries if entry.type == "new"})
    for archive, papers in sorted(lacking.items()):
        if 2 * papers > totals[archive]:
            raise FetchError(f"arXiv's feed of {archive} lacks most of the papers that /catchup showed")


def _fetch_feed(store: Store, arxiv: Connection, day: date, names: list[str]) -> list[Entry]:
    feed = arxiv.get("rss", f"/{'+'.join(names)}", partial(_fresh_feed, store, day, names[0]))
    if not feed.is_cut:
        return feed.entries
    parts = names if len(names) > 1 else categories_in(names[0])
    if len(parts) < 2:
        raise FetchError(f"arXiv's feed of {names[0]} is cut at its cap, and cannot be split")
    half = len(parts) // 2
    return _fetch_feed(store, arxiv, day, parts[:half]) + _fetch_feed(store, arxiv, day, parts[half:])


def _fresh_feed(store: Store, day: date, name: str, body: bytes) -> Feed:
    feed = parse_feed(body)
    if feed.day != day:
        raise Malformed(f"the feed of {name} is dated {feed.day}, not {day}")
    papers = read_papers(store, (entry.id for entry in feed.entries))
    repeats = [entry for entry in feed.entries if entry.id in papers and _repeats(entry, papers[entry.id])]
    # A paper is new only once. A cross-list or replacement can look like a repeat and not be one.
    if any(entry.type == "new" for entry in repeats) or 0 < len(repeats) == len(feed.entries):
        raise Malformed(f"the feed of {name} repeats an earlier day's papers")
    return feed


def _repeats(entry: Entry, paper: Paper) -> bool:
    if entry.type == "new":
        return paper.announced is not None and paper.announced < entry.announced
    if paper.updated >= entry.announced:
        return False
    if entry.type == "cross":
        return set(entry.categories) <= set(paper.categories)
    return paper.replaced and paper.version in (None, entry.version)

"""Today from RSS: every archive's feed, checked against the papers that are already stored."""

from collections import Counter
from datetime import date
from functools import partial

from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import Malformed, check_same_mailing, merge
from peer_revenue.arxiv.rss import Feed, parse_feed
from peer_revenue.arxiv.taxonomy import SUBJECTS, archive_of, archives_in, categories_in
from peer_revenue.ingest.connection import Connection, FetchError
from peer_revenue.papers.intake import read_manifest
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.store.base import Store


def fetch_feeds(store: Store, arxiv: Connection, day: date) -> list[Entry]:
    """The day's merged entries. Empty only if every feed is dated that day and has none."""
    subjects = {
        subject: [entry for archive in archives_in(subject) for entry in _fetch(store, arxiv, day, [archive])]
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


def _fetch(store: Store, arxiv: Connection, day: date, names: list[str]) -> list[Entry]:
    feed = arxiv.get("rss", f"/{'+'.join(names)}", partial(_fresh_feed, store, day, names[0]))
    if not feed.is_cut:
        return feed.entries
    parts = names if len(names) > 1 else categories_in(names[0])
    if len(parts) < 2:
        raise FetchError(f"arXiv's feed of {names[0]} is cut at its cap, and cannot be split")
    half = len(parts) // 2
    return _fetch(store, arxiv, day, parts[:half]) + _fetch(store, arxiv, day, parts[half:])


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

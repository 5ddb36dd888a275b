"""Takes a listing in: its papers, then its categories' lists, then its seal."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.errors import TooLarge
from peer_revenue.papers.calendar import Calendar, Origin, Seal, expect_days, read_calendar
from peer_revenue.papers.changes import write_papers
from peer_revenue.papers.lists import EVERYTHING, ListEdits, category_list
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.papers.updating import apply_entry, redated
from peer_revenue.store.base import MAX_ACTIONS, Delete, Key, Store
from peer_revenue.store.record import Record, each_item
from peer_revenue.store.retry import batched, retried

# A day's ids must fit in one item. arXiv's busiest days have a tenth as many.
MAX_ENTRIES_A_DAY = 28_000
# One write holds these and the note that tells the search index of them.
PAPERS_A_WRITE = MAX_ACTIONS - 1
_TYPE_ORDER = {"new": 0, "cross": 1, "replace": 2}
# Given a paper's id and the day that the store has for it, whether that day was a mistake.
IsMisdated = Callable[[str, date], bool]
ARRIVING = "arriving"


class Manifest(Record):
    """Every paper that a day's listing named."""

    KEY = Key("manifest", "{day}")

    day: date
    ids: list[str] = []


def read_manifest(store: Store, day: date) -> Manifest:
    return Manifest(day=day).load(store)


class Arriving(Record):
    """The ids of a listing that is being stored. Until its seal they are in no manifest, so a rebuild reads these."""

    KEY = Key(ARRIVING, "{day}")
    day: date
    ids: list[str]


@retried
def _note_arriving(store: Store, day: date, ids: Collection[str]) -> None:
    """Call it before the papers are written. Sealing the day deletes the note."""
    known = Arriving.find(store, day)
    Arriving(revision=known.revision if known else 0, day=day, ids=sorted(ids)).write(store)


def arriving_ids(store: Store) -> list[str]:
    return [paper_id for item in each_item(store, ARRIVING) for paper_id in Arriving.of(item).ids]


@dataclass
class Receipt:
    entries: int = 0
    changed: int = 0
    # New papers that are readable, but that the index leaves out: too late, or of another population.
    uncounted: int = 0
    # Papers that another day had called new, with that day: those that stay there, and those that left it.
    repeated: dict[str, date] = field(default_factory=dict)
    moved: dict[str, date] = field(default_factory=dict)


def check_size(day: date, entries: int) -> None:
    if entries > MAX_ENTRIES_A_DAY:
        raise TooLarge(
            "too_large", f"{day} has {entries:,} entries; the limit is {MAX_ENTRIES_A_DAY:,} a day."
        )


def record_listing(
    store: Store, day: date, entries: Sequence[Entry], source: Origin, *, complete: bool = True
) -> Receipt:
    """Stores a listing and seals it. Called again for the day, it adds to or corrects what is there.

    With `complete=False` the papers become readable, and settlement goes on waiting for the day.
    """
    batches = batched(sorted(entries, key=lambda entry: entry.id), PAPERS_A_WRITE)
    return record_batches(store, day, {entry.id for entry in entries}, batches, source, complete=complete)


def record_batches(
    store: Store,
    day: date,
    ids: set[str],
    batches: Iterable[list[Entry]],
    source: Origin,
    *,
    complete: bool = True,
    is_misdated: IsMisdated = lambda *_: False,
) -> Receipt:
    """`record_listing` for a day that need not fit in memory. `ids` are those of all the batches."""
    listed = read_manifest(store, day).ids
    check_size(day, len(ids.union(listed)))
    calendar = expect_days(store, [day], source)
    if unlisted := ids.difference(listed):
        _note_arriving(store, day, unlisted)
    if ids and calendar.counts(day, source):
        _close_market(store, day)
    lists, receipt, untypeset = ListEdits(), Receipt(), False
    for batch in batches:
        batch.sort(key=lambda entry: (entry.id, _TYPE_ORDER[entry.type]))
        stored, papers = _store_papers(store, batch, calendar, source, is_misdated)
        receipt.entries += len(batch)
        receipt.changed += sum(paper != stored.get(paper.id) for paper in papers.values())
        for entry in batch:
            _place_entry(lists, entry, paper := papers[entry.id])
            untypeset |= paper.rendering is None
            if entry.type == "new":
                _tally_new_paper(receipt, day, stored.get(entry.id), paper)
    lists.save(store)
    _seal(store, day, ids, source, complete=complete, republish=bool(receipt.changed or untypeset))
    return receipt


@retried
def _close_market(store: Store, day: date) -> None:
    """Before any paper can be read. Offline, no clock does it: see `Calendar.has_unsettled_papers`."""
    calendar = read_calendar(store)
    if day > (calendar.latest or date.min):
        calendar.latest = day
        store.write([calendar.put()])


@retried
def _store_papers(
    store: Store, entries: list[Entry], calendar: Calendar, source: Origin, is_misdated: IsMisdated
) -> tuple[dict[str, Paper], dict[str, Paper]]:
    """The papers as they were, and as they are now."""
    stored = read_papers(store, (entry.id for entry in entries))
    papers = dict(stored)
    for entry in entries:
        known = papers.get(entry.id)
        other_day = _other_first_day(known, entry.announced) if entry.type == "new" else None
        if known and other_day and is_misdated(known.id, other_day):
            known = redated(known, entry, vote_is_cast=not calendar.is_ahead(known.counted_on or date.max))
        papers[entry.id] = apply_entry(known, entry, counts=calendar.counts(entry.announced, source))
    write_papers(store, [paper for paper in papers.values() if paper != stored.get(paper.id)])
    return stored, papers


def _other_first_day(paper: Paper | None, day: date) -> date | None:
    return paper.announced if paper and paper.announced_as == "new" and paper.announced != day else None


def _tally_new_paper(receipt: Receipt, day: date, before: Paper | None, paper: Paper) -> None:
    if other_day := _other_first_day(before, day):
        (receipt.moved if paper.announced == day else receipt.repeated)[paper.id] = other_day
    receipt.uncounted += paper.announced == day and paper.counted_on is None


@retried
def _seal(store: Store, day: date, ids: set[str], source: Origin, *, complete: bool, republish: bool) -> None:
    calendar, manifest = read_calendar(store), read_manifest(store, day)
    completes = complete and calendar.counts(day, source) and calendar.awaited.get(day) != "listed"
    if not (republish or completes or ids - set(manifest.ids)):
        return
    manifest.ids = sorted(ids.union(manifest.ids))
    seal = Seal.find(store, day) or Seal(day=day, outcome="listed")
    seal.outcome, seal.entries = "listed", len(manifest.ids)
    if completes:
        calendar.awaited[day], seal.reason = "listed", None
    calendar.latest = max(day, calendar.latest or day)
    calendar.unpublished = sorted({day, *calendar.unpublished})
    store.write([manifest.put(), seal.put(), calendar.put()])
    # Apart, since it is as large as the manifest, and the two together could overrun a partition.
    store.write([Delete(Arriving.key_of(day))])


def lists_showing(categories: list[str]) -> set[str]:
    return {EVERYTHING, *map(category_list, with_archives(categories))} if categories else set()


def _place_entry(lists: ListEdits, entry: Entry, paper: Paper) -> None:
    """`paper` has had the entry applied. The entry may correct an earlier one for the same day."""
    day, is_new = entry.announced, paper.is_new_on(entry.announced)
    ever = lists_showing([*paper.categories, *paper.former_categories])
    if entry.type == "new" and is_new:
        _show(lists, paper, day, ever, new=entry.categories[:1], cross=entry.categories)
        for left in paper.former_days:
            _show(lists, paper, left, ever, new=[], cross=paper.crossed.get(left, []))
    elif entry.type == "cross" and not is_new:
        _show(lists, paper, day, ever, new=[], cross=paper.crossed[day])
    elif entry.type == "replace" and not is_new:
        showing = lists_showing(entry.categories)
        for name in ever | showing:
            lists.mark_replaced(name, day, paper.id, name in showing)


def _show(
    lists: ListEdits, paper: Paper, day: date, ever: set[str], *, new: list[str], cross: list[str]
) -> None:
    as_new, as_cross = lists_showing(new), lists_showing(cross)
    for name in ever | as_cross:
        lists.place(name, day, paper.id, "new" if name in as_new else "cross" if name in as_cross else None)

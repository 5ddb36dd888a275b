"""Changing a library. Each change names one thing, so that two devices never undo each other."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime

from peer_revenue.accounts.account import unless_closing
from peer_revenue.accounts.preferences import Change, Objection, apply_each
from peer_revenue.arxiv.ids import parse_id
from peer_revenue.errors import Invalid, Rejected
from peer_revenue.features.library.saved import (
    MOST_PAPERS,
    MOST_TEXT_BYTES,
    SavedPaper,
    library_id,
    parse_tag,
    saved_on,
)
from peer_revenue.features.library.stored import (
    PARTS,
    PartSummary,
    part_of,
    put_part,
    read_parts,
    read_summary,
)
from peer_revenue.store.base import Store
from peer_revenue.store.retry import retried, writes_of


class LibraryDraft:
    """Some parts of a library, read in order to be changed."""

    def __init__(self, store: Store, account_id: str, parts: Iterable[int]) -> None:
        self._store, self._summary = store, read_summary(store, account_id)
        self._parts = sorted(set(parts))
        self._stored = {paper.id: paper for paper in read_parts(store, self._summary, self._parts)}
        self.papers, self.last_number = dict(self._stored), self._summary.last_number
        self._count = sum(part.papers for part in self._summary.parts.values())
        self._text_bytes = sum(part.text_bytes for part in self._summary.parts.values())

    def put(self, paper: SavedPaper) -> None:
        old = self.papers.get(paper.id)
        growth = paper.text_bytes - (old.text_bytes if old else 0)
        if not old and self._count >= MOST_PAPERS:
            sentence = f"The limit is {MOST_PAPERS:,} saved papers. Take some out of your library first."
            raise Rejected("library_full", sentence, limit=MOST_PAPERS)
        if self._text_bytes + growth > MOST_TEXT_BYTES:
            sentence = f"A library holds {MOST_TEXT_BYTES:,} bytes of notes and tags. Shorten some first."
            raise Rejected("library_full", sentence, limit=MOST_TEXT_BYTES)
        self._count += not old
        self._text_bytes += growth
        self.papers[paper.id] = paper

    def remove(self, paper_id: str) -> None:
        if old := self.papers.pop(paper_id, None):
            self._count -= 1
            self._text_bytes -= old.text_bytes

    def apply(self, change: Change, today: date) -> None:
        """A tag, a note or a tick saves its paper, so that one made while another device removed it is not lost."""
        paper_id, self.last_number = _paper_named(change), self.last_number + 1
        old = self.papers.get(paper_id)
        if change.kind == "paper" and not change.value:
            # A browser clears the note that it knows, and then sends false. What is left is another device's.
            if change.value is None or not (old and old.note):
                self.remove(paper_id)
            return
        if not (old or parse_id(paper_id)):
            raise Invalid("invalid_id", "A key starts with an arXiv id, such as 2507.06261.", field="key")
        saved = saved_on(change.value, today) if change.kind == "paper" else today
        new = _changed(old or SavedPaper(id=paper_id, number=self.last_number, saved=saved), change)
        if old or change.kind == "paper" or new.text_bytes or new.read:
            self.put(new)

    def arrange(self, ids: Sequence[str], today: date | None) -> None:
        """Makes it these papers, given newest first. Those that stay keep their tags and notes."""
        for paper_id in self.papers.keys() - set(ids):
            self.remove(paper_id)
        below = 0
        for paper_id in reversed(dict.fromkeys(ids)):
            paper = self.papers.get(paper_id) or SavedPaper(id=paper_id, number=0, saved=today)
            if paper.number <= below:
                paper = paper.model_copy(update={"number": max(below, self.last_number) + 1})
                self.put(paper)
            below = paper.number
        self.last_number = max(self.last_number, below)

    def save(self, moment: int) -> None:
        """A large change takes several writes. If one fails, making the change again writes only the rest."""
        summary, held = self._summary, {part: list[SavedPaper]() for part in self._parts}
        for paper in self.papers.values():
            held[part_of(paper.id)].append(paper)
        ids = self.papers.keys() | self._stored.keys()
        changed = {part_of(one) for one in ids if self.papers.get(one) != self._stored.get(one)}
        puts = {part: put_part(summary.account_id, part, held[part]) for part in sorted(changed)}
        writes = list(writes_of(puts.values(), spare=2)) or [[]]
        for actions in writes:
            summary.version = max(summary.version + 1, moment)
            parts = [part for part, put in puts.items() if put in actions]
            if actions is writes[-1]:
                # Even a refused change has altered its sender's copy, which must be sent the part again.
                parts += held.keys() - changed
                summary.last_number = self.last_number
            for part in parts:
                text_bytes = sum(paper.text_bytes for paper in held[part])
                summary.parts[part] = PartSummary(
                    papers=len(held[part]), text_bytes=text_bytes, version=summary.version
                )
            summary.write(self._store, *actions, unless_closing(self._store, summary.account_id))


def _paper_named(change: Change) -> str:
    return library_id(change.key.partition(",")[0] if change.kind == "tag" else change.key)


def _changed(paper: SavedPaper, change: Change) -> SavedPaper:
    match change.kind:
        case "paper":
            return paper
        case "tag":
            return paper.with_tag(parse_tag(change.key.partition(",")[2]), bool(change.value))
        case "note":
            return paper.with_note(change.value)
        case "read":
            return paper.model_copy(update={"read": bool(change.value)})
    raise Invalid("invalid_change", "The kinds are paper, tag, note and read.", field="kind")


def _milliseconds(now: datetime) -> int:
    return int(now.timestamp() * 1000)


@retried
def change_library(
    store: Store, account_id: str, changes: Sequence[Change], now: datetime
) -> list[Objection | None]:
    draft = LibraryDraft(store, account_id, (part_of(_paper_named(change)) for change in changes))
    refusals = apply_each(changes, lambda change: draft.apply(change, now.date()))
    draft.save(_milliseconds(now))
    return refusals


@retried
def replace_saved_ids(store: Store, account_id: str, ids: Sequence[str], now: datetime | None) -> None:
    """`ids` are newest first. Without `now`, they were saved on days that nobody knows."""
    draft = LibraryDraft(store, account_id, PARTS)
    draft.arrange(list(map(library_id, ids)), now.date() if now else None)
    draft.save(_milliseconds(now) if now else 0)

"""The terms that each paper of the last 120 listings puts forward, with its categories.

The search index can count any phrase that it is asked for. These say which phrases to ask for.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from peer_revenue import typeset
from peer_revenue.model import Model
from peer_revenue.papers.intake import read_manifest
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.store.base import Delete, Key, Put, Store
from peer_revenue.store.record import decode, each_item
from peer_revenue.store.retry import batched, write_all
from peer_revenue.text.folding import matchable
from peer_revenue.text.terms import terms_of

LISTING_TERMS = "discovery#listing-terms"
SEPARATOR = "|"
# These keep a part within one item. arXiv allows an abstract 1,920 characters, whose terms take about 220.
PAPERS_A_PART = 200
LONGEST_TEXT = 3000
MAX_TERM_BYTES = 1500
MAX_CATEGORIES = 10
_MARKUP = re.compile(r"[\\${}<&]")


class ListingTermsPart(Model):
    """Some of the papers that were counted on a day. Each list has an entry for each paper."""

    day: date
    # Parts are written in order, so a day is whole once its last part is there.
    is_last: bool
    ids: list[str]
    # Joined by spaces.
    categories: list[str]
    # Joined by SEPARATOR.
    terms: list[str]


def running_text(source: str) -> str:
    """Plain text for the rules. Most abstracts have no markup, and need not wait for the typesetter."""
    source = source[:LONGEST_TEXT].replace("-\n", "-")
    return matchable(typeset.prose(source) if _MARKUP.search(source) else " ".join(source.split()))


def read_terms(store: Store, days: Sequence[date]) -> Iterator[ListingTermsPart]:
    """Those from the first of the days to the last."""
    items = store.query(LISTING_TERMS, low=str(min(days)), high=f"{max(days)}~") if days else []
    return (decode(ListingTermsPart, item) for item in items)


def record_terms(store: Store, days: Sequence[date]) -> None:
    """Makes the store hold these listings' terms and none older, whatever nights it has missed. Safe to repeat."""
    newest = [decode(ListingTermsPart, item) for item in store.query(LISTING_TERMS, reverse=True, limit=1)]
    for day in sorted(days):
        if all((day, True) > (part.day, part.is_last) for part in newest):
            write_all(store, _parts(store, day))
    write_all(store, [Delete(item.key) for item in each_item(store, LISTING_TERMS, high=str(min(days)))])


def respell_terms(store: Store, place: str | None) -> Iterator[str]:
    """Makes each stored part's terms again, from the part with this sort key on. Yields the key of each."""
    for item in store.query(LISTING_TERMS, low=place):
        part = decode(ListingTermsPart, item)
        papers = read_papers(store, part.ids)
        part.terms = [_joined_terms(papers[paper_id]) for paper_id in part.ids]
        store.write([Put(item.key, part.model_dump_json(), None)])
        yield item.key.sk


def _parts(store: Store, day: date) -> Iterator[Put]:
    batches = list(batched(read_manifest(store, day).ids, PAPERS_A_PART)) or [[]]
    for number, ids in enumerate(batches, 1):
        papers = [paper for _, paper in sorted(read_papers(store, ids).items()) if paper.counted_on == day]
        part = ListingTermsPart(
            day=day,
            is_last=number == len(batches),
            ids=[paper.id for paper in papers],
            categories=[" ".join(paper.categories[:MAX_CATEGORIES]) for paper in papers],
            terms=[_joined_terms(paper) for paper in papers],
        )
        yield Put(Key(LISTING_TERMS, f"{day}.{number:04d}"), part.model_dump_json(), None)


def _joined_terms(paper: Paper) -> str:
    terms = terms_of(running_text(paper.title), running_text(paper.abstract))
    return SEPARATOR.join(sorted(terms)).encode()[:MAX_TERM_BYTES].decode(errors="ignore")

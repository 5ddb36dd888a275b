"""Reads a feed, RSS or Atom. Its types are relative to the request, and it has no comments."""

import re
from dataclasses import dataclass
from datetime import date

from lxml.etree import _Element as Element

from peer_revenue.arxiv.authors import split_authors
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import ATOM, Malformed, checked_entry, parse_xml, stated_day
from peer_revenue.arxiv.taxonomy import canonical_category, with_archives

# arXiv stops here without a mark, and drops new papers first.
MAX_ITEMS = 2000
_CREATOR = "{http://purl.org/dc/elements/1.1/}creator"
_DESCRIPTION = re.compile(
    r"\s*arXiv:(?P<id>\S+)v(?P<version>\d{1,4})\s+Announce Type:\s*(?P<type>new|cross|replace)(?:-cross)?\s+"
    r"Abstract:(?P<abstract>.*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Feed:
    # The server's date when it wrote the feed, which does not prove that the entries are that day's.
    day: date
    entries: list[Entry]

    @property
    def is_cut(self) -> bool:
        return len(self.entries) >= MAX_ITEMS


def parse_feed(body: bytes) -> Feed:
    """arXiv serves the same feed as RSS and as Atom."""
    root = parse_xml(body)
    if root.tag == f"{ATOM}feed":
        published = root.findtext(f"{ATOM}entry/{ATOM}published") or root.findtext(f"{ATOM}updated", "")
        day, address = _atom_day(published), root.findtext(f"{ATOM}id", "")
        items = root.iterfind(f"{ATOM}entry")
    elif (channel := root.find("channel")) is not None:
        day, address = stated_day(channel.findtext("pubDate", "")), channel.findtext("link", "")
        items = channel.iterfind("item")
    else:
        raise Malformed("it is not one of arXiv's RSS feeds")
    asked = set(map(canonical_category, re.split(r"[+ ]", address.rpartition("/")[2])))
    return Feed(day, [_entry(item, day, asked) for item in items])


def _atom_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip()[:10])
    except ValueError:
        raise Malformed("it is not one of arXiv's feeds, which state their date") from None


def _entry(item: Element, day: date, asked: set[str | None]) -> Entry:
    description = _DESCRIPTION.match(item.findtext("description") or item.findtext(f"{ATOM}summary", ""))
    if not description:
        raise Malformed(f"the item on line {item.sourceline} does not state its id, type and abstract")
    categories = [category.get("term") or category.text or "" for category in item.iterfind("{*}category")]
    gained = filter(None, map(canonical_category, categories[1:] if description["type"] == "cross" else []))
    return checked_entry(
        **description.groupdict(),
        announced=day,
        title=item.findtext("{*}title", ""),
        authors=split_authors(", ".join(creator.text or "" for creator in item.iterfind(_CREATOR))),
        categories=categories,
        comments_unknown=True,
        crossed_into=[category for category in gained if asked & with_archives([category])],
        journal_ref=item.findtext("{*}journal_reference"),
        doi=item.findtext("{*}DOI"),
        license=item.findtext("{*}rights"),
    )

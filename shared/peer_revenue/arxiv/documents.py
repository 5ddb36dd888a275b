"""What arXiv's pages and feeds share: parsing one, and putting a day together from those that each see a part."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from email.utils import parsedate
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element
from pydantic import ValidationError

from peer_revenue.arxiv.authors import fuller_list
from peer_revenue.arxiv.description import Entry, describe
from peer_revenue.arxiv.taxonomy import subject_of

# A page of 2,000 entries is about 6 MB.
MAX_DOCUMENT_BYTES = 30_000_000
ATOM = "{http://www.w3.org/2005/Atom}"
# arXiv passes on whatever an author pasted, though XML cannot hold these, even as references.
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_CONTROL_REFERENCE = re.compile(
    rb"&#(?:0*([0-8]|1[124-9]|2\d|3[01]|6553[45])|x0*([0-8bcef]|1[\da-f]|fff[ef]));", re.IGNORECASE
)


class Malformed(Exception):
    """A page or feed is not what it should be, so none of it is trusted."""


def without_controls(body: bytes) -> bytes:
    """As the typesetter reads them: a form feed is a space, and the mark of a hyphenation is nothing."""
    body = _CONTROL_REFERENCE.sub(
        lambda code: chr(int(code[1] or code[2], 10 if code[1] else 16)).encode(), body
    )
    return _CONTROL.sub(lambda control: b" " * control[0].decode().isspace(), body)


def parse_xml(body: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    try:
        root = etree.fromstring(without_controls(body).strip(), parser)
    except etree.XMLSyntaxError as error:
        raise Malformed(f"it is not whole XML ({error.msg[:120]})") from error
    if next(root.iter(etree.Entity), None) is not None:
        raise Malformed("it uses XML entities of its own, which are never expanded")
    return root


def stated_day(text: str) -> date:
    """The date in `Thu, 10 Jul 2025 00:00:00 -0400`, in its own offset."""
    try:
        return date(*(parsedate(text) or (0, 0, 0))[:3])
    except ValueError:
        raise Malformed("it states no date") from None


def checked_entry(**fields: Any) -> Entry:
    try:
        return Entry(**fields)
    except ValidationError as error:
        raise Malformed(f"entry {fields['id'][:40]}: {describe(error)}") from error


def merge(entries: Iterable[Entry]) -> list[Entry]:
    """Each of a day's events once. Only a cross-list that is new nowhere is a late one."""
    merged: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        seen = merged.get((entry.id, entry.type))
        merged[entry.id, entry.type] = _combine(seen, entry) if seen else entry
    return [entry for entry in merged.values() if entry.type != "cross" or (entry.id, "new") not in merged]


def _combine(first: Entry, second: Entry) -> Entry:
    authors, cut = fuller_list(first.authors, first.authors_cut, second.authors, second.authors_cut)
    commented = first if second.comments_unknown else second
    return second.model_copy(
        update={
            **(first.known_details() | second.known_details()),
            "has_html": first.has_html or second.has_html,
            "authors": authors,
            "authors_cut": cut,
            "comments": commented.comments,
            "comments_unknown": commented.comments_unknown,
            "version": second.version or first.version,
            "crossed_into": list(dict.fromkeys(first.crossed_into + second.crossed_into)),
        }
    )


def check_same_mailing(subjects: Mapping[str, list[Entry]]) -> None:
    """Catches a subject that is empty or a day behind while the others are fresh.

    Ids are given out in order, at announcement. So a cross-list with a higher id than a new paper beside it
    is new as well, and its own subject must have come that far.
    """
    new = {name: [entry.id for entry in entries if entry.type == "new"] for name, entries in subjects.items()}
    new_anywhere = {paper_id for ids in new.values() for paper_id in ids}
    for name, entries in subjects.items():
        for entry in entries:
            if entry.type != "cross" or entry.id in new_anywhere or "/" in entry.id or not new[name]:
                continue
            home = subject_of(entry.categories[0])
            if max(new[home], default="") < min(new[name]) < entry.id:
                raise Malformed(f"{home} lacks its new paper {entry.id}, which {name} shows")

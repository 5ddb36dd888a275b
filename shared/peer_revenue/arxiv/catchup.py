"""Reads a /catchup page. It is a web page, not an API, so it is held to the date and the totals that it states."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from lxml import etree
from lxml.etree import _Element as Element

from peer_revenue.arxiv.authors import AUTHORS_SHOWN, split_authors
from peer_revenue.arxiv.description import Entry, EntryType
from peer_revenue.arxiv.documents import Malformed, checked_entry, stated_day, without_controls
from peer_revenue.arxiv.taxonomy import SUBJECTS, subject_of

_TYPES: dict[str, EntryType] = {"New": "new", "Cross": "cross", "Replacement": "replace"}
_DAY = r"\w{3}, \d{1,2} \w{3} \d{4}"
_HEADING = re.compile(rf"Catchup results for (.+) on ({_DAY})")
_TOTAL = re.compile(rf"Total of (\d{{1,6}}) entries for ({_DAY})")
_SECTION = re.compile(r"(New|Cross|Replacement) submissions \(\D*(\d{1,6}) of \d+ entries\)")
_CATEGORY = re.compile(r"\(([\w.-]+)\)\s*(?:;|$)")
_VERSION = re.compile(r"/html/\S+v(\d+)")
_HIDDEN_ADDRESS = re.compile(r"this \w+ URL")
# arXiv links anything with a dot in it, such as `approach.The` and `llama.cpp`, and puts http:// before it.
_BARE_HOST = re.compile(r"http://([\w.-]+)")
_LIKELY_HOST = re.compile(r"(?:[a-z0-9-]+\.){2,}[a-z]+|[a-z0-9-]+\.(?:com|org|net|edu|gov|info|io)")


@dataclass(frozen=True)
class CatchupPage:
    # As the heading has it, such as "Computer Science".
    subject_name: str
    day: date
    # Of all the subject's pages together.
    total: int
    entries: list[Entry]


@dataclass(frozen=True)
class _Section:
    type: EntryType
    stated: int
    terms: list[Element]


def parse_page(body: bytes) -> CatchupPage:
    root = _document(body)
    heading = next(filter(None, (_HEADING.match(_line(h1)) for h1 in root.iter("h1"))), None)
    if not heading:
        raise Malformed("it is not a /catchup page that states its date")
    total = _TOTAL.search(_line(root))
    if not total or total[2] != heading[2]:
        raise Malformed(f"it states no total for {heading[2]}")
    day = stated_day(f"{heading[2]} 00:00")
    entries = [
        _entry(term, day, section.type, heading[1]) for section in _sections(root) for term in section.terms
    ]
    return CatchupPage(heading[1], day, int(total[1]), entries)


def join_pages(pages: Sequence[CatchupPage]) -> list[Entry]:
    """One subject's entries for one day, if the pages hold exactly as many as each of them states."""
    entries = {entry.id: entry for page in pages for entry in page.entries}
    for page in pages:
        if page.total != len(entries):
            raise Malformed(f"it states {page.total:,} entries, and its pages hold {len(entries):,}")
    return list(entries.values())


def _document(body: bytes) -> Element:
    try:
        body.decode()
    except UnicodeDecodeError:
        raise Malformed("it is not UTF-8 text") from None
    if body.rfind(b"<dt") > body.rfind(b"</dl"):
        raise Malformed("it is cut short")
    root = etree.fromstring(
        without_controls(body) or b" ", etree.HTMLParser(encoding="utf-8", remove_comments=True)
    )
    if root is None:
        raise Malformed("it is blank")
    return root


def _sections(root: Element) -> list[_Section]:
    sections: list[_Section] = []
    for element in root.iter("h3", "dt"):
        if element.tag == "h3" and (heading := _SECTION.match(_line(element))):
            sections.append(_Section(_TYPES[heading[1]], int(heading[2]), []))
        elif element.tag == "dt" and sections:
            sections[-1].terms.append(element)
    for section in sections:
        if len(section.terms) != section.stated:
            raise Malformed(f"a section states {section.stated:,} entries and holds {len(section.terms):,}")
    return sections


def _entry(term: Element, day: date, entry_type: EntryType, subject_name: str) -> Entry:
    links = [link.get("href", "") for link in term.iter("a")]
    paper_id = next((link.partition("/abs/")[2] for link in links if "/abs/" in link), None)
    details = term.getnext()
    if not paper_id or details is None:
        raise Malformed("an entry has no id or no details")
    fields = {name: div for div in details.iter("div") for name in div.get("class", "").split()}
    abstract = details.find(".//p")
    if not {"list-title", "list-authors", "list-subjects"} <= fields.keys():
        raise Malformed(f"entry {paper_id[:40]} lacks its title, authors or subjects")
    if abstract is None:
        raise Malformed("it has no abstracts, which come with ?abs=True")
    authors = split_authors(_line(fields["list-authors"]))
    categories = _CATEGORY.findall(_source(fields["list-subjects"]))
    version = _VERSION.search(" ".join(links))
    here = [category for category in categories[1:] if SUBJECTS[subject_of(category)] == subject_name]
    return checked_entry(
        id=paper_id,
        announced=day,
        type=entry_type,
        title=_source(fields["list-title"]),
        abstract=_source(abstract),
        authors=authors,
        authors_cut=max(len(authors), len(fields["list-authors"].findall("a"))) >= AUTHORS_SHOWN,
        categories=categories,
        comments=_source(fields["list-comments"]) if "list-comments" in fields else None,
        version=int(version[1]) if version else 1 if entry_type == "new" else None,
        crossed_into=here if entry_type == "cross" else [],
        journal_ref=_source(fields["list-journal-ref"]) if "list-journal-ref" in fields else None,
        has_html=bool(version),
    )


def _line(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def _source(element: Element) -> str:
    """The text as its authors wrote it, as far as the page allows."""
    text = element.text or ""
    for child in element:
        if child.tag == "br":
            # An indented line starts a paragraph.
            text = text.rstrip() + "\n  "
        elif child.tag == "a":
            text += _link_source(child)
        elif "MathJax" in child.get("class", ""):
            raise Malformed("a browser has typeset its maths; save the page as HTML only")
        elif child.get("class") != "descriptor":
            text += _source(child)
        text += child.tail or ""
    return text


def _link_source(link: Element) -> str:
    shown, address = _line(link), link.get("href", "")
    if not _HIDDEN_ADDRESS.fullmatch(shown):
        return link.get("data-doi") or shown
    host = _BARE_HOST.fullmatch(address)
    return host[1] if host and not _LIKELY_HOST.fullmatch(host[1]) else address

"""Reads an answer of arXiv's API. It dates a paper's submission, and names no listing."""

from typing import cast

from lxml.etree import _Element as Element

from peer_revenue.arxiv.description import Metadata, Unreadable, checked_metadata
from peer_revenue.arxiv.documents import ATOM, Malformed
from peer_revenue.arxiv.taxonomy import canonical_category, is_known

_ARXIV = "{http://arxiv.org/schemas/atom}"


def is_api_answer(root: Element) -> bool:
    """The daily feeds come as Atom too, without these counts."""
    return root.tag == f"{ATOM}feed" and root.find("{*}totalResults") is not None


def read_api_answer(root: Element) -> list[Metadata | Unreadable]:
    if "/api/errors" in root.findtext(f"{ATOM}entry/{ATOM}id", ""):
        cause = root.findtext(f"{ATOM}entry/{ATOM}summary", "").strip()
        raise Malformed(f"it is an error from arXiv's API ({cause[:200]})")
    return [_record(entry) for entry in root.iterfind(f"{ATOM}entry")]


def _record(entry: Element) -> Metadata | Unreadable:
    terms = (one for tag in ("primary_category", "category") for one in entry.iterfind(f"{{*}}{tag}"))
    return api_metadata(
        cast(int, entry.sourceline),
        entry.findtext(f"{ATOM}id", "").strip(),
        entry.findtext(f"{ATOM}published", "").strip(),
        entry.findtext(f"{ATOM}updated", "").strip(),
        [one.get("term", "") for one in terms],
        title=entry.findtext(f"{ATOM}title", ""),
        abstract=entry.findtext(f"{ATOM}summary", ""),
        authors=[name.text or "" for name in entry.iterfind(f"{ATOM}author/{ATOM}name")],
        comments=entry.findtext(f"{_ARXIV}comment"),
        journal_ref=entry.findtext(f"{_ARXIV}journal_ref"),
        doi=entry.findtext(f"{_ARXIV}doi"),
    )


def api_metadata(
    line: int, address: str, published: str, updated: str, terms: list[str], **fields: object
) -> Metadata | Unreadable:
    """`published` is when the first version was submitted, and `updated` when the one at `address` was."""
    number, first, latest = address.rpartition("v")[2], published[:10], updated[:10]
    submitted = {1: first} | ({int(number): latest} if number.isdecimal() and len(number) < 5 else {})
    return checked_metadata(
        line,
        id=address,
        as_of=latest,
        # Until 2025 the API gave MSC and ACM classes as categories too.
        categories=[
            term for term in terms if "." in (name := canonical_category(term) or "") or is_known(name)
        ],
        versions=[{"number": number, "submitted": day} for number, day in submitted.items()],
        converted=True,
        **fields,
    )

"""Reads one OAI-PMH answer, to ListRecords or GetRecord, in `arXiv` or `arXivRaw` form."""

import re
from dataclasses import dataclass
from typing import Any, cast

from lxml.etree import _Element as Element

from peer_revenue.arxiv.authors import NameParts, split_authors
from peer_revenue.arxiv.description import Metadata, Unreadable, checked_metadata, dated_versions, named
from peer_revenue.arxiv.documents import Malformed, parse_xml

OAI = "{http://www.openarchives.org/OAI/2.0/}"
_NOTHING_FOUND = ("noRecordsMatch", "idDoesNotExist")
_RECORD = re.compile(rb"<record>(?:(?!<record>).)*?</record>", re.DOTALL)


class OaiError(Malformed):
    """arXiv refused the request. `code` is the protocol's, such as `badResumptionToken`."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(f"it is the OAI-PMH error {code[:40]} ({reason[:200]})")
        self.code = code


@dataclass(frozen=True)
class OaiPage:
    records: list[Metadata]
    skipped: list[Unreadable]
    # Asks for the next page. None on the last.
    token: str | None


def parse_oai(body: bytes) -> OaiPage:
    return read_oai(parse_records(body))


def parse_records(body: bytes) -> Element:
    """As `parse_xml`, except that a record which is not well formed costs only itself."""
    try:
        return parse_xml(body)
    except Malformed:
        return parse_xml(_RECORD.sub(_whole_or_emptied, body))


def _whole_or_emptied(record: re.Match[bytes]) -> bytes:
    try:
        # Within the one prefix that a page declares for its records.
        parse_xml(b'<page xmlns:xsi="xsi">%b</page>' % record[0])
    except Malformed:
        name = re.search(rb"<identifier>[\w.:/-]*</identifier>", record[0])
        lines = b"\n" * record[0].count(b"\n")
        return b"<record><header>%b</header>%b</record>" % (name[0] if name else b"", lines)
    return record[0]


def read_oai(root: Element) -> OaiPage:
    if root.tag != f"{OAI}OAI-PMH":
        raise Malformed("it is not an OAI-PMH answer")
    if (error := root.find(f"{OAI}error")) is not None:
        if error.get("code") in _NOTHING_FOUND:
            return OaiPage([], [], None)
        raise OaiError(error.get("code", ""), " ".join((error.text or "").split()))
    answer = next(root.iterchildren(f"{OAI}ListRecords", f"{OAI}GetRecord"), None)
    if answer is None:
        raise Malformed("it answers neither ListRecords nor GetRecord")
    read = [
        _record(record)
        for record in answer.iterfind(f"{OAI}record")
        if record.find(f"{OAI}header[@status='deleted']") is None
    ]
    return OaiPage(
        [one for one in read if isinstance(one, Metadata)],
        [one for one in read if isinstance(one, Unreadable)],
        answer.findtext(f"{OAI}resumptionToken", "").strip() or None,
    )


def _record(record: Element) -> Metadata | Unreadable:
    line, paper = cast(int, record.sourceline), record.find(f"{OAI}metadata/*")
    if paper is None:
        name = record.findtext(f"{OAI}header/{OAI}identifier") or "the record"
        return Unreadable(line, f"{name[:60]} has no metadata that can be read")
    if _name(paper) not in ("arXiv", "arXivRaw"):
        raise Malformed("its records are in another form; ask for metadataPrefix=arXivRaw or arXiv")
    fields = _texts(paper)
    # arXiv's server of 2025 fills this element with the MSC class, or with the word None.
    acm_class = fields.get("acm-class")
    return checked_metadata(
        line,
        id=fields.get("id", ""),
        as_of=record.findtext(f"{OAI}header/{OAI}datestamp", "").strip()[:10],
        title=fields.get("title", ""),
        abstract=fields.get("abstract", ""),
        categories=fields.get("categories", "").split(),
        comments=fields.get("comments"),
        journal_ref=fields.get("journal-ref"),
        doi=fields.get("doi"),
        msc_class=fields.get("msc-class"),
        acm_class=None if acm_class in ("None", fields.get("msc-class")) else acm_class,
        report_number=fields.get("report-no"),
        license=fields.get("license"),
        **(_raw_form(paper, fields) if _name(paper) == "arXivRaw" else _split_form(paper)),
    )


def _raw_form(paper: Element, fields: dict[str, str]) -> dict[str, Any]:
    versions = [(version.get("version", ""), _texts(version)) for version in paper.iterfind("{*}version")]
    return {
        "authors": split_authors(" ".join(fields.get("authors", "").split())),
        "versions": dated_versions((name, texts.get("date", "")) for name, texts in versions),
        "withdrawn": "I" in versions[-1][1].get("source_type", "") if versions else None,
    }


def _split_form(paper: Element) -> dict[str, Any]:
    parts = named(
        NameParts(*(" ".join(texts.get(part, "").split()) for part in ("keyname", "forenames", "suffix")))
        for texts in map(_texts, paper.iterfind("{*}authors/{*}author"))
    )
    return {"authors": list(map(str, parts)), "name_parts": parts, "converted": True}


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _texts(parent: Element) -> dict[str, str]:
    return {_name(child): child.text or "" for child in parent}

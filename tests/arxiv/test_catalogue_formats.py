"""OAI-PMH, the snapshot and the API, invented and as arXiv served them."""

import json
from datetime import date

import pytest

from peer_revenue.arxiv.api import is_api_answer, read_api_answer
from peer_revenue.arxiv.description import Metadata
from peer_revenue.arxiv.documents import Malformed, parse_xml
from peer_revenue.arxiv.oai import OaiError, parse_oai
from peer_revenue.arxiv.rss import parse_feed
from peer_revenue.arxiv.snapshot import read_snapshot_line
from peer_revenue.typeset import plain
from tests.support.catalogue import oai_answer, oai_record, snapshot_line


def raw(*source_types, more=""):
    versions = "".join(
        f'<version version="v{number}"><date>Mon, 0{number} Jan 2018 22:41:50 GMT</date>'
        f"<source_type>{kind}</source_type></version>"
        for number, kind in enumerate(source_types, 1)
    )
    return f"{versions}<authors>Ada Nemo and Bo Erratum</authors>{more}"


def page(*records):
    return parse_oai(oai_answer(f"<ListRecords>{''.join(records)}</ListRecords>"))


@pytest.mark.parametrize(("types", "withdrawn"), [("DD", False), ("DI", True), ("DID", False)])
def test_the_last_versions_source_type_tells_a_withdrawal(types, withdrawn):
    (one,) = page(oai_record("1801.00001", raw(*types))).records
    assert (one.withdrawn, one.version, one.versions[1].submitted) == (
        withdrawn,
        len(types),
        date(2018, 1, 2),
    )


@pytest.mark.parametrize(("served", "kept"), [("G.2.2", "G.2.2"), ("05C15", None), ("None", None)])
def test_an_acm_class_that_only_repeats_the_msc_class_is_dropped(served, kept):
    classes = f"<acm-class>{served}</acm-class><msc-class>05C15</msc-class>"
    (one,) = page(oai_record("1801.00001", raw("D", more=classes))).records
    assert (one.msc_class, one.acm_class) == ("05C15", kept)


def test_a_bad_or_deleted_record_costs_only_itself():
    deleted = '<record><header status="deleted"/></record>'
    token = "<resumptionToken> skip=2500 </resumptionToken>"
    found = page(oai_record("nonsense", raw("D")), deleted, oai_record("1801.00002", raw("D")), token)
    assert ([one.id for one in found.records], found.token) == (["1801.00002"], "skip=2500")
    assert [(line, "not an arXiv id" in cause) for line, cause in found.skipped] == [(1, True)]


def test_errors_and_other_forms_are_named():
    assert parse_oai(oai_answer("<error code='noRecordsMatch'/>")).records == []
    with pytest.raises(OaiError) as refusal:
        parse_oai(oai_answer("<error code='badResumptionToken'>Expired</error>"))
    assert refusal.value.code == "badResumptionToken"
    with pytest.raises(Malformed, match="metadataPrefix"):
        page(oai_record("1801.00001", "", form="dc"))


def test_a_snapshot_line_keeps_its_details_and_arxivs_split():
    one = read_snapshot_line(1, snapshot_line())
    assert one.authors == ["Ada Nemo", 'Kurt G\\"odel', "Tobin Quarrel Jr."]
    assert one.name_parts == [("Nemo", "Ada", ""), ("Gödel", "Kurt", ""), ("Quarrel", "Tobin", "Jr")]
    assert (one.categories, one.version, one.report_number) == (["cs.DC", "cs.IT"], 2, "X-17")


@pytest.mark.parametrize(
    "spoilt",
    [
        [],
        {"id": "1713.00001"},
        {"title": None},
        {"versions": [{"version": "v1", "created": "soon"}]},
        {"authors": 3},
    ],
)
def test_a_spoilt_snapshot_line_is_unreadable_and_no_crash(spoilt):
    assert read_snapshot_line(7, snapshot_line() | spoilt if spoilt else spoilt).line == 7


def test_real_oai_answers(shared_data):
    pages = {path.stem: parse_oai(path.read_bytes()) for path in (shared_data / "wire/oai").iterdir()}
    assert all(one.records and not one.skipped for one in pages.values())
    (paper,) = pages["arxivraw_1810.09584"].records
    assert (paper.doi, paper.journal_ref) == ("10.1209/0295-5075/124/60006", "EPL 124,60006 (2018)")
    assert [str(version.submitted) for version in paper.versions] == ["2018-10-22", "2019-01-13"]
    assert pages["arxiv-physics-hep-th"].records[0].name_parts == [("Hoehn", "Philipp A", "")]


def test_the_real_snapshot(shared_data):
    lines = (shared_data / "wire/snapshot/arxiv-metadata-oai-snapshot.json").read_bytes().splitlines()
    records = [read_snapshot_line(1, json.loads(line)) for line in lines]
    assert all(isinstance(one, Metadata) and one.name_parts for one in records)


def test_real_atom_from_the_api_and_the_feeds(shared_data):
    answer = read_api_answer(parse_xml((shared_data / "wire/api/search-100.xml").read_bytes()))
    assert [type(one) for one in answer] == [Metadata] * 100
    assert (answer[0].id, answer[0].doi) == ("2202.12139", "10.1109/ICSTW55395.2022.00035")
    with pytest.raises(Malformed, match="incorrect id format"):
        read_api_answer(parse_xml((shared_data / "wire/api/error-400-bad-id.xml").read_bytes()))
    body = (shared_data / "wire/atom/cs.AI-2025-08-20.xml").read_bytes()
    first = parse_feed(body).entries[0]
    assert (is_api_answer(parse_xml(body)), first.announced, first.type) == (
        False,
        date(2025, 8, 20),
        "cross",
    )
    assert first.license == "http://creativecommons.org/licenses/by-nc-sa/4.0/"


def test_what_xml_cannot_hold_is_read_as_the_typesetter_would():
    for code in (*range(32), 0xFFFE, 0xFFFF):
        for written in (chr(code), f"&#{code};", f"&#x{code:04X};"):
            text = parse_xml(f"<a>x{written}y</a>".encode()).text
            assert text.split() == plain(f"x{chr(code)}y").split(), code
    assert read_snapshot_line(1, snapshot_line(title="Form\x0cfeed\x00")).id == "1706.00001"


def test_an_id_that_cannot_exist_is_named():
    assert "1501.0002 cannot exist" in read_snapshot_line(1, snapshot_line("1501.0002")).cause

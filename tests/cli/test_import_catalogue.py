import gzip
import json
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from peer_revenue.cli.stores import open_folder
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.holdings import catalogue_ids, whole_months
from peer_revenue.papers.lists import find_paper
from tests.support.catalogue import oai_answer, snapshot_line
from tests.support.server import call

IDS = ["1612.00001", "1612.00002", "1701.00001", "1702.00001"]
LINES = [json.dumps(snapshot_line(one)).encode() + b"\n" for one in IDS]


def imported(tmp_path, *arguments):
    result = call("import", *arguments, "--data", tmp_path / "data")
    store = open_folder(tmp_path / "data")
    return result, store, sorted(one for _, block in catalogue_ids(store) for one in block)


@pytest.mark.parametrize("name", ["snapshot.json", "snapshot.json.gz", "archive.zip"])
def test_the_snapshot_is_read_as_it_is_downloaded(tmp_path, name):
    (folder := tmp_path / "downloads").mkdir()
    if name.endswith(".zip"):
        with ZipFile(folder / name, "w", ZIP_DEFLATED) as archive:
            archive.writestr("arxiv-metadata-oai-snapshot.json", b"".join(LINES))
    else:
        (folder / name).write_bytes(
            gzip.compress(b"".join(LINES)) if name.endswith(".gz") else b"".join(LINES)
        )
    result, store, ids = imported(tmp_path, folder)
    assert (result.exit_code, ids, read_calendar(store).population) == (0, IDS, None)
    assert find_paper(store, IDS[0]).journal_plain == "J. Rumours 3 (2018) 1–9"
    assert "0 papers added and 0 updated" in imported(tmp_path, folder / name)[0].stdout


def test_since_takes_a_part_and_only_its_months_are_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("peer_revenue.papers.holdings.FEWEST_IN_A_MODERN_MONTH", 1)
    (file := tmp_path / "snapshot.json").write_bytes(b"".join(LINES))
    _, store, ids = imported(tmp_path, file, "--since", 2017)
    assert (ids, whole_months(store)) == (IDS[2:], {date(2017, 1, 1)})


@pytest.mark.parametrize(
    "bad", [b'{"id": "17', b"\xff\xfe", b"null", b'{"id": "x"}', LINES[0][:-2] * 5000], ids=len
)
@pytest.mark.parametrize("position", [0, 2])
def test_one_bad_line_is_reported_and_skipped(tmp_path, bad, position):
    (file := tmp_path / "snapshot.json").write_bytes(
        b"".join([*LINES[:position], bad + b"\n", *LINES[position:]])
    )
    result, _, ids = imported(tmp_path, file)
    assert (result.exit_code, ids) == (0, IDS)
    assert f"{file}:{position + 1}: skipped" in result.stderr


def test_a_file_that_cannot_be_read_fails_the_command_and_costs_no_other(tmp_path):
    (tmp_path / "a.xml").write_bytes(oai_answer("<error code='badResumptionToken'/>"))
    (tmp_path / "b.json").write_bytes(b"".join(LINES))
    result, _, ids = imported(tmp_path, tmp_path / "a.xml", tmp_path / "b.json")
    assert (result.exit_code, ids, "badResumptionToken" in result.stderr) == (1, IDS, True)


def test_half_a_download_is_named_as_that(tmp_path):
    (file := tmp_path / "archive.zip").write_bytes(b"PK\x03\x04 and no more")
    assert "not a whole zip file" in imported(tmp_path, file)[0].stderr

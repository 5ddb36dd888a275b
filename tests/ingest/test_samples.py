"""Against pages that arXiv's own application rendered, and feeds and API answers that it served."""

import gzip
import json
from collections import Counter
from datetime import date

import pytest

from peer_revenue.arxiv.catchup import join_pages, parse_page
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.documents import Malformed
from peer_revenue.arxiv.rss import parse_feed
from peer_revenue.arxiv.schedule import newest_due, previous_listing_day
from peer_revenue.arxiv.withdrawal import is_withdrawn
from peer_revenue.clock import system_clock
from peer_revenue.papers.intake import read_manifest
from peer_revenue.papers.paper import read_papers
from tests.support.fake_arxiv import Answer, Paper, paper
from tests.support.server import call
from tests.support.world import World

# Cross-lists within one subject, which no page shows.
ONLY_IN_RSS = {"2507.05116", "2507.05972"}


def read(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_ingest_brings_in_the_sample_day_as_it_was_loaded(wire, arxiv, store, tmp_path):
    rows = [json.loads(line) for line in read(wire / "catchup/expected.jsonl.gz").splitlines()]
    day = previous_listing_day(newest_due(system_clock()))
    arxiv.serve_saved(wire / "catchup/2025-07-10", day)
    # The API knows the papers, and the feeds are down.
    known = [Paper(row["id"], authors=row["authors"], version=1 + (row["type"] == "replace")) for row in rows]
    arxiv.announce(date(2025, 7, 10), known)
    arxiv.fail("/rss", 404)

    done = call("ingest", "--data", tmp_path, "--arxiv-url", arxiv.url, "--arxiv-delay", 0, "--history", 2)

    assert done.exit_code == 0, done.output
    expected = [Entry(**row) for row in rows if row["id"] not in ONLY_IN_RSS]
    papers = read_papers(store, read_manifest(store, day).ids)
    assert {id_: stored.announced_as for id_, stored in papers.items()} == {e.id: e.type for e in expected}
    assert [point["total"] for point in World(store).get("/words/RSNG/history")["history"]] == [528]
    for wanted in expected:
        stored = papers[wanted.id]
        assert (stored.announced, stored.authors) == (day, wanted.authors)
        assert (stored.categories[0], set(stored.categories)) == (
            wanted.categories[0],
            set(wanted.categories),
        )
        for field in ("title", "abstract", "comments"):
            words = zip(*((getattr(each, field) or "").split() for each in (wanted, stored)), strict=True)
            # The page has turned TeX's accents into Unicode.
            assert not [(old, new) for old, new in words if old != new and ("\\" not in old or new.isascii())]


def test_two_pages_hold_what_one_does_and_either_alone_is_refused(wire):
    pages = [parse_page(read(path)) for path in sorted((wire / "catchup/2025-07-10-paged").iterdir())]
    assert join_pages(pages) == parse_page(read(wire / "catchup/2025-07-10/cs.html.gz")).entries
    with pytest.raises(Malformed, match="states 442 entries, and its pages hold 250"):
        join_pages(pages[:1])


def test_only_a_day_without_an_announcement_reads_as_empty(wire):
    folder = wire / "catchup/testdb"
    assert join_pages([parse_page(read(folder / "math-2011-01-29-no-announcement.html"))]) == []
    for name in ("math-2011-02-03-past-last-page.html", "400-future.html", "400-too-old.html"):
        with pytest.raises(Malformed):
            join_pages([parse_page(read(folder / name))])


def test_an_old_mailing_has_its_sections_old_ids_affiliations_and_withdrawals(wire):
    entries = parse_page(read(wire / "catchup/testdb-filled/grp_physics-2011-02-03.html.gz")).entries
    assert Counter(entry.type for entry in entries) == {"new": 193, "cross": 8, "replace": 98}
    assert not [name for entry in entries for name in entry.authors if set(name) & set("():")]
    withdrawn = {entry.id for entry in entries if is_withdrawn(entry.comments, entry.abstract, replaced=True)}
    assert withdrawn == {"0903.0442", "1101.6031", "cond-mat/0703772"}


def test_no_real_paper_that_merely_uses_the_word_is_withdrawn(shared_data):
    lines = (line for path in shared_data.glob("*/2*.jsonl.gz") for line in read(path).splitlines())
    rows = [json.loads(line) for line in lines if b"ithdr" in line or b"etract" in line]
    assert len(rows) > 20
    assert not [row for row in rows if is_withdrawn(row.get("comments"), row["abstract"], replaced=True)]


def test_a_feed_is_dated_by_new_york_not_by_when_it_was_built(wire):
    feed = parse_feed(read(wire / "rss/math.KT-2026-08-13.xml"))
    assert feed.day == date(2026, 8, 13)
    assert [(entry.id, entry.type, entry.version) for entry in feed.entries[:3]] == [
        ("2608.11214", "cross", 1),
        ("2608.11376", "cross", 1),
        ("2607.01028", "replace", 2),
    ]
    assert feed.entries[0].crossed_into == ["math.KT"]
    assert parse_feed(read(wire / "rss/empty-weekend-math.QA-2024-06-09.xml")).entries == []


def test_a_recorded_api_answer_fills_in_comments(wire, system, arxiv):
    arxiv.fail("/oai", 503)
    arxiv.fail("/catchup", 503)
    arxiv.fail("/api/query", Answer(body=read(wire / "api/one-paper.xml")))
    (listed,) = system.start(paper(id="1707.08567"))
    assert system.stored(listed).comments.startswith("44 pages")

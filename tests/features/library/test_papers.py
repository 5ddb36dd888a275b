"""Saved papers as rows, search results and files."""

import csv
import io

import pytest
from lxml import html
from markdown_it import MarkdownIt

from tests.support.latex import HAS_TEX, NO_TEX, compile_bibtex
from tests.support.world import entry, few_words

PLAIN, REPLACED, WITHDRAWN, UNSAVED, ABSENT = (f"2508.000{n}0" for n in range(1, 6))
TITLE = "=SUM(A1) *bold* [link](x) <i>fine-tuning</i>"
NOTE = '@cmd "quoted", é\n\n# not a heading\n1. not a list\n<script>\n---'
SAVED = [
    {"id": PLAIN, "tags": ["50% {off", "to_read"], "note": NOTE, "read": True, "saved": "2025-09-02"},
    *({"id": one} for one in (REPLACED, WITHDRAWN, ABSENT, "@misc{<b>")),
]


@pytest.fixture
def site(world, monkeypatch):
    few_words(monkeypatch)
    first = [entry(id=one, title=TITLE, authors=['Kurt G\\"odel']) for one in (PLAIN, UNSAVED)]
    world.settle([*first, entry(id=REPLACED), entry(id=WITHDRAWN)])
    again = {"day": world.next_day, "type": "replace", "version": 2}
    replaced = entry(id=REPLACED, abstract="Nothing to see, but now with proofs.", **again)
    world.settle(
        [
            entry(world.next_day),
            replaced,
            entry(id=WITHDRAWN, comments="This paper has been withdrawn", **again),
        ]
    )
    return world


def export(site, kind, **more):
    return site.api("POST", "/library/exports", {"format": kind, "papers": SAVED, **more}).json["text"]


def test_rows_and_filters_say_what_was_replaced_or_withdrawn(site):
    ids = [one["id"] for one in SAVED]
    rows = html.fragments_fromstring(site.api("POST", "/library/rows", {"ids": ids}).json["html"])
    assert [row.get("data-id") for row in rows] == ids
    said = ("Replaced by version 2", "Withdrawn", "Not held here")
    assert [[words for words in said if words in row.text_content()] for row in rows] == [
        [],
        *([words] for words in said),
        [said[2]],
    ]
    assert "with proofs" in rows[1].findtext(".//ins")
    site.index()
    searches = [
        {"only": "replaced"},
        {"only": "withdrawn"},
        {"q": "finetuning godel"},
        {"q": "proof", "only": "withdrawn"},
    ]
    found = [site.api("POST", "/library/matches", {"ids": ids, **terms}).json["ids"] for terms in searches]
    assert found == [[REPLACED], [WITHDRAWN], [PLAIN], []]


def test_csv_and_markdown_keep_text_as_text(site):
    text = export(site, "csv") + export(site, "csv", continued=True)
    rows = list(csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig"), newline="")))
    assert [row["status"] for row in rows] == ["", "replaced", "withdrawn", "not held", "not held"] * 2
    assert {name: rows[0][name] for name in ("id", "authors", "saved", "read", "tags", "note")} == {
        "id": f"arXiv:{PLAIN}",
        "authors": "Kurt Gödel",
        "saved": "2025-09-02",
        "read": "yes",
        "tags": "50% {off, to_read",
        "note": f"'{NOTE}",
    }
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]

    page = html.fromstring(MarkdownIt().render(export(site, "markdown")))
    assert {element.tag for element in page.iter()} <= {"ul", "li", "p", "a", "br", "blockquote"}
    assert len(page) == len(SAVED)
    assert page.findtext(".//a") == rows[0]["title"][1:]
    assert page.find(".//blockquote").text_content().split() == NOTE.split()


@pytest.mark.skipif(not HAS_TEX, reason=NO_TEX)
def test_bibtex_compiles_has_no_note_and_names_what_is_missing(site, tmp_path):
    text = export(site, "bibtex")
    compiled = compile_bibtex(text, tmp_path)
    assert (len(compiled.printed), compiled.errors) == (3, [])
    assert "quoted" not in text and "keywords = {50" in text
    assert f"not held here: {ABSENT}" in text and f"{WITHDRAWN} has been withdrawn" in text

"""Reads references out of BibTeX, RIS, CSV, Markdown and plain lists, in any mixture. It looks nothing up."""

import csv
import re
from collections.abc import Iterator

import rispy

from peer_revenue.errors import Invalid
from peer_revenue.features.library.reference_bibtex import bibtex_at, read_bibtex
from peer_revenue.features.library.reference_fields import (
    Parsed,
    Reference,
    first_id,
    reference_of,
    short_name,
)
from peer_revenue.features.library.reference_prose import LIST_MARKER, own_markdown, read_prose

LARGEST_FILE = 10_000_000
csv.field_size_limit(LARGEST_FILE)


def read_references(text: str) -> Parsed:
    if "\0" in text:
        raise not_utf8()
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", "").replace("\xa0", " ")) + "\n"
    strings: dict[str, str] = {}
    done = place = 0
    while start := _START.search(text, place):
        place = start.end()
        if start["header"] and not _is_header(start[0]):
            continue
        yield from read_prose(text[done : start.start()])
        if start["bibtex"]:
            entry, place = bibtex_at(text, start)
            before = text[max(done, text.rfind("\n", done, start.start())) : start.start("bibtex")]
            is_live = before.endswith("@") and not (
                start["comment"] or re.match(r"[^%]*%|\s*(?:#|//)", before)
            )
            yield from read_bibtex(entry, strings) if is_live else [short_name(entry.partition("\n")[0])]
        elif start["header"]:
            rows, place = _table(text, start)
            yield from rows
        elif start["ris"]:
            yield _ris(start[0])
        elif start["left_out"]:
            yield Reference(name=start["left_out"], id=first_id([start["left_out"]]), keep=True)
        else:
            yield own_markdown(start) if start["item"] else short_name(start[0])
        done = place
    yield from read_prose(text[done:])


def not_utf8() -> Invalid:
    sentence = (
        "This is not UTF-8 text. Save or export it again with the encoding UTF-8 (in Excel, “CSV UTF-8”)."
    )
    return Invalid("not_utf8", sentence, field="text")


# Where something other than running text begins. `item` and `left_out` are as `export` writes them.
_START = re.compile(
    r"""^(?P<item>-\ .*)\n\ +(?P<facts>Not\ held\ here.*|.*\ ·\ arXiv:.*)\n(?P<note>(?:\ +>.*\n)*)
    |^%\ Left\ out,\ as\ it\ is\ not\ held\ here:\ (?P<left_out>\S{1,80})
    |^(?P<ris>[ \t]*TY\ +[-–].*\n(?:(?![ \t]*(?:TY|ER)\ +[-–]).*\n)*(?:[ \t]*ER\ .*)?)
    |(?P<at>^[ \t>`%#/]{0,40}(?:@|(?=\w+\{[^\s,]+,\s*\w+\s*=))|@(?=\w+\{[^\s,@]+,\s*\w+\s*=))
        (?P<bibtex>[ \t]*(?:(?P<comment>(?i:comment))|\w+)[ \t]*[{(])
    |<!--(?s:.*?)(?:-->|\Z)
    |^(?=.*[,;\t])(?P<header>(?:.{0,2000}[,;\t])?[ "]{0,9}(?i:(?:paper\ |article\ |arxiv[ _])?(?:title|id|url|link|doi))
        [ "]*(?:[,;\t].*)?\n)""",
    re.MULTILINE | re.VERBOSE,
)


def _ris(record: str) -> Reference:
    lines = [re.sub(r"^([A-Z][A-Z\d]) +[-–](?: |$)", r"\1  - ", line.strip()) for line in record.splitlines()]
    # rispy does not know the tag for an editor.
    lines = [re.sub("^ED  -", "A2  -", line) for line in lines]
    (fields,) = rispy.loads("\n".join([*filter(None, lines), "ER  - "]), skip_unknown_tags=True)
    pairs = [
        (name, one) for name, value in fields.items() for one in ([value] if type(value) is str else value)
    ]
    return reference_of(pairs, " ".join(lines))


def _delimiter(header: str) -> str:
    return max(",;\t", key=header.count)


def _is_header(line: str) -> bool:
    return all(len(cell) <= 40 for cell in line.split(_delimiter(line))) and not re.search(r"\d{4}|://", line)


def _table(text: str, header: re.Match[str]) -> tuple[list[Reference | str], int]:
    """A CSV's rows, and where they end: at what is plainly of another kind."""
    place = header.start()

    def lines() -> Iterator[str]:
        nonlocal place
        while place < len(text):
            begin, place = place, text.index("\n", place) + 1
            yield text[begin:place]

    rows = csv.reader(lines(), delimiter=_delimiter(header[0]), skipinitialspace=True)
    names, found, is_after_gap = next(rows), list[Reference | str](), False
    is_own, end = {"appeared", "status"} <= {name.strip().lower() for name in names}, place
    for row in rows:
        line, is_blank = text[end:place], not "".join(row).strip()
        if (other := _START.match(text, end)) and (not other["header"] or _is_header(line)):
            break
        # A citation has commas too, but with a space after each.
        is_prose = (
            ", " in line and not re.search('^"|,"', line) and (header[0][0] == '"' or len(row) != len(names))
        )
        is_odd = (
            is_after_gap or len(row) == 1 or LIST_MARKER.match(line) or "".join(row[len(names) :]).strip()
        )
        if is_blank:
            pass
        elif not (is_prose and rows.dialect.delimiter == ",") and (len(row) == len(names) or not is_odd):
            # The export puts a mark before what a spreadsheet would run.
            cells = (re.sub(r"^'(?=\s*[=+\-@])", "", cell) for cell in row)
            found.append(reference_of(zip(names, cells, strict=False), line, is_own=is_own))
        elif is_after_gap:
            break
        else:
            found += read_prose(line)
        end, is_after_gap = place, is_blank
    return found, end

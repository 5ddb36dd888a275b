"""Reads references out of BibTeX, RIS, CSV, Markdown and plain lists, in any mixture. It looks nothing up."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from html import unescape
from typing import Annotated
from urllib.parse import unquote

import rispy
from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock, String
from markdown_it import MarkdownIt
from pydantic import Field

from peer_revenue import typeset
from peer_revenue.arxiv.ids import ids_in
from peer_revenue.errors import Invalid
from peer_revenue.features.library.saved import LONGEST_JOINED_NOTE, LONGEST_TAG, MOST_TAGS, tidy_tag
from peer_revenue.model import Model
from peer_revenue.search.grammar import LONGEST_CITATION
from peer_revenue.search.habits import dois_in
from peer_revenue.web.api import PaperId
from peer_revenue.web.tex.text import SYMBOLS, text_as_tex

# Their warnings quote the file, and what a reader has read must reach no log.
for _library in ("bibtexparser", "markdown_it"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

LARGEST_FILE, LONGEST_NAME = 10_000_000, 200
YEAR = re.compile(r"\b((?:19|20)\d\d)[a-z]?\b")
csv.field_size_limit(LARGEST_FILE)
Words = Annotated[str, Field(max_length=LONGEST_CITATION)]


class Own(Model):
    """What a file says of a paper that is its reader's own."""

    tags: list[str] = []
    note: str = ""
    read: bool = False
    saved: date | None = None
    trimmed: bool = Field(False, description="A tag or the note was too long, or the day was unclear.")

    def joined(self, other: "Own") -> "Own":
        """For a paper that a file has twice."""
        note = "\n\n".join(filter(None, dict.fromkeys([self.note, other.note])))
        own = _own(
            self.tags + other.tags, note, self.read or other.read, str(self.saved or other.saved or "")
        )
        return own.model_copy(update={"trimmed": own.trimmed or self.trimmed or other.trimmed})


class Reference(Own):
    name: Words = Field(description="What the reader would know it by.")
    id: PaperId | None = None
    doi: Words = ""
    title: Words = ""
    first_author: Words = ""
    year: int | None = None
    citation: Words = Field("", description="Running text, with a title somewhere in it.")
    keep: bool = Field(False, description="It is from a library here, which had it though it was not held.")


# A line that is no reference, such as a comment, is given as it is.
Found = Iterator[Reference | str]


def read_references(text: str) -> Found:
    if "\0" in text:
        raise not_utf8()
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", "").replace("\xa0", " ")) + "\n"
    strings: dict[str, str] = {}
    done = place = 0
    while start := _START.search(text, place):
        place = start.end()
        if start["header"] and not _is_header(start[0]):
            continue
        yield from _running_text(text[done : start.start()])
        if start["bibtex"]:
            entry, place = _bibtex_entry(text, start)
            before = text[max(done, text.rfind("\n", done, start.start())) : start.start("bibtex")]
            is_live = before.endswith("@") and not (
                start["comment"] or re.match(r"[^%]*%|\s*(?:#|//)", before)
            )
            yield from _bibtex(entry, strings) if is_live else [_short(entry.partition("\n")[0])]
        elif start["header"]:
            rows, place = _table(text, start)
            yield from rows
        elif start["ris"]:
            yield _ris(start[0])
        elif start["left_out"]:
            yield Reference(name=start["left_out"], id=_first_id([start["left_out"]]), keep=True)
        else:
            yield _own_markdown(start) if start["item"] else _short(start[0])
        done = place
    yield from _running_text(text[done:])


def not_utf8() -> Invalid:
    sentence = (
        "This is not UTF-8 text. Save or export it again with the encoding UTF-8 (in Excel, “CSV UTF-8”)."
    )
    return Invalid("not_utf8", sentence, field="text")


_BIBTEX_START = r"[ \t]*@[ \t]*\w+[ \t]*[{(]"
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


def _short(text: str) -> str:
    return " ".join(text[: 10 * LONGEST_NAME].split())[:LONGEST_NAME]


# Entries with named fields

# Where arXiv, Google Scholar, DBLP, ADS, Zotero and spreadsheets put the id, the surest first.
_ID_FIELDS = """eprint arxivid arxiv id paperid doi url urls link journal journalname secondarytitle publicationtitle
volume number howpublished adsurl biburl ee pdf fileattachments linkattachments extra accessionnumber"""
_HTML = re.compile(r"</?(?:p|div|span|br|h\d|[ou]l|li|a|[biu]|em|strong|su[bp]|blockquote|code|pre)\b[^<>]*>")
# Zotero keeps these among the notes.
_IDENTIFIER = re.compile(r"(?:arxiv(?: preprint arxiv)?|doi|_eprint):\s*\S+(?: \[\S+\])?", re.IGNORECASE)


def _first_id(texts: Iterable[str]) -> str | None:
    return next((one for text in texts for one in ids_in(text[:LONGEST_CITATION])), None)


def _doi_in(text: str) -> str:
    found = dois_in(text[:LONGEST_CITATION].replace("\\", ""))
    return found[0].rstrip(".,;)]>") if found else ""


def _entry(pairs: Iterable[tuple[str, str]], label: str, *, is_own: bool = False) -> Reference:
    """Fields go by their names in any of the formats. In the library's own exports, only commas part tags."""
    fields: dict[str, list[str]] = {}
    for name, value in pairs:
        if value.strip():
            fields.setdefault(re.sub(r"[^a-z]", "", name.lower()), []).append(value.strip())

    def every(*names: str) -> list[str]:
        return [value for name in names for value in fields.get(name, ())]

    def first(*names: str) -> str:
        return " ".join("".join(every(*names)[:1])[:LONGEST_CITATION].split())

    notes = every("note", "notes", "annote", "annotation", "comment", "review", "researchnotes")
    identifiers = [*every(*_ID_FIELDS.split()), *(one for one in notes if _IDENTIFIER.match(one))]
    title = _HTML.sub("", unescape(first("title", "primarytitle", "papertitle", "articletitle")))
    names = first("author", "authors", "firstauthors", "editor", "secondaryauthors", "tertiaryauthors")
    year = YEAR.search(first("year", "publicationyear", "date"))
    tags = ",".join(every("tags", "manualtags", "keywords", "keyword", "groups", "mendeleytags"))
    if not is_own:
        notes = [_from_html(one) for one in notes if not _IDENTIFIER.fullmatch(one)]
    return Reference(
        name=_short(re.sub(r"[{}]", "", title) or label),
        id=_first_id([*identifiers, *([] if title and names else notes)]),
        doi=_doi_in(" ".join(every("doi", "url", "urls"))),
        title=title,
        citation=""
        if title
        else _short(", ".join([names[:40], *every("journal", "volume", "pages", "year")])).strip(", "),
        first_author=re.split(r"(?i);| and | et\.? al\b", names)[0],
        year=year and int(year[1]),
        keep=is_own,
        **_own(
            re.split("," if is_own else "[,;\n]", tags),
            "\n\n".join(dict.fromkeys(notes)),
            first("read", "readstatus").lower() in ("yes", "y", "true", "1", "x", "read"),
            first("saved", "dateadded", "creationdate"),
        ).model_dump(),
    )


def _from_html(note: str) -> str:
    """Zotero writes notes as HTML."""
    if not _HTML.match(note):
        return note
    return unescape(_HTML.sub("", re.sub(r"</(?:p|h\d|li)>\s*|<br ?/?>", "\n", note))).strip()


def _own(tags: Iterable[str], note: str, read: bool, day: str = "") -> Own:
    """Within the library's limits."""
    whole = list(filter(None, dict.fromkeys(map(tidy_tag, tags))))
    kept = list(dict.fromkeys(tag[:LONGEST_TAG].rstrip() for tag in whole[:MOST_TAGS]))
    saved = _day(day) if day else None
    trimmed = kept != whole or len(note) > LONGEST_JOINED_NOTE or bool(day and not saved)
    return Own(tags=kept, note=note[:LONGEST_JOINED_NOTE], read=read, saved=saved, trimmed=trimmed)


def _day(text: str) -> date | None:
    """None if it could be either of two, as 2/9/2025 could."""
    written, days = re.sub(r"[-/., ]+", " ", re.sub(r"[ T]\d+:.*", "", text)), set()
    for form in (
        "%Y %m %d",
        "%d %m %Y",
        "%m %d %Y",
        "%d %m %y",
        "%m %d %y",
        "%d %b %Y",
        "%d %b %y",
        "%b %d %Y",
    ):
        with suppress(ValueError):
            days.add(datetime.strptime(written, form).replace(tzinfo=UTC).date())
    return days.pop() if len(days) == 1 else None


def _ris(record: str) -> Reference:
    lines = [re.sub(r"^([A-Z][A-Z\d]) +[-–](?: |$)", r"\1  - ", line.strip()) for line in record.splitlines()]
    # rispy does not know the tag for an editor.
    lines = [re.sub("^ED  -", "A2  -", line) for line in lines]
    (fields,) = rispy.loads("\n".join([*filter(None, lines), "ER  - "]), skip_unknown_tags=True)
    pairs = [
        (name, one) for name, value in fields.items() for one in ([value] if type(value) is str else value)
    ]
    return _entry(pairs, " ".join(lines))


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
        is_odd = is_after_gap or len(row) == 1 or _MARKER.match(line) or "".join(row[len(names) :]).strip()
        if is_blank:
            pass
        elif not (is_prose and rows.dialect.delimiter == ",") and (len(row) == len(names) or not is_odd):
            # The export puts a mark before what a spreadsheet would run.
            cells = (re.sub(r"^'(?=\s*[=+\-@])", "", cell) for cell in row)
            found.append(_entry(zip(names, cells, strict=False), line, is_own=is_own))
        elif is_after_gap:
            break
        else:
            found += _running_text(line)
        end, is_after_gap = place, is_blank
    return found, end


_BIBTEX_MARK = re.compile(rf'\\.|[{{}}")%]|\n(?={_BIBTEX_START})')
_FIELD_LINES = re.compile(r".*(?:\n[ \t]*(?:[\w-]+[ \t]*=|%).*)*")
_VALUE_MARK = re.compile(r'\\.|[{}"#]')


def _bibtex_entry(text: str, start: re.Match[str]) -> tuple[str, int]:
    """The entry without its remarks, which BibTeX has no syntax for but people write, and where it ends."""
    pieces, kept, place, depth, is_quoted = ["@"], start.start("bibtex"), start.end(), 1, False
    closer = ")" if start[0].endswith("(") else "}"
    while (mark := _BIBTEX_MARK.search(text, place)) and (mark[0] != "\n" or start["comment"]):
        place, is_outside = mark.end(), depth == 1 and not is_quoted
        if is_outside and mark[0] == closer:
            return "".join([*pieces, text[kept:place]]), place
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 1 and not start["comment"]:
            is_quoted ^= mark[0] == '"'
            if mark[0] == "%" and not is_quoted:
                pieces.append(text[kept : mark.start()])
                kept = place = text.index("\n", place)
    # It is never closed, so it is taken to end with its last field.
    fields = _FIELD_LINES.match(text, start.start("bibtex"))
    assert fields
    return f"@{fields[0]}\n{closer}", fields.end()


def _bibtex(entry: str, strings: dict[str, str]) -> Found:
    # A comma is often forgotten at a line's end.
    mended = re.sub(r'(?<=[}"])(?=[ \t]*\n[ \t]*\w+[ \t]*=[ \t]*[{"\d])', ",", entry)
    for block in parse_string(mended, parse_stack=[]).blocks[:1]:
        # An entry whose field is repeated is still an entry.
        read = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(read, String):
            strings[read.key.lower()] = _value(read.value, strings)
        elif isinstance(read, Entry):
            fields = [(one.key.lower(), _value(one.value, strings)) for one in read.fields]
            # In the site's own entries, `note` is the journal.
            is_own = (
                read.key.endswith(dict(fields).get("eprint", " ").replace("/", "")) and read.key.islower()
            )
            pairs = [(name, _from_tex(name, value)) for name, value in fields if not is_own or name != "note"]
            yield _entry(pairs, read.key, is_own=is_own)
        elif read is None:
            yield Reference(name=_short(entry.partition("\n")[0].strip(" ,")), id=_first_id([entry]))


def _value(written: str, strings: dict[str, str]) -> str:
    """Joins the parts of `name # "text"`, which bibtexparser leaves as written."""
    cuts, depth, is_quoted = [-1], 0, False
    for mark in _VALUE_MARK.finditer(written) if "#" in written else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        is_quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not (depth or is_quoted):
            cuts.append(mark.start())
    parts = [written[left + 1 : right].strip() for left, right in zip(cuts, [*cuts[1:], None], strict=True)]
    texts = (part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part) for part in parts[:20])
    # Strings can be defined by one another, and double at each step.
    return "".join(texts)[: 2 * LONGEST_JOINED_NOTE]


_NOTE_FIELDS = ("keywords", "note", "annote", "annotation", "comment")
# A formula, which stays as it is, or a sign, an accent, a command or a brace.
_TEX = re.compile(
    r"\{\$\\\w+\$\}|\$[^$]{1,200}\$|\{\\[a-z]+(?: \w)?\}"
    r"""|\\(?:[`'^"~=.](?:\{\\?\w\}|\\?\w)|[a-zA-Z]+\{[^{}]{0,200}\}|[#$%&_{}])|[{}]"""
)
# What the export writes for a sign.
_SIGNS = {text_as_tex(sign): sign for sign in reversed([*SYMBOLS, '"']) if sign != "µ"}


@lru_cache(maxsize=1024)
def _sign(tex: str) -> str:
    return "" if tex in "{}" else _SIGNS.get(tex) or typeset.plain(tex)


def _from_tex(name: str, value: str) -> str:
    return (
        _TEX.sub(lambda tex: tex[0] if tex[0][0] == "$" else _sign(tex[0]), value)
        if name in _NOTE_FIELDS
        else value
    )


# Running text

_MARKDOWN = MarkdownIt("commonmark")
_MARKER = re.compile(
    r"\s*(?:(?:[-*+•–·](?: \[[ xX]\])?|\d{1,4}[.)]|\(\d{1,4}\))\s+|\d{1,4}(?:\t|[.)](?=[A-Z][a-z]))"
    r"|\[(?:\d{1,4}|[A-Za-z+]+\d\d[a-z]?)\](?![(:])"
    r"|\\bibitem(?:\[[^\]]*\])?\{[^}]*\})"
)
_LINK = re.compile(r"(?:https?://|www\.)[^\s<>\"]+")
# Semantic Scholar, ResearchGate, Papers with Code and others spell a title out in its address.
_SLUG = re.compile(r"(?<![^\W_])[^\W_]++(?:[-_+:,.'() ]+[^\W_]+){2,}")
# A full stop that ends neither an initial nor the year that comes before a title.
_ENDS = re.compile(r"(?:(?<!\b[A-Z])(?<!\. \d{4})(?<!\(\d{4}\))\.|://\S+|\d{4}\.\d{4,5})$")


def _plain(markdown: str) -> str:
    """What Markdown shows, with a bar wherever a link, emphasis or the like begins or ends."""
    if not re.search(r"[\[\\*_<&`]", markdown):
        return markdown
    tokens = _MARKDOWN.parseInline(markdown)[0].children or []
    return "".join(one.content if one.type in ("text", "code_inline") else "|" for one in tokens)


def _own_markdown(item: re.Match[str]) -> Reference:
    facts, _, tags = _plain(item["facts"].strip()).partition(" · Tags: ")
    note = "\n".join(_plain(line.strip()[1:].strip()) for line in item["note"].splitlines())
    own = _own(tags.split(","), note, facts.endswith(" · Read"))
    name = _short(_plain(item["item"][2:]).strip("| "))
    return Reference(
        name=name, id=_first_id([item["item"].rpartition("](")[2]]), keep=True, **own.model_dump()
    )


def _running_text(text: str) -> Found:
    for paragraph in re.split(r"\n\s*\n", text):
        for line in dict.fromkeys(_unwrapped(paragraph.splitlines())):
            yield from [_short(line)] if line.startswith(("%", "```")) else _line(line)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether these are citations from a page of fixed width, where only a line that ends one is short."""
    unended = [line for line in lines if not _ENDS.search(line[-200:].rstrip())]
    width = max(map(len, lines))
    full = sum(len(line) > 0.7 * width or line.endswith(("-", ",")) for line in unended)
    is_prose = any(line.rstrip().endswith(".") for line in lines) and any(map(YEAR.search, lines))
    return is_prose and width < 150 and 4 * len(unended) >= len(lines) and full >= 0.7 * len(unended)


def _unwrapped(lines: Sequence[str]) -> Iterator[str]:
    """Joins the lines of a reference that a PDF or an editor has wrapped."""
    is_wrapped = len(lines) > 1 and _is_wrapped(lines[:200])
    held, is_listed, indent = "", False, 0
    for line in filter(str.strip, lines):
        marker = _MARKER.match(line)
        # A year or a page may begin a wrapped line.
        if marker and is_wrapped and re.match(r"(?:19|20)\d\d[.)]", line):
            marker = None
        is_open = not (YEAR.search(held) and _ENDS.search(held[-200:]))
        is_under = len(line) - len(line.lstrip()) > indent or held == " "
        goes_on = (is_listed and is_under) or (is_wrapped and (is_listed or is_open))
        if (
            held
            and goes_on
            and not marker
            and len(held) < LONGEST_CITATION
            and line.lstrip()[0] not in "%#`|"
        ):
            held += line.strip() if held.endswith(("-", "/")) else f" {line.strip()}"
            continue
        yield from filter(None, [held.strip()])
        held, is_listed = line[marker.end() if marker else 0 :].strip() or " ", bool(marker)
        indent = len(line) - len(line.lstrip())
    yield from filter(None, [held.strip()])


def _line(line: str) -> Found:
    ids = list(dict.fromkeys(ids_in(line)))
    shown = _plain(line[:LONGEST_CITATION].replace("\\newblock", "|")) if len(ids) < 2 else ""
    words, links = _LINK.sub("|", shown).strip("#>| "), _LINK.findall(line[:LONGEST_CITATION])
    name, doi = _short(shown.replace("|", " ").strip("# ") or line), _doi_in(line)
    if ids:
        yield from (
            Reference(name=name if shown and " " in words else one, id=one, citation=words) for one in ids
        )
    elif line.startswith("#") and len(words.split()) < 3:
        yield name
    elif re.search(r"[^\W\d_]", words):
        yield Reference(name=name, doi=doi, citation=words)
    elif not links:
        yield Reference(name=name) if re.search(r"\d", words) else name
    else:
        for link in links:
            slug = max(_SLUG.findall(unquote(link).split("/", 3)[-1]), key=len, default="")
            yield Reference(
                name=_short(link), doi=_doi_in(link), citation=re.sub(r"^\d{6,}|[-_+]", "|", slug)
            )

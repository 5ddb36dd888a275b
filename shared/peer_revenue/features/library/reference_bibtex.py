"""Reads a BibTeX entry, as programs write it and as people leave it."""

import logging
import re
from functools import lru_cache

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock, String

from peer_revenue import typeset
from peer_revenue.features.library.reference_fields import (
    Parsed,
    Reference,
    first_id,
    reference_of,
    short_name,
)
from peer_revenue.features.library.saved import LONGEST_JOINED_NOTE
from peer_revenue.web.tex.text import SYMBOLS, text_as_tex

# Its warnings quote the file, and what a reader has read must reach no log.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_BIBTEX_START = r"[ \t]*@[ \t]*\w+[ \t]*[{(]"
_BIBTEX_MARK = re.compile(rf'\\.|[{{}}")%]|\n(?={_BIBTEX_START})')
_FIELD_LINES = re.compile(r".*(?:\n[ \t]*(?:[\w-]+[ \t]*=|%).*)*")
_VALUE_MARK = re.compile(r'\\.|[{}"#]')


def bibtex_at(text: str, start: re.Match[str]) -> tuple[str, int]:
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


def read_bibtex(entry: str, strings: dict[str, str]) -> Parsed:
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
            yield reference_of(pairs, read.key, is_own=is_own)
        elif read is None:
            yield Reference(name=short_name(entry.partition("\n")[0].strip(" ,")), id=first_id([entry]))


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

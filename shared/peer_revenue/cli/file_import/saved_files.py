"""Finds what `import` was given, in folders and zip files, tells which of it holds papers, and reads its JSON."""

import gzip
import io
import json
import os
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Literal, cast
from zipfile import BadZipFile, ZipFile, is_zipfile

from pydantic_core import from_json

from peer_revenue.arxiv.description import Unreadable
from peer_revenue.arxiv.documents import MAX_DOCUMENT_BYTES, Malformed
from peer_revenue.errors import Invalid

READ_ERRORS = (OSError, EOFError, zlib.error, BadZipFile)
# A file with one of these names must be readable. Any other is read if its opening looks right.
SUFFIXES = (".jsonl", ".ndjson", ".xml", ".rss", ".html", ".htm")
OPENING_BYTES = 16_384
_ANNOUNCED = re.compile(rb'"announced"\s*:')
_LISTING = re.compile(
    rb'[^\w#]*?[{[].*"(?:announced|abstract|authors)"\s*:|\W*?(?=<).*(?:<rss|<feed|Catchup results)',
    re.DOTALL,
)
_CATALOGUE = re.compile(
    rb'(?:[^<\n]*\n)?[{[].*"(?:update_date|submitter)"\s*:|(?=<).*(?:<OAI-PMH|:totalResults)', re.DOTALL
)


@dataclass(frozen=True)
class SavedFile:
    name: str
    open_raw: Callable[[], IO[bytes]]
    # It was named on the command line, and not just found.
    is_named: bool

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.name.lower().endswith(".zip"):
            raise BadZipFile("it is not a whole zip file, or is inside another")
        with self.open_raw() as file:
            is_gzipped = self.name.lower().endswith(".gz")
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_gzipped else file

    @cached_property
    def opening(self) -> bytes:
        """Empty if the file cannot be read. Whoever then reads it reports why."""
        with suppress(*READ_ERRORS), self.open() as file:
            return file.read(OPENING_BYTES).removeprefix(BOM_UTF8).lstrip()
        return b""

    @property
    def is_markup(self) -> bool:
        return self.opening.startswith(b"<")

    @property
    def kind(self) -> Literal["listing", "catalogue", "other"]:
        if _CATALOGUE.match(self.opening) and not _ANNOUNCED.search(self.opening):
            return "catalogue"
        if self.is_named or self.name.lower().removesuffix(".gz").endswith(SUFFIXES):
            return "listing"
        # One that cannot be opened, or is in UTF-16, is refused by its reader, so that no day settles without it.
        is_unopened = not self.opening and self.name.lower().endswith((".json", ".gz", ".zip"))
        return "listing" if is_unopened or _LISTING.match(self.opening.replace(b"\0", b"")) else "other"

    def document(self) -> bytes:
        with self.open() as file:
            body = file.read(MAX_DOCUMENT_BYTES + 1)
        if len(body) > MAX_DOCUMENT_BYTES:
            raise Malformed(f"it is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
        return body.removeprefix(BOM_UTF8)

    def describe(self, error: Exception) -> str:
        return f"{self.name}: {getattr(error, 'strerror', None) or error}"


def saved_files(paths: Iterable[Path]) -> Iterator[SavedFile]:
    for path in paths:
        for found in _walk(path) if path.is_dir() else [path]:
            if found.suffix.lower() == ".zip" and is_zipfile(found):
                yield from _members(found)
            else:
                yield SavedFile(str(found), partial(_open_file, found), is_named=found == path)


def _walk(folder: Path) -> Iterator[Path]:
    seen = set()
    for root, folders, names in os.walk(folder, followlinks=True, onerror=_raise):
        seen.add(Path(root).resolve())
        folders[:] = sorted(one for one in folders if one[0] != "." and Path(root, one).resolve() not in seen)
        yield from (Path(root, name) for name in sorted(names) if name[0] != ".")


def _raise(error: OSError) -> None:
    raise Invalid("unreadable_folder", f"Cannot read the folder {error.filename}: {error.strerror}.")


def _members(path: Path) -> Iterator[SavedFile]:
    with ZipFile(path) as archive:
        members = [member.filename for member in archive.infolist() if not member.is_dir()]
    for member in sorted(members):
        if not PurePosixPath(member).name.startswith("."):
            yield SavedFile(f"{path}/{member}", partial(_open_member, path, member), is_named=False)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(path: Path, member: str) -> IO[bytes]:
    # The archive's own file stays open until the member is closed.
    with ZipFile(path) as archive:
        try:
            return io.BufferedReader(cast(io.RawIOBase, archive.open(member)), 1 << 16)
        except RuntimeError as error:
            raise BadZipFile(
                "it is encrypted, or packed in a way that cannot be read: unzip it first"
            ) from error


MAX_LINE_BYTES = 2_000_000
_TOO_LONG = f"the line is over the limit of {MAX_LINE_BYTES:,} bytes"
_NOT_UTF8 = "not UTF-8 text (and a gzipped file's name ends in .gz)"
_SPANS_LINES = re.compile(rb"\[|\{[ \t\r]*\n")
_BETWEEN = re.compile(r"[\s,]+")
Values = Iterator[tuple[int, object] | Unreadable]


def json_values(saved: SavedFile) -> Values:
    """The values in a JSON file of any size, each with its line: JSON Lines, an array, or indented objects."""
    with saved.open() as file:
        yield from _spanning(file) if _SPANS_LINES.match(saved.opening) else _lines(file)


def _lines(file: IO[bytes]) -> Values:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
        if len(line) == MAX_LINE_BYTES:
            yield Unreadable(number, _TOO_LONG)
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_LINE_BYTES)
            continue
        try:
            if text := line.decode("utf-8-sig").strip():
                yield number, from_json(text, cache_strings="keys")
        except UnicodeDecodeError:
            yield Unreadable(number, _NOT_UTF8)
        except ValueError as error:
            cause = str(error).replace("line 1 ", "")
            yield Unreadable(
                number, f"each line must be one whole JSON object, ended by LF or CRLF ({cause})"
            )


def _spanning(file: IO[bytes]) -> Values:
    """After a fault there is no telling where the next value starts, so it is the last thing yielded."""
    reader, decoder = io.TextIOWrapper(file, "utf-8-sig"), json.JSONDecoder()
    text, at, line, depth = "", 0, 1, 0
    try:
        while True:
            if len(text) - at < MAX_LINE_BYTES and (more := reader.read(MAX_LINE_BYTES * 2)):
                text, at = text[at:] + more, 0
            if gap := _BETWEEN.match(text, at):
                line += gap[0].count("\n")
                at = gap.end()
                continue
            if at == len(text):
                break
            if text[at] == "[" or (depth and text[at] == "]"):
                depth += 1 if text[at] == "[" else -1
                at += 1
                continue
            value, end = decoder.raw_decode(text, at)
            yield line, value
            line, at = line + text.count("\n", at, end), end
        if depth:
            yield Unreadable(line, "the JSON array is cut short")
    except UnicodeDecodeError:
        yield Unreadable(line, _NOT_UTF8)
    except json.JSONDecodeError as error:
        yield Unreadable(
            line + text.count("\n", at, error.pos), f"it is not whole JSON from here on ({error.msg})"
        )
    except (RecursionError, ValueError):
        yield Unreadable(line, "the JSON is nested too deeply, or holds too long a number")

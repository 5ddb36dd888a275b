"""Reads saved listings, checks every line, and sorts the entries into days on disk."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import IO, cast

from pydantic import ValidationError

from peer_revenue.shared.arxiv.entry import Entry

SUFFIXES = (".jsonl", ".ndjson")
MAX_LINE_BYTES = 2_000_000
MAX_PROBLEMS = 20


class Spool:
    """Entries by day, in a folder, so that memory holds one day however many there are."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.sizes: Counter[date] = Counter()
        self.problems: list[str] = []

    def add(self, entries: Iterable[Entry]) -> None:
        for day, run in groupby(entries, key=lambda entry: entry.announced):
            with (self._folder / str(day)).open("ab") as file:
                for entry in run:
                    file.write(entry.model_dump_json(exclude_defaults=True).encode() + b"\n")
                    self.sizes[day] += 1

    def entries(self, day: date) -> list[Entry]:
        with (self._folder / str(day)).open("rb") as file:
            return [Entry.model_validate_json(line) for line in file]

    def read(self, paths: Iterable[Path]) -> None:
        for path in _files(paths):
            try:
                with _open(path) as file:
                    self.add(self._json_lines(path, file))
            except (OSError, EOFError, zlib.error) as error:
                self.problems.append(f"{path}: {getattr(error, 'strerror', None) or error}")
            if len(self.problems) >= MAX_PROBLEMS:
                return

    def _json_lines(self, path: Path, file: IO[bytes]) -> Iterator[Entry]:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES:
                self.problems.append(
                    f"{path}:{number}: the line is over the limit of {MAX_LINE_BYTES:,} bytes"
                )
                return
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield Entry.model_validate_json(text)
            except UnicodeDecodeError:
                self.problems.append(
                    f"{path}:{number}: not UTF-8 text (and a gzipped file's name ends in .gz)"
                )
                return
            except ValidationError as error:
                self.problems.append(f"{path}:{number}: {_describe(error)}")
                if len(self.problems) >= MAX_PROBLEMS:
                    return


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] in ("json_invalid", "model_type"):
        return f"each line must be one whole JSON object ({first['msg'].replace('line 1 ', '')})"
    return ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from sorted(filter(_is_listing, path.rglob("*"))) if path.is_dir() else [path]


def _is_listing(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(SUFFIXES) and not path.name.startswith(".")


def _open(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")

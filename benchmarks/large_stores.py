"""Data folders of about 50,000 and 500,000 papers, made by `peer-revenue import`.

The first has the real listings. The second adds a back catalogue of the same papers, again and again under older ids.
They take minutes to make, and are kept for the next run if PEER_REVENUE_STORES names a folder.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from click.testing import CliRunner

from benchmarks.support import listing_files, new_papers
from peer_revenue.cli.importing import import_

LARGE = 500_000
# About what arXiv has now.
PAPERS_A_MONTH = 20_000
# Wherever an import indexes, or waits for the process that does.
INDEXING = (
    "peer_revenue.pipeline.steps.index_listings",
    "peer_revenue.pipeline.after_settlement.index_listings",
    "peer_revenue.cli.stand_ins.update_index",
    "multiprocessing.process.BaseProcess.join",
)


class ImportCost(NamedTuple):
    """In seconds. Indexing's CPU time includes the second process's."""

    indexing: float
    rest: float
    indexing_cpu: float
    rest_cpu: float


@cache
def real_papers() -> list[dict[str, Any]]:
    return [row for _, rows in new_papers() for row in rows]


def repeated_papers() -> Iterator[tuple[str, date, dict[str, Any]]]:
    """Each with its new id and month, going back without end from the month before the first listing."""
    month, rows = date.fromisoformat(real_papers()[0]["announced"]).replace(day=1), cycle(real_papers())
    while True:
        month = (month - timedelta(days=1)).replace(day=1)
        for number in range(1, PAPERS_A_MONTH + 1):
            yield f"{month:%y%m}.{number:05d}", month, next(rows)


@contextmanager
def real_store() -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        small = Path(os.environ.get("PEER_REVENUE_STORES") or scratch, "50k")
        if not (small / "import.json").exists():
            shutil.rmtree(small, ignore_errors=True)
            _import(small, listing_files())
        yield small


@contextmanager
def large_stores() -> Iterator[tuple[Path, Path]]:
    with real_store() as small, TemporaryDirectory() as scratch:
        large = small.with_name("500k")
        if not (large / "import.json").exists():
            shutil.rmtree(large, ignore_errors=True)
            shutil.copytree(small, large, ignore=shutil.ignore_patterns("import.json"))
            _import(large, [_snapshot(Path(scratch, "snapshot.json"))])
        yield small, large


def import_cost(folder: Path) -> ImportCost:
    return ImportCost(*json.loads((folder / "import.json").read_text()))


def _snapshot(path: Path) -> Path:
    with path.open("w") as file:
        for paper_id, month, row in islice(repeated_papers(), LARGE - len(real_papers())):
            line = {name: row.get(name) for name in ("title", "abstract", "comments")} | {
                "id": paper_id,
                "authors": ", ".join(row["authors"]),
                "categories": " ".join(row["categories"]),
                "update_date": str(month),
            }
            print(json.dumps(line), file=file)
    return path


def _import(folder: Path, paths: list[Path]) -> None:
    elapsed = cpu = 0.0

    def timed(step: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: object) -> Any:
            nonlocal elapsed, cpu
            started = time.perf_counter(), time.process_time()
            result = step(*arguments)
            elapsed, cpu = elapsed + time.perf_counter() - started[0], cpu + time.process_time() - started[1]
            return result

        return run

    started, before = time.perf_counter(), os.times()
    with ExitStack() as stack:
        for name in INDEXING:
            stack.enter_context(patch(name, timed(resolve_name(name))))
        arguments = [*map(str, paths), "--data", str(folder)]
        result = CliRunner().invoke(import_, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    user, system, *children = (now - then for now, then in zip(os.times()[:4], before, strict=False))
    cost = ImportCost(
        elapsed, time.perf_counter() - started - elapsed, cpu + sum(children), user + system - cpu
    )
    (folder / "import.json").write_text(json.dumps(cost))

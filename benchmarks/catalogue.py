"""Importing the back catalogue: its speed, memory and disk, and what all of arXiv would cost on DynamoDB.

The snapshot is made of the real listings' papers, repeated under new ids, with arXiv's other fields added.
"""

import json
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.metering import Meter
from benchmarks.support import COMMAND, listing_files, measured, rows_of
from peer_revenue.arxiv.description import Metadata
from peer_revenue.arxiv.snapshot import read_snapshot_line
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.store.retry import batched
from peer_revenue.store.sqlite import SqliteStore

SIZES = (50_000, 500_000)
PAPERS_A_MONTH = 20_000
ALL_OF_ARXIV = 3_000_000
# In dollars: a million write units, a million read units, and a gigabyte for a month.
WRITES, READS, STORAGE = 0.625, 0.125, 0.25


def snapshot_lines(count: int) -> Iterator[dict[str, Any]]:
    # Read again each time round: a child's peak memory starts from its parent's.
    rows = (row for path in cycle(listing_files("all-fields") + listing_files()) for row in rows_of(path))
    for number, row in enumerate(islice(rows, count)):
        month, within = divmod(number, PAPERS_A_MONTH)
        is_published = number % 3 == 0
        yield {
            "id": f"{20 + month // 12}{month % 12 + 1:02d}.{within + 1:05d}",
            "submitter": row["authors"][0],
            "authors": ", ".join(row["authors"]),
            **{name: row.get(name) for name in ("title", "abstract", "comments")},
            "journal-ref": "Phys. Rev. D 100, 012345 (2020)" if is_published else None,
            "doi": "10.1103/PhysRevD.100.012345" if is_published else None,
            "report-no": None,
            "categories": " ".join(row["categories"]),
            "license": "http://arxiv.org/licenses/nonexclusive-distrib/1.0/",
            "versions": [
                {"version": f"v{version + 1}", "created": "Mon, 6 Jan 2020 19:18:42 GMT"}
                for version in range(1 + number % 2)
            ],
            "update_date": "2023-01-09",
            "authors_parsed": [[*name.rpartition(" ")[::-2], ""] for name in row["authors"]],
        }


def time_import(count: int, folder: Path) -> None:
    snapshot, data = folder / "archive.zip", folder / "data"
    with (
        ZipFile(snapshot, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("snapshot.json", "w", force_zip64=True) as file,
    ):
        file.writelines(f"{json.dumps(line)}\n".encode() for line in snapshot_lines(count))
    seconds, cpu, megabytes = measured(COMMAND, "import", snapshot, "--data", data)
    table = sum(path.stat().st_size for path in data.glob("store.*"))
    rest = sum(path.stat().st_size for path in data.rglob("*") if path.is_file()) - table
    print(
        f"{count:,} papers: {seconds:.0f} s, {count / seconds:,.0f} a second; {cpu:.0f} s of CPU, "
        f"{count / cpu:,.0f} a CPU second; {megabytes:.0f} MB of memory; "
        f"{table / count:,.0f} bytes a paper in the store and {rest / count:,.0f} in the search index",
        flush=True,
    )


def price_on_dynamodb(count: int, folder: Path) -> None:
    meter, scale = Meter(SqliteStore(folder / "store.sqlite3")), ALL_OF_ARXIV / count
    records = (read_snapshot_line(1, line) for line in snapshot_lines(count))
    with meter.counting() as used:
        for batch in batched((record for record in records if isinstance(record, Metadata)), 2500):
            store_metadata(meter, batch)
    writes, reads, gigabytes = (
        used["writes"] * scale / 1e6,
        used["reads"] * scale / 1e6,
        used["bytes kept"] * scale / 1e9,
    )
    print(
        f"{ALL_OF_ARXIV:,} papers on DynamoDB: {writes:.1f} million write units and {reads:.1f} million read units, "
        f"${writes * WRITES + reads * READS:.2f} once; {gigabytes:.1f} GB, ${gigabytes * STORAGE:.2f} a month"
    )


def main() -> None:
    for count in SIZES:
        with TemporaryDirectory() as folder:
            time_import(count, Path(folder))
    with TemporaryDirectory() as folder:
        price_on_dynamodb(SIZES[0], Path(folder))

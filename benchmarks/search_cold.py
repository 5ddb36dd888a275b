"""What a `search` function that has just started downloads, from an index of three million papers.

The newest 500,000 are the large store's. The rest are copies of its segments, which the table says are older. So the
first request is just as it would be, and later ones fetch and search as much as they would. S3 is a folder.
"""

import shutil
import time
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from benchmarks.games import new_world
from benchmarks.large_stores import large_stores, real_papers
from peer_revenue.search.state import IndexState, read_index_state
from peer_revenue.store.base import Store
from peer_revenue.store.files import FolderFiles
from peer_revenue.store.s3 import PREFIX, S3Files

PAPERS = 3_000_000


class FolderBucket:
    """As much of S3's client as a reader uses."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.sizes: list[int] = []

    def get_object(self, **request: str) -> dict[str, Any]:
        path = self._folder / request["Key"].removeprefix(PREFIX)
        self.sizes.append(path.stat().st_size)
        return {"Body": path.open("rb")}


def grow_index(store: Store, files: FolderFiles) -> IndexState:
    """Adds the back catalogue's segments again and again under new names, each time dated before all the rest."""
    state = read_index_state(store)
    assert state
    first_listing = date.fromisoformat(real_papers()[0]["announced"])
    older = [segment for segment in state.segments if segment.days[1] < first_listing]
    span = max(one.days[1] for one in older) - min(one.days[0] for one in older) + timedelta(days=31)
    for number, segment in enumerate(cycle(older)):
        if sum(one.papers for one in state.segments) >= PAPERS:
            break
        shift = span * (number // len(older) + 1)
        copy = segment.model_copy(
            update={"id": uuid4().hex, "days": tuple(day - shift for day in segment.days)}
        )
        for ending in segment.files:
            (files.folder / copy.file_name(ending)).hardlink_to(files.fetch(segment.file_name(ending)))
        state.segments.append(copy)
    store.write([state.put()])
    return state


def main() -> None:
    with large_stores() as (_, large), TemporaryDirectory() as scratch:
        folder, copies = shutil.copytree(large, Path(scratch, "data")), Path(scratch, "copies")
        world, files = new_world(folder), FolderFiles(folder / "store.index")
        state = grow_index(world.store, files)
        print(
            f"{sum(segment.papers for segment in state.segments):,} papers in {len(state.segments)} segments, "
            f"{sum(sum(segment.sizes.values()) for segment in state.segments) / 1e6:,.0f} MB, "
            f"named by an item of {len(state.model_dump_json()) / 1000:.0f} KB"
        )
        bucket = FolderBucket(files.folder)
        world.set(files=S3Files("index", copies, client=bucket))
        looked_back_to, number = "", 0
        while looked_back_to is not None:
            started, number = time.process_time(), number + 1
            bucket.sizes.clear()
            answer = world.get("/search?q=language+model")
            looked_back_to = answer["looked_back_to"]
            print(
                f"Request {number}: {sum(bucket.sizes) / 1e6:.0f} MB in {len(bucket.sizes)} files, "
                f"{time.process_time() - started:.1f} s of CPU, {answer['total']:,} hits, "
                f"back to {looked_back_to or 'the start'}"
            )

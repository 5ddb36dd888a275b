"""Search at 50,000 and 500,000 papers, beside SQLite FTS5 and bare tantivy: what it finds, its speed and its size."""

import json
import random
import re
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from urllib.parse import quote

from benchmarks.games import new_world
from benchmarks.large_stores import LARGE, import_cost, large_stores, real_papers, repeated_papers
from benchmarks.search_peers import BareTantivy, Fts5
from benchmarks.support import listing_files, rows_of, side_by_side
from peer_revenue.errors import Invalid
from peer_revenue.papers.paper import Paper
from peer_revenue.search.grammar import parse_query
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import EVERY_PAPER
from peer_revenue.search.state import read_index_state
from tests.support.world import World

# Fewer queries in the large store, where FTS5 takes ten times as long for each.
SAMPLES, ROUNDS, PAGE = (500, 200), 11, 25
FEED = "/papers/cs.LG"
TIMED = (
    "model",
    '"language model"',
    "reinforcement learning",
    "finetuning",
    "rubric",
    "prefix caching Zhang",
)
Peers = dict[str, Fts5 | BareTantivy]
Finder = Callable[[str, int], list[str]]


def known_items(sample: int) -> dict[str, list[tuple[str, str]]]:
    """Queries, each with the paper that it is after. Rarer words are any from the rarer half of a paper's."""
    words = {
        row["id"]: sorted(
            set(re.findall(r"(?<![\\\w])[a-z]{4,}\b", f"{row['title']} {row['abstract']}".lower()))
        )
        for row in real_papers()
    }
    papers_with, chance = Counter(word for found in words.values() for word in found), random.Random(0)
    titles, remembered = [], []
    for row in chance.sample(real_papers(), sample):
        by_rarity = sorted(words[row["id"]], key=papers_with.__getitem__)
        surname = chance.choice(row["authors"]).split()[-1]
        titles.append((row["title"], row["id"]))
        remembered.append(
            (" ".join([*chance.sample(by_rarity[: len(by_rarity) // 2], 3), surname]), row["id"])
        )
    return {"titles": titles, "remembered": remembered}


def share_found(
    find: Finder, queries: list[tuple[str, str]], places: int, originals: dict[str, str]
) -> float:
    """A paper and its repeats count as one, and take one place."""
    copies = 2 + len(originals) // len(real_papers())
    ranked = (
        dict.fromkeys(originals.get(one, one) for one in find(text, places * copies)) for text, _ in queries
    )
    return sum(
        wanted in list(found)[:places] for found, (_, wanted) in zip(ranked, queries, strict=True)
    ) / len(queries)


def ours(text: str, limit: int) -> list[str]:
    try:
        return current_index().search(parse_query(text), limit=limit).ids
    except Invalid:
        return []


def every_paper(repeats: int) -> Iterator[Paper]:
    listed = {row["id"]: row for path in listing_files() for row in rows_of(path)}
    again = (row | {"id": paper_id, "type": None} for paper_id, _, row in islice(repeated_papers(), repeats))
    for row in chain(listed.values(), again):
        yield Paper(**row, announced_as=row["type"], updated=row["announced"])


def built_peers(folder: Path, repeats: int) -> tuple[Peers, dict[str, tuple[float, int]]]:
    """With each, the CPU seconds that it took to index the papers, and its bytes."""
    peers: Peers = {}
    costs = {}
    for name, kind in (("FTS5", Fts5), ("bare tantivy", BareTantivy)):
        home = folder.with_name(f"{folder.name} {name}")
        if is_new := not (record := home / "seconds.json").exists():
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir()
        peers[name] = kind(home)
        if is_new:
            started = time.process_time()
            peers[name].fill(every_paper(repeats))
            record.write_text(str(time.process_time() - started))
        costs[name] = json.loads(record.read_text()), sum(path.stat().st_size for path in home.iterdir())
    return peers, costs


def time_pages(world: World, peers: Peers) -> None:
    def page(target: str) -> None:
        assert world.request("GET", target).status == 200

    def first_search(text: str) -> None:
        """The process is warm, but the index has not been asked this before."""
        lexicon._remembered = dict(warm)
        page(f"/search?q={quote(text)}")

    def with_counts(name: str, text: str) -> None:
        peers[name].best(text, PAGE)
        peers[name].counts(text)

    print(
        "CPU ms. A peer gives the best 25 and the counts by day and category; the page is whole, with its curve."
    )
    lexicon = current_index().lexicon
    lexicon._remembered.clear()
    page("/search?q=quantum")
    warm = dict(lexicon._remembered)
    for text in TIMED:
        jobs = {
            "page": partial(first_search, text),
            "feed page": partial(page, FEED),
            "bare tantivy": partial(with_counts, "bare tantivy", text),
            "its best 25 alone": partial(peers["bare tantivy"].best, text, PAGE),
        }
        taken = side_by_side(jobs, ROUNDS, time.process_time)
        taken |= side_by_side({"FTS5": partial(with_counts, "FTS5", text)}, 3, time.process_time)
        ratio = taken["page"] / (taken["bare tantivy"] + taken["feed page"])
        figures = ", ".join(f"{name} {milliseconds:.1f}" for name, milliseconds in taken.items())
        hits = current_index().count(parse_query(text))
        print(f"  {text} ({hits:,}): {figures}; {ratio:.2f}× bare tantivy and a feed page", flush=True)


def measure(folder: Path, queries: dict[str, list[tuple[str, str]]]) -> None:
    world = new_world(folder)
    size, state, cost = current_index().count(EVERY_PAPER), read_index_state(world.store), import_cost(folder)
    assert state
    print(f"\n{size:,} papers in {len(state.segments)} segments")
    print(
        f"Import: {cost.rest:.0f} s, and {cost.indexing / cost.rest:.0%} more for indexing; "
        f"{cost.rest_cpu:.0f} s of CPU, and {cost.indexing_cpu / cost.rest_cpu:.0%} more"
    )
    repeats = LARGE - len(real_papers()) if size >= LARGE else 0
    peers, costs = built_peers(folder, repeats)
    originals = {paper_id: row["id"] for paper_id, _, row in islice(repeated_papers(), repeats)}
    stored = sum(sum(segment.sizes.values()) for segment in state.segments)
    print(
        f"Peer Revenue: {stored / size:.0f} bytes a paper, {(repeats or size) / cost.indexing_cpu:,.0f} a second"
    )
    for name, (taken, stored) in costs.items():
        print(f"{name}: {stored / size:.0f} bytes a paper, {size / taken:,.0f} a second")
    finders = {"Peer Revenue": ours} | {name: peer.best for name, peer in peers.items()}
    for name, find in finders.items():
        first = share_found(find, queries["titles"], 1, originals)
        in_five = share_found(find, queries["remembered"], 5, originals)
        print(f"{name}: title first {first:.1%}, three words and a surname in five {in_five:.1%}", flush=True)
    time_pages(world, peers)


def main() -> None:
    with large_stores() as folders:
        for folder, sample in zip(folders, SAMPLES, strict=True):
            measure(folder, known_items(sample))

"""How often real abstracts still show TeX or lose a word, what typesetting costs, and how that grows."""

import gzip
import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.support import DATA
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import launch_words
from peer_revenue.typeset import Finder, prose, typeset
from peer_revenue.typeset.mathml import mathml
from tests.support.typeset import hostile, lost_words, shows_tex

PASSES = 3
MOST_TIMED = 12_000
SMALL, LARGE = 16 * 1024, 64 * 1024


def main() -> None:
    find = Matcher(launch_words()).find
    maths = _abstracts([DATA / "maths-abstracts.jsonl.gz"])
    listings = _abstracts(sorted((DATA / "listings").glob("*.jsonl.gz")))
    all_fields = _abstracts(sorted((DATA / "all-fields").glob("*.jsonl.gz")))
    unseen = [abstract for id, abstract in all_fields.items() if id not in maths and id not in listings]
    _print_set("maths", list(maths.values()), find)
    _print_set("listings", list(listings.values()), find)
    _print_set("all fields, less the papers above (not tuned on)", unseen, find)
    _print_growth(find)


def _abstracts(paths: Iterable[Path]) -> dict[str, str]:
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    return {paper["id"]: paper["abstract"] for paper in map(json.loads, lines)}


def _print_set(name: str, abstracts: list[str], find: Finder) -> None:
    pages = [typeset(abstract, find).html for abstract in abstracts]
    showing = sum(map(shows_tex, pages))
    losing = sum(map(bool, map(lost_words, abstracts, pages)))
    failed = sum(page.count('class="tex-source"') for page in pages)
    converted = sum(page.count("<math") for page in pages)
    timed = abstracts[:MOST_TIMED]
    both = _milliseconds(lambda abstract: typeset(abstract, find), timed)
    matching = _milliseconds(find, list(map(prose, timed)))
    print(f"{name}: {len(pages):,} abstracts")
    print(
        f"  {showing} ({showing / len(pages):.2%}) show a backslash or a maths dollar; {losing} lose a word"
    )
    print(f"  {failed} of {failed + converted:,} formulas are shown as their source")
    print(f"  {both:.2f} ms of CPU each with word matching, {both / matching:.1f}× the matching alone")


def _print_growth(find: Finder) -> None:
    print(f"hostile fields: CPU at {LARGE // 1024} KB, and as a multiple of {SMALL // 1024} KB (linear is 4)")
    for (name, small), large in zip(hostile(SMALL).items(), hostile(LARGE).values(), strict=True):
        before, after = (_milliseconds(lambda text: typeset(text, find), [text]) for text in (small, large))
        print(f"  {name:<30}{after:6.0f} ms {after / before:5.1f}×")


def _milliseconds(work: Callable[[str], object], texts: list[str]) -> float:
    """CPU time a text, in the best of a few passes. Each starts with no formula remembered."""
    passes = []
    for _ in range(PASSES):
        mathml.cache_clear()
        start = time.process_time()
        for text in texts:
            work(text)
        passes.append(time.process_time() - start)
    return min(passes) / len(texts) * 1000

"""How often real abstracts still show TeX or lose a word, what typesetting costs, and what a page weighs."""

import gzip
import json
import time
import zlib
from pathlib import Path

from benchmarks.support import DATA
from peer_revenue.shared.typeset import typeset
from peer_revenue.shared.typeset.mathml import mathml
from peer_revenue.shared.words.launch import launch_words
from peer_revenue.shared.words.matcher import Matcher
from tests.support.typeset import lost_words, shows_tex

PAGE = 50


def main() -> None:
    find = Matcher(launch_words()).find
    for name, paths in {
        "maths": [DATA / "maths-abstracts.jsonl.gz"],
        "listings": sorted((DATA / "listings").glob("*.jsonl.gz")),
        "all fields": sorted((DATA / "all-fields").glob("*.jsonl.gz")),
    }.items():
        abstracts = _abstracts(paths)
        mathml.cache_clear()
        start = time.process_time()
        pages = {id: typeset(abstract, find).html for id, abstract in abstracts.items()}
        each = (time.process_time() - start) / len(pages)
        start = time.process_time()
        for abstract in abstracts.values():
            find(abstract)
        matching = (time.process_time() - start) / len(pages)
        print(f"{name}: {each * 1000:.2f} ms an abstract, {each / matching:.1f}× word matching alone")
        for part, is_held_back in (("development", False), ("held back", True)):
            ids = [id for id in pages if (zlib.crc32(id.encode()) % 3 == 0) == is_held_back]
            showing = sum(shows_tex(pages[id]) for id in ids)
            failed = sum('class="tex-source"' in pages[id] for id in ids)
            losing = sum(bool(lost_words(abstracts[id], pages[id])) for id in ids)
            print(
                f"  {part}: {len(ids):,} abstracts; {showing} ({showing / len(ids):.2%}) show a backslash or "
                f"a maths dollar, {failed} have a formula shown as source, {losing} lose a word"
            )
        _print_weights(list(pages.values()))


def _abstracts(paths: list[Path]) -> dict[str, str]:
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    return {paper["id"]: paper["abstract"] for paper in map(json.loads, lines)}


def _print_weights(pages: list[str]) -> None:
    def weight(abstracts: list[str]) -> float:
        return len(gzip.compress("".join(abstracts).encode(), 6)) / 1000

    weights = sorted(weight(pages[at : at + PAGE]) for at in range(0, len(pages), PAGE))
    longest = weight(sorted(pages, key=len)[-PAGE:])
    print(
        f"  {PAGE} abstracts gzipped: median {weights[len(weights) // 2]:.0f} KB, "
        f"heaviest run {weights[-1]:.0f} KB, the {PAGE} longest together {longest:.0f} KB"
    )

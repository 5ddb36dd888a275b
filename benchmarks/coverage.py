"""How many of each archive's papers carry a launch word that a researcher there would call a topic."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from benchmarks.support import DATA, listing_files, rows_of
from peer_revenue.arxiv.taxonomy import archive_of
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import launch_words
from peer_revenue.typeset import prose

ENOUGH_PAPERS = 50
# Model-labelled: words that say too little to be a paper's topic, anywhere or within one archive.
VAGUE = {
    *("QNTM", "GRAV", "SPIN", "HAM", "PHOTN", "THERM"),
    *("THM", "CONJ", "POLY", "EIGEN", "MNFD", "CURV", "HILB"),
    *("MEM", "DB", "OUT", "CI", "PRMT", "INTRP"),
}
VAGUE_WITHIN = {"cs": {"ML", "DEEP", "NN"}, "stat": {"ESTIM"}, "q-bio": {"CLIN"}}
ALSO_SHOWN = ("math.NT",)


def coverage(papers: Iterable[dict[str, Any]]) -> dict[str, list[bool]]:
    """By primary archive, whether each paper has a topic."""
    find = Matcher(
        word for word in launch_words() if word.field != "habits" and word.ticker not in VAGUE
    ).find
    covered = defaultdict(list)
    for paper in {paper["id"]: paper for paper in papers}.values():
        primary = paper["categories"][0]
        archive = archive_of(primary)
        topics = {ticker for *_, ticker in find(prose(paper["abstract"]))} - VAGUE_WITHIN.get(archive, set())
        for name in {archive, *({primary} & {*ALSO_SHOWN})}:
            covered[name].append(bool(topics))
    return {name: found for name, found in sorted(covered.items()) if len(found) >= ENOUGH_PAPERS}


def every_field() -> list[dict[str, Any]]:
    return [
        row
        for path in [*listing_files("all-fields"), DATA / "maths-abstracts.jsonl.gz"]
        for row in rows_of(path)
    ]


def main() -> None:
    for name, found in coverage(every_field()).items():
        print(f"{name:10}{len(found):>7,} papers{sum(found) / len(found):>6.0%}")

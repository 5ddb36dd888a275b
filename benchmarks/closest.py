"""The closest papers on sections of real reading lists, through POST /closest, beside BM25. Then their speed."""

import json
import math
import os
import random
import subprocess
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.support import COMMAND, DATA, listing_files
from peer_revenue.cli.stand_ins import http_event, invoke
from peer_revenue.cli.stores import open_folder
from peer_revenue.papers.paper import read_papers
from peer_revenue.runtime import Runtime, configure, current
from peer_revenue.search.closest import stems_of
from peer_revenue.search.opening import current_index
from peer_revenue.search.query import EVERY_PAPER
from peer_revenue.search.sentence_model import SETTING
from peer_revenue.search.translation import either, term

KEPT = Path(__file__).parents[1] / "build" / "closest"
_clients = count()

Method = Callable[[str], list[str]]


def through_the_route(text: str, limit: int = 50) -> list[str]:
    body, client = json.dumps({"text": text, "limit": limit}).encode(), f"10.0.0.{next(_clients) % 250}"
    answer = invoke(http_event("POST", "/api/v1/closest", "", {"host": "localhost"}, body, client))
    return [paper["id"] for paper in json.loads(answer["body"])["papers"]]


def bm25(text: str) -> list[str]:
    """Over any word, stemmed, without function words, and with the title twice."""
    searcher = current_index().searcher
    hits = searcher.search(either(term("stems", stem) for stem in stems_of(text)), 50).hits
    return [searcher.doc(address)["id"][0] for _, address in hits]


def scores(found: list[str], wanted: set[str]) -> tuple[float, float]:
    """nDCG of the first 10, and recall in the first 50."""
    gains = [1 / math.log2(place + 2) for place in range(10)]
    gained = sum(gain for gain, one in zip(gains, found, strict=False) if one in wanted)
    return gained / sum(gains[: len(wanted)]), len(wanted.intersection(found)) / min(len(wanted), 50)


def quality(sections: list[dict[str, Any]], name: str, method: Method) -> None:
    held_out = sorted({one["list"] for one in sections})[1::2]
    rows = np.array(
        [[scores(method(one[kind]), one["held"]) for kind in ("topic", "question")] for one in sections]
    )
    parts = (rows, rows[[one["list"] in held_out for one in sections]])
    whole, unseen = (part.mean(axis=0).flat for part in parts)
    print(f"  {name:22}", *(f"{a:.3f} ({b:.3f})" for a, b in zip(whole, unseen, strict=True)), flush=True)


def titles(name: str) -> None:
    ids = random.Random(1).sample(current_index().ids(EVERY_PAPER), 200)
    papers = read_papers(current().store, ids).values()
    first = sum(through_the_route(paper.title_plain, 1) == [paper.id] for paper in papers)
    print(f"  {name}: {first} of {len(papers)} titles find their paper first")


def main() -> None:
    if not (KEPT / "store.sqlite3").exists():
        subprocess.run([COMMAND, "import", "--data", KEPT, *listing_files()], check=True)
    subprocess.run([COMMAND, "embed", "--data", KEPT], check=True)
    configure(Runtime(open_folder(KEPT), offline=True))
    sections = json.loads((DATA / "questions.json").read_bytes())
    sections = [one | {"held": set(read_papers(current().store, one["papers"]))} for one in sections]
    sections = [one for one in sections if len(one["held"]) >= 5]
    print(f"{len(sections)} sections. In brackets, those of the lists that were held out from tuning.")
    print(f"  {'':22} Topic: nDCG   Recall        Question: nDCG Recall")
    quality(sections, "BM25", bm25)
    quality(sections, "Closest", through_the_route)
    titles("Closest")
    named, os.environ[SETTING] = os.environ.get(SETTING, ""), "none"
    quality(sections, "Closest, with no model", through_the_route)
    titles("With no model")
    os.environ[SETTING] = named

"""How often curated papers share a subject, beside categories and k-means, and what a page of subjects costs."""

import json
import time
import tracemalloc
from collections import defaultdict
from itertools import combinations
from statistics import mean

from benchmarks.large_stores import real_store
from benchmarks.support import DATA, new_papers, side_by_side
from peer_revenue.cli.stand_ins import http_event, invoke, run_indexer
from peer_revenue.features.overview import subjects
from peer_revenue.features.overview.grouping import OTHER, sort_into_subjects
from peer_revenue.papers.paper import Paper
from peer_revenue.runtime import Runtime, configure
from peer_revenue.store.sqlite import SqliteStore


def papers_of(rows):
    fields = ("id", "title", "abstract", "authors", "categories")
    return [Paper(updated=row["announced"], **{name: row[name] for name in fields}) for row in rows]


def togetherness(days):
    """How often two papers of one section share a group, and how often any two papers of the same days do."""
    sections = [set(one["papers"]) for one in json.loads((DATA / "questions.json").read_text())]
    together, chance = [], []
    for rows, groups in days:
        ids, group_of = (
            {row["id"] for row in rows},
            {one: at for at, group in enumerate(groups) for one in group},
        )
        pairs = {pair for section in sections for pair in combinations(sorted(section & ids), 2)}
        together += [group_of.get(one, -1) == group_of.get(other, -2) for one, other in pairs]
        chance += [sum(len(one) * (len(one) - 1) for one in groups) / len(ids) / (len(ids) - 1)] * len(pairs)
    return mean(together), mean(chance)


def _by(labels, rows):
    groups = defaultdict(list)
    for label, row in zip(labels, rows, strict=True):
        groups[label].append(row["id"])
    return list(groups.values())


def k_means(rows):
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    texts = [f"{row['title']} {row['title']} {row['abstract']}" for row in rows]
    terms = TfidfVectorizer(
        stop_words="english", ngram_range=(1, 2), min_df=3, sublinear_tf=True
    ).fit_transform(texts)
    points = normalize(TruncatedSVD(50, random_state=0).fit_transform(terms))
    return _by(KMeans(25, n_init=10, random_state=0).fit_predict(points), rows)


METHODS = {
    "arXiv's primary categories": lambda rows: _by([row["categories"][0] for row in rows], rows),
    "k-means": k_means,
    "Subjects": lambda rows: [one.ids for one in sort_into_subjects(papers_of(rows)) if one.name != OTHER],
}


def main() -> None:
    largest = [rows for _, rows in sorted(sorted(new_papers(), key=lambda day: -len(day[1]))[:20])]
    for name, method in METHODS.items():
        days = [(rows, method(rows)) for rows in largest]
        placed = mean(sum(map(len, groups)) / len(rows) for rows, groups in days)
        for which, some in (("the 20 largest days", days), ("the 10 not tuned on", days[1::2])):
            together, chance = togetherness(some)
            print(f"{name}, {which}: {together:.0%}, by chance {chance:.1%}, ratio {together / chance:.1f}")
        print(f"  {placed:.0%} of papers are in a group")
    with real_store() as folder:
        configure(runtime := Runtime(SqliteStore(folder / "store.sqlite3"), offline=True))
        run_indexer(runtime.store)
        _speed()


def _get(path, query):
    subjects._remembered.cache_clear()
    assert invoke(http_event("GET", path, query, {}, b"", "127.0.0.1"))["statusCode"] == 200


def _speed():
    for category, day in (("cs.LG", "2025-10-28"), ("cs", "2025-10-28"), ("cs.LG", "2025-07-08")):
        jobs = {
            "list": (f"/papers/{category}", f"day={day}"),
            "subjects": ("/overview", f"category={category}&from={day}&to={day}"),
        }
        taken = side_by_side(
            {name: lambda job=job: _get(*job) for name, job in jobs.items()}, 15, time.process_time
        )
        print(
            f"{category}, {day}: {taken['subjects']:.0f} ms, {taken['subjects'] / taken['list']:.1f} list pages"
        )
    started = time.process_time()
    _get("/overview", quarter := "category=cs&from=2025-07&to=2025-09")
    seconds = time.process_time() - started
    tracemalloc.start()
    _get("/overview", quarter)
    print(
        f"A quarter of cs: {seconds:.1f} s of CPU, {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB at most"
    )

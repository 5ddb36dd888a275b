"""Invented listings for `serve --demo`. Their ids start with 0000, which no real paper's does."""

import json
import math
import random
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from peer_revenue.cli.stream import run_pricer
from peer_revenue.shared.arxiv.entry import Entry
from peer_revenue.shared.arxiv.schedule import newest_announced, previous_listing_day
from peer_revenue.shared.clock import system_clock
from peer_revenue.shared.days import expect_days
from peer_revenue.shared.papers.intake import record_listing
from peer_revenue.shared.store.base import Store
from peer_revenue.shared.words.launch import launch_words
from peer_revenue.shared.words.word import Word

LISTINGS = 40
PAPERS_A_LISTING = 70
NOTICE = "Invented for the demo: this is not a real paper."


def fill_demo(store: Store) -> None:
    days = [newest_announced(system_clock())]
    while len(days) < LISTINGS:
        days.insert(0, previous_listing_day(days[0]))
    expect_days(store, days, "import")
    for day, entries in invent_listings(days):
        record_listing(store, day, entries, "import")
    run_pricer(store)


def invent_listings(days: list[date]) -> Iterator[tuple[date, list[Entry]]]:
    """Each word gets a popularity and a trend of its own, so that prices have somewhere to go."""
    rng, numbers = random.Random(1), count(1)
    text = json.loads(Path(__file__).with_name("demo.json").read_bytes())
    fortunes = {word: (rng.lognormvariate(0, 0.7), rng.gauss(0, 1.2)) for word in launch_words()}
    for position, day in enumerate(days):
        weights = {
            word: base * math.exp(trend * position / len(days)) for word, (base, trend) in fortunes.items()
        }
        yield day, [_invent(rng, text, weights, day, next(numbers)) for _ in range(PAPERS_A_LISTING)]


def _invent(
    rng: random.Random, text: dict[str, Any], weights: dict[Word, float], day: date, number: int
) -> Entry:
    field = rng.choice([word.field for word in weights if word.field in text["categories"]])
    pool = [word for word in weights if word.field == field]
    # Weighted sampling without replacement.
    first, second, third = sorted(pool, key=lambda word: rng.expovariate(weights[word]))[:3]
    slots = {"<a>": first.name, "<b>": second.name, "<c>": third.name, "<n>": str(rng.randint(11, 94))}

    def write(template: str) -> str:
        for slot, value in slots.items():
            template = template.replace(slot, value)
        return template[0].upper() + template[1:]

    return Entry(
        id=f"0000.{number:05d}",
        announced=day,
        type="new",
        title=write(rng.choice(text["titles"])),
        abstract=" ".join(write(rng.choice(choices)) for choices in text["sentences"]),
        authors=[
            f"{rng.choice(text['given'])} {rng.choice(text['family'])}"
            for _ in range(rng.choice([1, 2, 3, 3, 4, 6]))
        ],
        categories=rng.sample(text["categories"][field], rng.choice([1, 1, 2])),
        comments=NOTICE,
    )

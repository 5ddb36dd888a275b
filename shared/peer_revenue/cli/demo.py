"""Invented listings and rivals for `serve --demo`. The papers' ids start with 0000, which no real one's does."""

import json
import math
import random
import secrets
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from peer_revenue.accounts.account import find_account
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.schedule import newest_announced, previous_listing_day
from peer_revenue.cli.stand_ins import run_pricer
from peer_revenue.clock import system_clock
from peer_revenue.features.calls.demo import make_demo_calls
from peer_revenue.features.labs.demo import fill_demo_lab
from peer_revenue.features.trading.membership import sign_up
from peer_revenue.features.trading.trading import Broker
from peer_revenue.market.portfolio import Side
from peer_revenue.market.trade import Terms
from peer_revenue.market.word import Word, launch_words
from peer_revenue.papers.calendar import expect_days
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.stocks import read_stocks
from peer_revenue.store.base import Store

LISTINGS = 45
PAPERS_A_LISTING = 60
# Long enough ago for the craze to have been noticed.
LIVELY_LISTINGS = 18
# The rivals enter at the first of these, and make calls at each. Those of the first have their results.
CALLED_LISTINGS_AGO = (23, 12, 4)
NOTICE = "Invented for the demo: this is not a real paper."


def fill_demo(store: Store) -> None:
    days = [newest_announced(system_clock())]
    while len(days) < LISTINGS:
        days.insert(0, previous_listing_day(days[0]))
    expect_days(store, days, "import")
    text = json.loads(Path(__file__).with_name("demo.json").read_bytes())
    for day, entries in _invent_listings(text, days):
        if day == days[-5]:
            revised = list(_revise(entries, days[-1]))
        record_listing(store, day, entries + (revised if day == days[-1] else []), "import")
        if day == days[-CALLED_LISTINGS_AGO[0]]:
            run_pricer(store)
            _enter_rivals(store, text["rivals"])
            fill_demo_lab(store, text["rivals"], [entry.id for entry in entries], system_clock())
        if day in (days[-ago] for ago in CALLED_LISTINGS_AGO):
            make_demo_calls(store, text["rivals"], entries)
    run_pricer(store)


def _revise(entries: list[Entry], day: date) -> Iterator[Entry]:
    """On that day, one of these papers is withdrawn and another is replaced."""
    again = {"announced": day, "type": "replace", "version": 2}
    yield entries[0].model_copy(update=again | {"comments": f"This paper has been withdrawn. {NOTICE}"})
    abstract = f"{entries[1].abstract} This version corrects the second table, and adds an ablation."
    yield entries[1].model_copy(update=again | {"abstract": abstract})


def _enter_rivals(store: Store, handles: list[str]) -> None:
    rng, broker = random.Random(2), Broker(store, system_clock, offline=True)
    popular = [stock for stock in read_stocks(store) if 10 < stock.quote.index < 100]
    for handle in handles:
        sign_up(store, handle, secrets.token_hex(), "demo", system_clock())
        account = find_account(store, handle)
        for stock in rng.sample(popular, 4):
            side: Side = "buy" if stock.recent[-1] > stock.recent[-10] else "short"
            broker.place(account.id, Terms(ticker=stock.ticker, side=side, amount=240_000), stock.ticker)


def _invent_listings(text: dict[str, Any], days: list[date]) -> Iterator[tuple[date, list[Entry]]]:
    """Each word gets a popularity and a trend of its own, so that prices have somewhere to go."""
    rng, numbers = random.Random(1), count(1)
    extra_rng, extra_numbers = random.Random(3), count(90_001)
    fortunes: dict[Word, tuple[float, float]] = {}
    for field in text["categories"]:
        nouns = [
            word for word in launch_words() if word.field == field and word.name not in text["adjectives"]
        ]
        fortunes |= {word: (1 / rank**0.8, rng.gauss(0, 1.3)) for rank, word in enumerate(nouns, 2)}
    for position, day in enumerate(days):
        progress = position / len(days) - 0.5
        weights = {word: base * math.exp(trend * progress) for word, (base, trend) in fortunes.items()}
        craze = 0.05 if day >= days[-LIVELY_LISTINGS] else 0
        entries = [_invent(rng, text, weights, craze, day, next(numbers)) for _ in range(PAPERS_A_LISTING)]
        # A subject to propose, and a fad that comes with one week's surge of papers and then fades.
        subjects = ["unlisted", *["fad"] * (position >= len(days) - LIVELY_LISTINGS)]
        if day.isocalendar()[:2] == days[-12].isocalendar()[:2]:
            subjects += ["fad"] * 5 + ["craze"] * 2 + [""] * 25
        for name in subjects:
            chosen = text | {"craze": text.get(name)}
            entries.append(_invent(extra_rng, chosen, weights, bool(name), day, next(extra_numbers)))
        yield day, entries


def _invent(
    rng: random.Random, text: dict[str, Any], weights: dict[Word, float], craze: float, day: date, number: int
) -> Entry:
    field = rng.choice(list(weights)).field
    pool = [word for word in weights if word.field == field]
    # Weighted sampling without replacement.
    first, second, third = sorted(pool, key=lambda word: rng.expovariate(weights[word]))[:3]
    slots = {
        "<a>": text["craze"] if rng.random() < craze else first.name,
        "<b>": second.name,
        "<c>": third.name,
        "<j>": rng.choice(text["adjectives"]),
        "<n>": str(rng.randint(11, 94)),
    }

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
        comments=f"{text['comments'][number % len(text['comments'])]} {NOTICE}".strip(),
    )

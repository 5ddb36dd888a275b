"""A month, a quarter and a year, and the surges that make false trends."""

from datetime import date

import pytest

from peer_revenue.features.trends.records import MovingPhrase, PhraseTrends, Week
from peer_revenue.market.bursts import Share
from peer_revenue.market.word import Word
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.holdings import mark_whole
from peer_revenue.papers.intake import record_listing
from peer_revenue.pipeline.by_hand import add_word, set_hidden
from tests.support.catalogue import record
from tests.support.world import entry, few_words


def texts(tag, others, **subjects):
    names = [name.replace("_", " ") for name, papers in subjects.items() for _ in range(papers)]
    written = [(name.title(), f"Seas move. We study {name}.") for name in names] + [("Nets", "Hm.")] * others
    return [
        {"title": one, "abstract": text, "authors": [f"Author {tag} {n}"]}
        for n, (one, text) in enumerate(written)
    ]


def rising(world, period):
    return {one["phrase"]: one for one in world.get(f"/rising?period={period}")["rising"]}


def test_a_quarter_shows_an_older_rise_and_a_month_says_what_came_with_a_surge(world, monkeypatch):
    few_words(monkeypatch, "MEM")
    days = []
    for number in range(90):
        world.day = world.next_day
        days.append(world.day)
        surge = 70 <= number < 80
        papers = texts(
            number,
            12 if surge else 5,
            dune_maps=number >= 30,
            kelp_routing=8 * surge + (number >= 80 and number % 2),
        )
        record_listing(world.store, world.day, [entry(world.day, **one) for one in papers], "import")
    world.price()
    assert (list(rising(world, "month")), "dune maps" in rising(world, "quarter")) == (["kelp routing"], True)
    quarter = world.get("/rising?period=quarter")
    assert [quarter[end] for end in ("earlier_since", "since", "day")] == [str(days[n]) for n in (0, 30, 89)]
    surge = rising(world, "month")["kelp routing"]["surge"]
    assert (surge["since"], surge["until"], surge["lasted"]) == (str(days[70]), str(days[79]), False)
    assert [surge[when]["papers"] for when in ("before", "during", "after")] == [0, 80, 5]
    assert "Faded after the surge" in world.request("GET", "/rising/cs.DC").text
    assert 'href="/rising/math?period=quarter"' in world.request("GET", "/rising?period=quarter").text
    assert "takes 18 whole months" in world.request("GET", "/rising?period=year").text
    assert world.api("GET", "/rising?period=week").status == 422


def test_a_year_counts_the_back_catalogue_and_follows_the_markets_words_between_months(world):
    months = [date(2023 + (8 + n) // 12, (8 + n) % 12 + 1, 1) for n in range(24)]
    for age, month in enumerate(reversed(months)):
        papers = texts(age, 6, kelp_routing=3 * (age < 12), dune_maps=3 * (age >= 12))
        store_metadata(
            world.store, [record(f"{month:%y%m}.{n:05d}", **one) for n, one in enumerate(papers, 1)]
        )
    mark_whole(world.store, months)
    world.index()
    world.settle([entry(world.next_day, **one) for one in texts("new", 5, kelp_routing=8, dune_maps=8)])
    year = world.get("/rising?period=year&category=cs")
    assert (year["earlier_since"], year["since"], year["day"]) == ("2023-09-01", "2024-09-01", "2025-08-31")
    (kelp,), (dune,) = year["rising"], year["falling"]
    assert (kelp["phrase"], dune["phrase"], len(dune["papers"])) == ("kelp routing", "dune maps", 3)
    assert [point["papers"] for point in kelp["points"]] == [0] * 12 + [3] * 12
    assert "1 September 2024 to 31 August 2025" in world.request("GET", "/rising?period=year").text
    word = Word(ticker="KELP", name="kelp routing", forms=("kelp routing",), field="ai")
    add_word(world.store, world.runtime.files, word)
    assert rising(world, "year")["kelp routing"]["ticker"] == "KELP"
    for hidden in (True, False):
        set_hidden(world.store, world.runtime.files, "KELP", hidden=hidden)
        assert bool(rising(world, "year")) != hidden


@pytest.mark.parametrize(
    ("weekly", "surge_week", "lasted"),
    [
        ([8, 8, 8, 40, 11], 3, False),
        ([8, 8, 8, 40, 15], 3, True),
        ([8, 8, 8, 9, 40], 4, None),
        # A fall that is only the end of an earlier surge.
        ([8, 60, 8, 8, 8], 1, False),
        # The surge left its share alone, or came long before the rise.
        ([8, 8, 8, 16, 30], 3, "no surge"),
        ([8, 48, 20, 40, 40], 1, "no surge"),
    ],
)
def test_whether_a_move_came_with_a_surge_and_lasted(weekly, surge_week, lasted):
    totals = [2000 if n == surge_week else 1000 for n in range(5)]
    weeks = [
        Week(monday=date(2025, 9, 1 + 7 * n), total=total, partial=False, surge=n == surge_week)
        for n, total in enumerate(totals)
    ]
    recent, before = (Share(sum(weekly[part]), sum(totals[part])) for part in (slice(3, None), slice(3)))
    phrase = MovingPhrase(
        phrase="kelp", listings=10, recent=recent, before=before, wider=False, weekly=weekly, papers=[]
    )
    surge = PhraseTrends(category="all", since=weeks[3].monday, day=date(2025, 10, 3), weeks=weeks).surge(
        phrase
    )
    assert (surge.lasted if surge else "no surge") == lasted

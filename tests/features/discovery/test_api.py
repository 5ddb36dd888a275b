import csv
import io
from decimal import Decimal

import pytest

from peer_revenue.features.words.pages import on_board
from peer_revenue.market.word import Word
from peer_revenue.papers.stocks import find_stock
from peer_revenue.pipeline.by_hand import add_word
from tests.support.world import entry


def moves(world, query):
    trends = world.get(f"/trends{query}")
    return [[mover["ticker"] for mover in trends[way]] for way in ("rising", "falling")]


def test_a_new_listing_names_the_papers_that_caused_it(market):
    (listing,) = market.get("/new-listings")["listings"]
    assert (listing["ticker"], listing["by_hand"], listing["groups"]) == ("KELP", False, 40)
    assert listing["recent"] == {"papers": 40, "total": 400, "per_thousand": "100.0000"}
    assert listing["before"]["papers"] == 2
    assert {paper["title"] for paper in listing["papers"]} == {"Kelp Routing in α Steps", "Kelp Routing"}
    assert all(market.get(f"/papers/{paper['id']}")["words"] for paper in listing["papers"])


def test_new_listings_are_paged(market):
    add_word(
        market.store,
        market.runtime.files,
        Word(ticker="TIDE", name="tides", forms=("tide tables",), field="maths"),
    )
    first = market.get("/new-listings?limit=1")
    second = market.get(f"/new-listings?limit=1&cursor={first['next']}")
    assert [page["listings"][0]["ticker"] for page in (first, second)] == ["TIDE", "KELP"]
    assert second["next"] is None


def test_each_category_has_its_own_rising_and_falling(market):
    assert moves(market, "?category=cs.ai") == [["RSNG"], []]
    assert moves(market, "?category=cs.DC") == [[], ["MEM"]]
    assert moves(market, "?category=cs") == moves(market, "") == [["RSNG", "KELP"], ["MEM"]]
    assert moves(market, "?category=math.NA") == moves(market, "?category=hep-th") == [[], []]


def test_a_young_store_claims_no_trend(world):
    for papers in (0, 0, 25, 25, 25):
        world.settle(reasoning=papers)
    assert world.get("/trends")["earlier_listings"] == 0
    assert moves(world, "") == [[], []]


def test_the_fields_of_a_word_count_cross_lists_and_cover_a_new_word(market):
    day = market.next_day
    market.settle(
        [
            entry(day, abstract="Kelp routing.", categories=["hep-th", "cs.NI"]),
            entry(day, categories=["hep-th"]),
        ]
    )
    found = market.get("/words/$kelp/fields")
    assert (found["listings"], found["papers"]) == (20, 39)
    assert [(row["category"], row["papers"], row["total"]) for row in found["fields"]] == [
        ("cs.NI", 39, 39),
        ("hep-th", 1, 2),
    ]


def test_a_comparison_and_its_csv_hold_the_same_histories(market):
    query = "?words=mem,%20$KELP,MEM&listings=3"
    words = market.get(f"/compare{query}")["words"]
    assert [word["ticker"] for word in words] == ["MEM", "KELP"]
    assert words[1]["history"] == market.get("/words/KELP/history")["history"][-3:]
    reply = market.api("GET", f"/compare.csv{query}")
    assert reply.headers["Content-Type"].startswith("text/csv")
    assert list(csv.DictReader(io.StringIO(reply.text))) == [
        {"ticker": word["ticker"], "stepped_from": ""}
        | {name: "" if value is None else str(value) for name, value in word["history"][at].items()}
        for at in range(3)
        for word in words
    ]


@pytest.mark.parametrize(
    ("target", "status", "field"),
    [
        ("/compare", 422, "words"),
        ("/compare?words=,", 422, "words"),
        ("/compare.csv?words=AA,BB,CC,DD,EE,FF", 422, "words"),
        ("/compare?words=MEM,NOPE", 404, "ticker"),
        ("/compare?words=MEM&listings=0", 422, "listings"),
        ("/trends?category=zz.top", 404, "category"),
        ("/words/NOPE/fields", 404, "ticker"),
        ("/new-listings?cursor=x", 422, "cursor"),
    ],
)
def test_a_bad_request_names_its_cause(world, target, status, field):
    reply = world.api("GET", target)
    assert reply.status == status
    assert reply.json["field"] == field


def test_a_long_dormant_word_leaves_the_board_unless_held_and_stays_in_the_api(market):
    unused = find_stock(market.store, "PRMT")
    assert not on_board(unused)
    assert market.get("/words/PRMT")["dormant"]
    assert on_board(find_stock(market.store, "MEM"))
    for change in (
        {"held": 1},
        {"queued": 1},
        {"recent": unused.recent[1:]},
        {"recent": [Decimal(1), *unused.recent[1:]]},
    ):
        assert on_board(unused.model_copy(update=change))

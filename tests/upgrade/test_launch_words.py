from decimal import Decimal

import pytest

from peer_revenue.features.trading.audit import run_audit
from peer_revenue.features.trading.settlement import begin_settlement
from peer_revenue.market.word import Word
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.stocks import find_stock, read_stocks, recent_history
from peer_revenue.upgrade.launch_words import add_new_launch_words
from peer_revenue.upgrade.runner import upgrade_store
from tests.support.memory import MemoryStore
from tests.support.world import World, entry, few_words, listing


def play(world):
    world.settle(
        [*listing(world.next_day, branes=3, reasoning=2), entry(id="2509.70001", abstract="On branes.")]
    )
    replaced = entry(world.next_day, id="2509.70001", type="replace", abstract="On memory.")
    world.settle([*listing(world.next_day, branes=1), replaced])
    world.settle(branes=6)


def as_in_format_1(store):
    for stock in read_stocks(store):
        stock.own_half_life_since = None
        store.write([stock.put()])


def test_a_store_gains_a_word_as_if_it_had_always_had_it(monkeypatch):
    few_words(monkeypatch, "RSNG", "BRANE")
    play(always := World(MemoryStore()))
    few_words(monkeypatch, "RSNG")
    play(world := World(MemoryStore()))
    as_in_format_1(world.store)
    few_words(monkeypatch, "RSNG", "BRANE")
    list(add_new_launch_words(world.store, None))

    history = recent_history(world.store, "BRANE", 9)
    assert [point.papers for point in history] == [4, 1, 6]
    assert history == recent_history(always.store, "BRANE", 9)
    assert find_stock(world.store, "BRANE").put().body == find_stock(always.store, "BRANE").put().body
    papers = world.get("/papers?word=BRANE")["papers"]
    assert len(papers) == 10
    assert all("BRANE" in paper["abstract_html"] for paper in papers)
    assert world.order(world.sign_up(), "buy", 1, "BRANE").json["status"] == "filled"


def test_a_night_that_was_under_way_is_counted_for_the_new_words(world, monkeypatch):
    few_words(monkeypatch, "RSNG")
    world.settle(branes=3)
    record_listing(world.store, day := world.next_day, listing(day, branes=7), "import")
    begin_settlement(world.store, read_calendar(world.store), day, 25, {})
    as_in_format_1(world.store)
    few_words(monkeypatch, "RSNG", "BRANE")
    list(add_new_launch_words(world.store, None))
    world.price()
    assert [point.papers for point in recent_history(world.store, "BRANE", 9)] == [3, 7]
    assert find_stock(world.store, "BRANE").open_until == find_stock(world.store, "RSNG").open_until


def test_a_stores_own_word_keeps_its_ticker_and_its_forms(released_store, monkeypatch):
    own = find_stock(released_store, "KELP").word
    new = [
        Word(ticker="KELP", name="seaweed", forms=("seaweed", "kelp routing"), field="biology"),
        Word(ticker="ROUTE", name="kelp routing", forms=("Kelp-routing", "kelp routes"), field="biology"),
    ]
    monkeypatch.setattr("peer_revenue.papers.stocks.launch_words", lambda: new)
    upgrade_store(released_store)
    words = {stock.ticker: stock.word for stock in read_stocks(released_store)}
    assert (words["KELP"], words["KELP2"].forms, "ROUTE" in words) == (own, ("seaweed",), False)


def test_earlier_history_stays_and_the_next_settlement_takes_the_words_own_half_life(released_store, game):
    before = {stock.ticker: stock.quote for stock in read_stocks(released_store)}
    history = recent_history(released_store, "MEM", 99)
    upgrade_store(released_store)
    assert find_stock(released_store, "MEM").quote == before["MEM"]
    game.play(released_store).settle(memory=0)
    assert recent_history(released_store, "MEM", 99)[:-1] == history
    half_life = before["MEM"].half_life
    assert half_life > 25
    kept = 2 ** (Decimal(-1) / half_life)
    assert find_stock(released_store, "MEM").quote.used == pytest.approx(kept * before["MEM"].used)
    assert run_audit(released_store).differences == []

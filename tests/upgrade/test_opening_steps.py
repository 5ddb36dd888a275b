from datetime import date, timedelta
from decimal import Decimal, localcontext
from itertools import count

import pytest

from peer_revenue.features.discovery.new_words import NewWord, why_added
from peer_revenue.market.bursts import Share
from peer_revenue.market.quote import EXACT, HALF_LIFE, STORED_PLACES, Quote, decay
from peer_revenue.market.word import Word
from peer_revenue.papers.stocks import HistoryPoint, Stock, find_stock, recent_history
from peer_revenue.store.retry import write_all
from peer_revenue.upgrade.opening_steps import separate_opening_steps
from tests.support.memory import MemoryStore
from tests.support.stores import Killed, contents, dying

ADDED = date(2025, 9, 30)
DECAY = decay(HALF_LIFE)


def format_1(*, since, by_hand=False, filled=True, **fields):
    """A word in 5 of every 1,000 papers, which opened at an index of 10 and has settled `since` times since."""
    quote, points = Quote(), []
    for age in range(-24, since + 1):
        with localcontext(EXACT):
            total = (DECAY * quote.total + 1000).quantize(STORED_PLACES)
            used = (DECAY * quote.used + 5 if age else total / 100).quantize(STORED_PLACES)
        quote = Quote(used=used, total=total)
        if not age:
            opening = quote
        points.append(HistoryPoint.at("KELP", ADDED + timedelta(days=age), 5, 1000, quote))
    word = Word(ticker="KELP", name="kelp", forms=("kelp",), field="biology")
    recent = [point.index for point in points[-21:]]
    stock = Stock(
        word=word, listed=ADDED, day=points[-1].day, quote=quote, opening=opening, recent=recent, **fields
    )
    facts = {"recent": Share(100, 20_000), "before": Share(0, 0), "groups": 9, "causes": [], "filled": filled}
    new_word = NewWord(day=ADDED, ticker="KELP", name="kelp", by_hand=by_hand, opening_index=10, **facts)
    store = MemoryStore()
    write_all(store, [record.put() for record in (stock, new_word, *points[0 if filled else 25 :])])
    return store


def upgraded(store):
    assert list(separate_opening_steps(store, None)) == ["KELP"]
    return find_stock(store, "KELP"), recent_history(store, "KELP", 100)


@pytest.mark.parametrize("kind", [{}, {"by_hand": True, "movements": 2}, {"by_hand": True, "queued": 1}])
def test_the_step_leaves_the_changes_and_the_quote_stays(kind):
    store = format_1(since=3, **kind)
    before, points_before = find_stock(store, "KELP"), recent_history(store, "KELP", 3)
    stock, points = upgraded(store)
    assert (stock.quote, stock.opening, points[-3:]) == (before.quote, before.opening, points_before)
    assert stock.trend == [before.recent[-1]] * 21
    assert stock.last_move == before.recent[-2:]
    assert [(point.price, point.stepped_from) for point in points[:25]] == [(None, None)] * 24 + [(10, 5)]


def test_a_step_twenty_listings_ago_changes_only_the_history():
    store = format_1(since=20)
    recent = find_stock(store, "KELP").recent
    stock, points = upgraded(store)
    assert (stock.trend, stock.papers_only, points[24].stepped_from) == (recent, None, 5)


def test_a_word_added_by_hand_and_never_traded_returns_to_its_papers_index():
    store = format_1(since=3, by_hand=True)
    stock, points = upgraded(store)
    assert stock.trend == [5] * 21
    assert stock.quote.index == pytest.approx(Decimal(5))
    assert why_added(store, stock).opening_index == 5
    assert [(point.index, point.price, point.stepped_from) for point in points[24:]] == [(5, 5, None)] * 4


def test_a_word_whose_history_is_not_yet_written_keeps_only_its_moves_since():
    stock, points = upgraded(format_1(since=2, filled=False))
    assert stock.trend == [10, *(point.index for point in points)]


@pytest.mark.parametrize("by_hand", [False, True])
def test_it_can_be_killed_at_any_write_and_repeated(by_hand):
    upgraded(clean := format_1(since=3, by_hand=by_hand))
    for write_number in count(1):
        store = format_1(since=3, by_hand=by_hand)
        try:
            upgraded(dying(store, write_number))
            break
        except Killed:
            upgraded(store)
        assert contents(store) == contents(clean)
    assert write_number > 2
    upgraded(store)
    assert contents(store) == contents(clean)

"""Kelp routing opens at a forecast on the 40th listing. No change may count that step as a move in papers."""

import csv
import io
import runpy
from pathlib import Path

import pytest
from lxml import html

from peer_revenue.features.trading.audit import run_audit
from peer_revenue.market.quote import Quote
from peer_revenue.market.word import Word
from peer_revenue.papers.stocks import find_stock
from peer_revenue.pipeline.by_hand import add_word
from peer_revenue.web.formats import percent


def papers_alone(world, ticker):
    quote, indexes = Quote(), []
    for point in world.get(f"/words/{ticker}/history")["history"]:
        quote = quote.settled(point["papers"], point["total"])
        indexes.append(float(quote.index))
    return indexes


def read(world, target):
    return html.fromstring(world.request("GET", target).text)


def on_the_board(world, ticker):
    """Its changes over 1 listing and over 20."""
    return read(world, "/market").xpath(
        f"//tr[@data-quote='{ticker}']/td[position() = 4 or position() = 5]/span/text()"
    )


def test_on_the_day_it_opens_every_change_is_that_of_its_papers(market):
    papers, word = papers_alone(market, "KELP"), market.get("/words/KELP")
    assert float(word["index"]) > 1.1 * papers[-1]
    day, month = papers[-1] / papers[-2] - 1, papers[-1] / papers[-21] - 1
    assert on_the_board(market, "KELP") == [percent(day), percent(month)]
    assert float(word["index"]) / float(word["previous_index"]) - 1 == pytest.approx(day, abs=1e-4)
    assert [float(index) / float(word["index"]) for index in word["recent"]] == pytest.approx(
        [index / papers[-1] for index in papers[-21:]], abs=1e-4
    )
    page = read(market, "/words/KELP")
    assert page.xpath("//dl/div[position() > 3]//span/text()") == [percent(day), percent(month)]
    assert f"index {percent(day)}" in page.xpath("//header[@class='day']")[0].text_content()
    assert percent(month) in read(market, "/compare?words=KELP").xpath("//tbody//span/text()")


def test_afterwards_a_change_is_the_papers_while_it_spans_the_step_and_then_the_index(market, settle_more):
    def changes(since):
        index = [float(point["index"]) for point in market.get("/words/KELP/history")["history"]]
        month = since or index
        return [percent(index[-1] / index[-2] - 1), percent(month[-1] / month[-21] - 1)]

    settle_more(market, 19)
    assert on_the_board(market, "KELP") == changes(papers_alone(market, "KELP")) != changes(None)
    settle_more(market, 1)
    assert on_the_board(market, "KELP") == changes(None)
    assert find_stock(market.store, "KELP").papers_only is None
    assert run_audit(market.store).differences == []


def test_the_example_bot_sees_the_rise_in_papers(market, settle_more):
    settle_more(market, 10)
    rise = runpy.run_path(str(Path(__file__).parents[3] / "examples/trend_bot.py"))["rise"]
    papers = papers_alone(market, "KELP")
    assert float(rise(market.get("/words/KELP"))) == pytest.approx(papers[-1] / papers[-21] - 1, abs=1e-3)


def test_the_chart_and_the_csv_mark_the_step_and_have_no_price_before_it(market):
    papers = papers_alone(market, "KELP")[-1]
    *earlier, opened = csv.DictReader(io.StringIO(market.api("GET", "/compare.csv?words=KELP").text))
    assert {(row["price"], row["stepped_from"]) for row in earlier} == {("", "")}
    assert (opened["price"], opened["stepped_from"]) == (opened["index"], f"{papers:.4f}")
    for target in ("/words/KELP", "/compare?words=KELP,MEM"):
        (chart,) = read(market, target).xpath("//figure[@class='chart']")
        # On the first line only, and on the last day.
        assert [line.xpath("line[@class='step']/@x1") for line in chart.xpath(".//g")] == [["100.0%"], []]
        assert f"Its papers gave {papers:.2f}, and it opened at an estimate" in chart.text_content()


def test_a_word_added_by_hand_has_no_step(market):
    add_word(
        market.store,
        market.runtime.files,
        Word(ticker="TIDE", name="tides", forms=("tide tables",), field="maths"),
    )
    history, word = market.get("/words/TIDE/history")["history"], market.get("/words/TIDE")
    assert word["index"] == f"{papers_alone(market, 'TIDE')[-1]:.4f}"
    assert word["recent"] == [point["index"] for point in history[-21:]]
    assert [(point["price"], point.get("stepped_from")) for point in history[-2:]] == [
        (None, None),
        (word["index"], None),
    ]

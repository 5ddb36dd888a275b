import csv
from urllib.parse import urlencode

import pytest
from lxml import etree, html

from peer_revenue.features.finding.search_form import split_terms
from tests.support.world import entry, listing

pytestmark = pytest.mark.usefixtures("few_launch_words")


@pytest.fixture
def weeks(world):
    """A whole week and a Monday. Each day has ten papers in cs.DC, and one about gossip in cs.LG."""
    for gossip in (1, 1, 1, 1, 1, 4):
        day = world.next_day
        other = entry(day, abstract="On gossip.", categories=["cs.LG"])
        world.settle([*listing(day, 10, gossip=gossip, reasoning=2), other])
    return world


def get(world, path, status=200, **fields):
    reply = world.request("GET", f"{path}?{urlencode(fields)}")
    assert reply.status == status, reply.text
    return reply


def test_a_comma_separates_phrases_except_between_quotation_marks():
    assert split_terms('a b, au:"Ruiz Vega, M.",, a b, lone " quote', lambda name: False) == [
        "a b",
        'au:"Ruiz Vega, M."',
        'lone " quote',
    ]


def test_a_search_draws_its_counts_and_leads_to_the_same_curve(weeks):
    page = html.fromstring(get(weeks, "/search", q="gossip OR reasoning, about", category="cs.DC").text)
    counts = page.xpath("//figure//rect/title/text()")
    assert counts[-1] == "8 Sep 2025: 4 of 10 papers, or 400.0 per 1,000"
    larger = html.fromstring(weeks.request("GET", page.xpath("//figcaption/a/@href")[0]).text)
    assert larger.xpath("//figure//rect/title/text()") == counts


def test_phrases_are_compared_within_a_category_on_the_page_in_csv_and_in_svg(weeks):
    page = html.fromstring(get(weeks, "/curve", q="gossip, $rsng", category="cs.dc", by="week").text)
    table = [[cell.text_content() for cell in row] for row in page.xpath("//tbody/tr")]
    assert table == [["8 Sep 2025 in part", "4", "2", "10"], ["1 Sep 2025", "5", "10", "50"]]
    assert page.xpath("//figure//a/@data-ticker") == ["RSNG"]
    image, data = (weeks.request("GET", href) for href in page.xpath("//main//a[@class='button']/@href"))
    assert list(csv.reader(data.text.splitlines()))[1:3] == [
        ["gossip", "cs.DC", "2025-09-01", "5", "50", "100.000", "43.475", "213.605", "false", "0"],
        ["gossip", "cs.DC", "2025-09-08", "4", "10", "400.000", "168.178", "687.330", "true", "0"],
    ]
    assert image.headers["Content-Type"].startswith("image/svg+xml")
    words = " ".join(" ".join(etree.fromstring(image.text).xpath("//*[name()='text']//text()")).split())
    for part in (
        "gossip · 9 papers",
        "($RSNG) · 12 papers",
        "60 papers dated to the day and held for Distributed Computing",
        "part weeks",
    ):
        assert part in words
    embedded = html.fromstring(page.xpath("string(//p[@class='snippet']/code)")).find("img").get("src")
    assert weeks.request("GET", embedded.removeprefix("https://example.org")).text == image.text


def test_a_name_with_a_comma_is_one_curve(world):
    world.settle(
        [entry(authors=["Xin Eric Wang"]), entry(abstract="Wang, Xin Eric and BERT", authors=["Al Wu"])]
    )
    for typed, labels in {
        "Wang, Xin Eric, BERT, GPT": ["Wang, Xin Eric", "BERT", "GPT"],
        "au:Ulm, T, au:Wu, au:Wang": ["au:Ulm, T", "au:Wu", "au:Wang"],
    }.items():
        assert (
            html.fromstring(get(world, "/curve", q=typed).text).xpath("//ul[@class='key']//b/text()")
            == labels
        )


def test_a_figure_counts_the_papers_of_the_periods_that_it_draws(weeks):
    old = entry(weeks.next_day, id="1903.00001", type="cross", abstract="Gossip.")
    weeks.settle([old, *listing(weeks.next_day, 4)])
    caption = etree.fromstring(get(weeks, "/curve/chart.svg", q="gossip", by="month").text).findtext(
        "{*}desc"
    )
    assert "Out of 70 papers held for all categories, September 2025 to September 2025" in caption
    assert "Not drawn: 1 matching paper" in caption


def test_a_phrase_stays_text_in_every_export(weeks):
    phrase = '=1+1 "</text><script>\x01&'
    svg = etree.fromstring(get(weeks, "/curve/chart.svg", q=phrase).text)
    assert '=1+1 "</text><script>&' in svg.findtext("{*}title")
    assert list(csv.reader(get(weeks, "/curve/data.csv", q=phrase).text.splitlines()))[1][0] == f"'{phrase}"
    code = html.fromstring(get(weeks, "/curve", q=phrase).text).xpath("string(//p[@class='snippet']/code)")
    assert [element.tag for element in html.fromstring(code.replace("\x01", "")).iter()] == ["a", "img"]


def test_a_chart_refuses_with_the_cause(weeks):
    for path in ("/curve", "/curve/data.csv", "/curve/chart.svg"):
        assert "up to 5 phrases, not 6" in get(weeks, path, 422, q="a,b,c,d,e,f").text
        assert "day, week, month or year" in get(weeks, path, 422, q="a", by="hour").text
    assert "at least one phrase" in get(weeks, "/curve/data.csv", 422).text
    assert "Nothing to chart" in get(weeks, "/curve", q="a", category="math.CO").text

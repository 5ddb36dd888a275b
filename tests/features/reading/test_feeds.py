import feedparser
import pytest
from lxml import etree, html

from tests.support.world import entry, listing

pytestmark = pytest.mark.usefixtures("few_launch_words")


def feed(world, target):
    reply = world.request("GET", target)
    assert (reply.status, reply.headers["Content-Type"]) == (200, "application/atom+xml; charset=utf-8")
    return etree.fromstring(reply.text.encode())


def ids(atom):
    return [one.text.removeprefix("https://arxiv.org/abs/") for one in atom.findall("{*}entry/{*}id")]


@pytest.mark.parametrize(
    ("target", "query"),
    [
        ("/papers/cs.dc/feed.atom", "category=cs.DC"),
        ("/words/rsng/feed.atom", "word=RSNG"),
        ("/feed.atom?watch=cs.LG,RSNG", "word=RSNG"),
        ("/feed.atom", ""),
    ],
)
def test_a_feed_has_the_papers_of_its_page(site, target, query):
    atom = feed(site, target)
    assert ids(atom) == [paper["id"] for paper in site.get(f"/papers?{query}")["papers"]]
    assert atom.findtext("{*}updated") == "2025-09-02T00:00:00+00:00"
    assert atom.find("{*}link[@rel='self']").get("href").startswith("https://example.org/")


def test_a_feed_holds_the_whole_of_a_busy_day(world):
    world.settle(listing(world.next_day, 130))
    assert len(ids(feed(world, "/papers/cs.DC/feed.atom"))) == 130


def test_a_paper_cross_listed_later_is_in_a_feed_once(world):
    world.settle([entry(id="2508.00001")])
    world.settle([entry(world.next_day, id="2508.00001", type="cross", categories=["cs.DC", "cs.LG"])])
    assert ids(feed(world, "/feed.atom")) == ["2508.00001"]


def test_a_feed_keeps_text_as_text_and_maths_as_maths(world):
    world.settle([entry(title="A <b> & ]]> \x0b", abstract="If <script> then $x^2$.", authors=["<i>\x01"])])
    (item,) = feed(world, "/feed.atom").findall("{*}entry")
    summary = html.fromstring(item.findtext("{*}summary"))
    assert item.findtext("{*}title") == "A <b> & ]]>"
    assert summary.xpath("//math/msup")
    assert not summary.xpath("//script")


def read(world, target="/feed.atom"):
    parsed = feedparser.parse(world.request("GET", target).text)
    assert not parsed.bozo
    return parsed


def test_a_feed_ends_with_a_whole_day_and_links_to_the_days_before(world):
    for papers in (5, 60, 30):
        world.settle(listing(world.next_day, papers))
    first = read(world)
    (following,) = (link.href for link in first.feed.links if link.rel == "next")
    second = read(world, following.removeprefix("https://example.org"))
    assert (len(first.entries), len(second.entries)) == (90, 5)


@pytest.mark.parametrize(
    "limit", [("web.atom.MOST_BYTES", 30_000), ("features.reading.feeds.MOST_ENTRIES", 55)]
)
def test_a_feed_says_how_many_papers_did_not_fit_and_where_they_are(world, monkeypatch, limit):
    monkeypatch.setattr(f"peer_revenue.{limit[0]}", limit[1])
    papers = listing(world.next_day, 90)
    world.settle(papers)
    notice, *entries = read(world, "/papers/cs.DC/feed.atom").entries
    assert notice.title == f"{90 - len(entries)} more papers from Monday 1 September did not fit in this feed"
    page = html.fromstring(world.request("GET", notice.link.removeprefix("https://example.org")).text)
    shown = [one.id.rpartition("/")[2] for one in entries] + page.xpath("//article/@data-id")
    assert shown == [paper.id for paper in papers]


@pytest.mark.parametrize(
    ("tex", "stripped"),
    [
        (r"\frac{a+b}{c} \le x^{2}_i", "(a+b)/c≤x_i^2"),
        (r"\sqrt{n}", "√n"),
        (r"10^{-3}", "10^(−3)"),
        (r"\frac{1}{2}x \sqrt[3]{n+1}", "1/2 x(n+1)^(1/3)"),
        (r"O(n \log n) f'", "O(n log n)f′"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1 2; 3 4)"),
    ],
)
def test_a_formula_reads_correctly_with_its_mathml_and_without(world, tex, stripped):
    world.settle([entry(id="2509.00011", abstract=f"So ${tex}$.")])
    summary = html.fromstring(read(world).entries[0].summary)
    assert summary.text_content().replace("\u2061", "") == f"So {stripped}."
    # What a reader that keeps MathML shows is what the site shows.
    etree.strip_elements(summary, "mpadded", with_tail=False)
    page = html.fromstring(world.request("GET", "/abs/2509.00011").text)
    assert summary.xpath("string(//math)") == page.xpath("string(//math)")
    assert not summary.xpath("//mspace/*")
    assert all(len(pair) == 2 for pair in summary.xpath("//mfrac | //msup | //mroot"))


def test_a_feed_marks_a_withdrawal_as_a_change(world):
    world.settle([entry(id="2509.00012")])
    before = read(world).entries[0]
    reason = "Withdrawn: <lemma> 3 is false"
    world.settle([entry(world.next_day, id="2509.00012", type="replace", version=2, comments=reason)])
    after = read(world).entries[0]
    assert (before.title, after.title) == ("A title", "[Withdrawn] A title")
    assert reason in html.fromstring(after.summary).text_content()
    assert after.updated > before.updated

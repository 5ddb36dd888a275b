"""Every count equals the total of the page that it links to, whatever was searched for."""

import csv
import random
import re
from datetime import date
from urllib.parse import urlencode

import feedparser
import pytest
from lxml import html

from peer_revenue.features.mail.composing import Composer
from peer_revenue.search.interests import Interests
from tests.support.world import MONDAY, entry

pytestmark = pytest.mark.usefixtures("few_launch_words")

NAMES = [
    "Ada Nemo",
    "A. Nemo",
    "Ada B. Nemo",
    "Jörg Müller",
    "Joerg Mueller",
    "Xin Eric Wang",
    "Xin Wang",
    "Plato",
]
WORDS = ["zebra", "okapi", "AdS", "ads", "A* search", "fine-tuning", "finetuning", "ICML 2025", "not"]
CATEGORIES = ["cs.DC", "cs.RO", "hep-th", "cs.IT"]
PIECES = [
    *NAMES,
    *WORDS * 2,
    *(
        "Nemo, A.",
        "Wang, Xin Eric",
        "au:Nemo, A",
        "au:Mueller",
        "et al.",
        "zeb*",
        '"zebra okapi"',
        "(zebra OR ads)",
    ),
    *(
        "-okapi",
        "OR",
        "NOT",
        "2025",
        "September 2025",
        "(cs.RO)",
        "cat:hep*",
        "submittedDate:[20250902 TO 20250903]",
    ),
    "Nemo, A. (2025). Quills 𝑘 -means. Marsh Press.",
]
SCOPES = [{}, {}, {"category": "cs.RO"}, {"category": "math"}, {"from": "2025-09-02"}, {"to": "2025-09-02"}]


@pytest.fixture
def chance(world):
    """Three listings. Some of their papers are cross-lists, and so known only by their month."""
    chance = random.Random(5)
    for _ in range(3):
        papers = [
            entry(
                world.next_day,
                title=chance.choice(["A title", "Another", "Quills $k$-means"]),
                abstract=" ".join(chance.sample(WORDS, 5)),
                authors=chance.sample(NAMES, 3),
                categories=chance.sample(CATEGORIES, 2),
                type="cross" if n < 3 else "new",
                **({"id": f"{chance.choice([1903, 2508])}.{chance.randrange(10**5):05d}"} if n < 1 else {}),
            )
            for n in range(14)
        ]
        world.settle(papers)
    return chance


def read(world, target):
    reply = world.request("GET", target.removeprefix("https://example.org"))
    assert reply.status == 200, target
    return html.fromstring(reply.text)


def number(text):
    return int(found[0]) if (found := re.search(r"\d+", text)) else 0


def total(page):
    return number(page.xpath("string(//main//header//strong | //nav[@class='order']/a[@aria-current])"))


def counts_on(page):
    """By kind, each count and where it leads."""
    for row in page.xpath("//aside//li[span[@class='flat']]"):
        yield "category", row.findtext("span"), row.find("a").get("href")
    for kind, path in {
        "author": "//aside//a[@class='count']",
        "curve": "//ul[@class='key']//a[starts-with(@href, '/search')]",
        "elsewhere": "//div[@class='empty']/h2/a[contains(., ' paper')]",
        "tab": "//nav[@aria-label='How the name matches']/a",
    }.items():
        yield from ((kind, link.text, link.get("href")) for link in page.xpath(path))


def counts_for(world, mail, text, scope):
    address = urlencode({"q": text, **scope})
    page, here = read(world, f"/search?{address}"), f"/search?{address}"
    yield from counts_on(page)
    yield "api", world.get(here)["total"], here
    curve = world.get(f"/curve?{address}&by=week")
    yield "weeks", sum(point["papers"] for point in curve["points"]) + curve["undated"], here
    for href in page.xpath("//figcaption/a/@href"):
        [(kind, papers, _)] = shown = list(counts_on(read(world, href)))
        yield from [*shown, (kind, papers, here)]
        data = href.replace("/curve", "/curve/data.csv").split("&by=")[0] + "&by=week"
        rows = list(csv.DictReader(world.request("GET", data).text.splitlines()))
        yield "csv", sum(int(one["papers"] or 0) for one in rows) + int(rows[0]["undated"]), here
    entries = feedparser.parse(world.request("GET", f"/search/feed.atom?{address}").text).entries
    yield ("feed's rest", entries[0].title, entries[0].link) if entries[8:] else ("feed", len(entries), here)
    watched = page.xpath("//header//@data-value")[0]
    if not {"from", "to"} & scope.keys():
        yield "watch", total(page), f"/search/watched?{urlencode({'searches': watched})}"
    days = world.api("POST", "/recommendations/watched", {"searches": [watched]}).json["counts"][watched]
    for seen in days:
        new = sum(papers for day, papers in days.items() if day >= seen)
        yield "new", new, f"/search?{urlencode({'q': watched, 'from': seen, 'undated': 'no'})}"
    for since in (MONDAY, date(2025, 9, 2)):
        for section in mail.sections(Interests(searches=[watched]), since)[1:]:
            yield from [("mail", *section.more)] if section.more else []


def test_every_count_is_the_total_of_the_page_that_it_links_to(world, chance, monkeypatch):
    monkeypatch.setattr("peer_revenue.features.finding.watching.MOST_ENTRIES", 8)
    counts = [one for name in NAMES[:4] for one in counts_on(read(world, f"/authors/{name}"))]
    counts += counts_on(read(world, "/authors/Ada Nemo?match=initials"))
    mail = Composer(world.runtime, world.day)
    counts += counts_for(world, mail, "zebra", {"to": "2018"})
    for _ in range(25):
        text = " ".join(chance.sample(PIECES, chance.choice([1, 1, 2, 3])))
        counts += counts_for(world, mail, text, chance.choice(SCOPES))
    totals = {href: total(read(world, href)) for href in {href for _, _, href in counts}}
    assert [(*one, totals[one[2]]) for one in counts if number(str(one[1])) != totals[one[2]]] == []
    assert len({kind for kind, papers, _ in counts if papers}) == 13


@pytest.mark.parametrize("most", [3, 5, 16])
def test_a_lists_feed_counts_the_papers_that_its_link_leads_to(world, chance, monkeypatch, most):
    monkeypatch.setattr("peer_revenue.features.reading.feeds.FEWEST_ENTRIES", most - 1)
    monkeypatch.setattr("peer_revenue.features.reading.feeds.MOST_ENTRIES", most)
    feeds = [f"/papers/{name}/feed.atom" for name in (*CATEGORIES, "cs", "math")]
    feeds += ["/feed.atom", *(f"/feed.atom?watch={','.join(chance.sample(CATEGORIES, 2))}" for _ in range(4))]
    checked = 0
    for address in feeds:
        entries = feedparser.parse(world.request("GET", address).text).entries
        for rest in (one for one in entries if "did not fit" in one.title):
            day = read(world, rest.link).xpath("//section[@data-day]")[0]
            ids = day.xpath(".//*[contains(@class, 'paper')]/@data-id")
            assert number(rest.title) == len(ids), address
            assert not any(one.link.endswith(tuple(ids)) for one in entries if one is not rest), address
            checked += 1
    assert checked

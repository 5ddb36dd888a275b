"""What is rising in a field, by any phrase."""

from peer_revenue.papers.intake import record_listing
from tests.support.world import entry


def phrases(world, query=""):
    found = world.get(f"/rising{query}")
    return [[one["phrase"] for one in found[way]] for way in ("rising", "falling")]


def test_a_phrase_rises_with_the_curve_of_its_search_and_one_groups_phrase_does_not(market):
    assert phrases(market) == phrases(market, "?category=CS") == [["kelp routing"], []]
    assert phrases(market, "?category=math.NA") == phrases(market, "?category=hep-th") == [[], []]
    (kelp,) = market.get("/rising")["rising"]
    assert (kelp["ticker"], kelp["recent"]["papers"], kelp["before"]["papers"]) == ("KELP", 40, 2)
    curve = market.get("/curve?by=week&q=%22kelp+routing%22")["points"]
    assert [(one["period"], one["papers"], one["total"]) for one in kelp["points"]] == [
        (one["period"], one["papers"], one["total"]) for one in curve
    ]
    assert len(kelp["papers"]) == 3
    page = market.request("GET", "/rising/cs").text
    assert all(f'href="/abs/{paper["id"]}"' in page for paper in kelp["papers"])
    assert 'href="/search?q=%22kelp+routing%22&amp;category=cs"' in page
    assert market.api("GET", "/rising?category=zz.top").refusal == (404, "unknown_category")
    assert market.request("GET", "/rising/zz.top").status == 404


def test_a_young_store_says_so_and_then_shows_a_falling_topic_but_no_style(world):
    def listing(number):
        day, early = world.day, number < 10
        texts = [("Nets", "Nothing to see.")] * 6
        texts += [("Tide Tables: https://tides.example.org", "Seas move. We read tide tables.")] * (3 * early)
        texts += [("A Paired Study of Nets", "We run a paired study of nets.")] * (3 * (not early))
        return [
            entry(day, title=title, abstract=abstract, authors=[f"Author {number} {n}"])
            for n, (title, abstract) in enumerate(texts)
        ]

    def arrive(number):
        world.day = world.next_day
        record_listing(world.store, world.day, listing(number), "import")

    arrive(0)
    world.price()
    assert world.get("/rising")["listings"] == 0
    assert "Too little history" in world.request("GET", "/rising").text
    for number in range(1, 30):
        arrive(number)
    world.price()
    assert phrases(world, "?category=cs.DC") == [[], ["tide tables"]]
    page = world.request("GET", "/rising/cs.DC").text
    assert "Tide Tables: <span " in page and '<a href="https://tides' not in page
    margin = world.request("GET", "/papers/cs.DC").text
    assert ">tide tables</a>" in margin
    assert 'href="/rising/cs.DC"' in margin

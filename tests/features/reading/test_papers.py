import pytest

from tests.support.stores import Watched
from tests.support.world import entry, few_words, listing


def pages(world, query):
    cursor = ""
    while cursor is not None:
        page = world.get(f"/papers?{query}&cursor={cursor}")
        yield page["papers"]
        cursor = page["next"]


def ids(world, query):
    return [paper["id"] for page in pages(world, query) for paper in page]


def test_an_empty_store_has_a_status_words_without_prices_and_no_papers(world):
    assert world.get("/status").items() >= {"latest": None, "settled": None, "market": "closed"}.items()
    assert world.get("/words/RSNG").items() >= {"index": None, "price": None, "listed": None}.items()
    assert world.get("/papers?category=cs.DC") == {"papers": [], "next": None}


@pytest.mark.parametrize("limit", [1, 2, 3, 100])
def test_paging_gives_newest_day_first_and_new_papers_before_cross_lists(world, limit, monkeypatch):
    few_words(monkeypatch)
    expected = []
    for _ in range(6):
        crossed = entry(world.next_day, categories=["cs.LG", "cs.DC"])
        new, elsewhere = listing(world.next_day, 2), entry(world.next_day, categories=["math.CO"])
        world.settle([crossed, *new, elsewhere])
        expected = [*(paper.id for paper in new), crossed.id, *expected]
    assert ids(world, f"category=cs.DC&limit={limit}") == expected
    assert ids(world, f"category=cs.DC&limit={limit}&day={world.day}") == expected[:3]


def test_a_page_of_fifty_takes_at_most_four_store_calls(world, monkeypatch):
    few_words(monkeypatch)
    for _ in range(30):
        world.settle(listing(world.next_day, 2, reasoning=2))
    for query in ("category=cs.DC", "word=RSNG", "category=cs.DC&word=RSNG", ""):
        world.set(store=(watched := Watched(world.store)))
        assert len(world.get(f"/papers?{query}")["papers"]) == 50
        assert len(watched.calls) <= 4, query


def test_a_paper_keeps_its_source_and_shows_its_words(world):
    abstract = "Reasoning in $O(n)$ memory, and <b>more</b> reasoning."
    world.settle([entry(id="2509.00001", abstract=abstract, authors=[r"Kurt G\"odel"], comments="4 pages")])
    paper = world.get("/papers/2509.00001")
    assert (paper["abstract"], paper["authors"], paper["comments"]) == (abstract, ["Kurt Gödel"], "4 pages")
    assert {word["ticker"]: word["count"] for word in paper["words"]} == {"RSNG": 2, "MEM": 1}
    assert "<math" in paper["abstract_html"]
    assert "&lt;b&gt;" in paper["abstract_html"]


@pytest.mark.parametrize(
    "typed", ["solv-int/9801999", "solv-int%2F9801999", "solv-int/9801999v2", "arXiv:solv-int/9801999"]
)
def test_an_old_style_id_is_found_however_it_is_typed(world, typed):
    world.settle([entry(id="solv-int/9801999")])
    assert world.get(f"/papers/{typed}")["id"] == "solv-int/9801999"


def test_aliases_are_one_category_in_any_case_and_an_unknown_one_is_kept(world):
    papers = [entry(categories=["math.IT", "cs.IT"]), entry(categories=["cs.IT", "new-field.XY"])]
    world.settle(papers)
    both = [paper.id for paper in papers]
    assert ids(world, "category=cs.IT") == ids(world, "category=MATH.it") == both
    assert ids(world, "category=new-field.XY") == both[1:]
    assert world.get(f"/papers/{both[0]}")["categories"] == ["cs.IT"]
    listed = [category["id"] for category in world.get("/categories")["categories"]]
    assert "cs.IT" in listed
    assert "math.IT" not in listed


def test_two_filters_give_the_papers_that_pass_both(world):
    wanted = entry(abstract="On memory.")
    world.settle([entry(), wanted, entry(abstract="On memory.", categories=["cs.OS"])])
    assert ids(world, "category=cs.dc&word=$mem&limit=1") == [wanted.id]


def test_a_list_cuts_a_long_author_list_and_the_paper_has_it_whole(world):
    authors = [f"Author Number{n}" for n in range(3303)]
    world.settle([entry(id="2509.00001", authors=authors)])
    (listed,) = world.get("/papers")["papers"]
    assert (listed["authors"], listed["author_count"]) == (authors[:100], 3303)
    assert world.get("/papers/2509.00001")["authors"] == authors


def test_words_page_through_the_whole_list(world):
    tickers, cursor = [], ""
    while cursor is not None:
        page = world.get(f"/words?cursor={cursor}")
        tickers, cursor = tickers + [word["ticker"] for word in page["words"]], page["next"]
    assert tickers == sorted(set(tickers))
    assert len(tickers) >= 200


def test_history_has_each_listings_counts_index_and_price(market):
    market.order(market.sign_up(), "buy", 50)
    market.settle(reasoning=3)
    history = market.get("/words/$rsng/history")["history"]
    assert history == [
        {"day": "2025-09-01", "papers": 3, "total": 25, "index": "120.0000", "price": "120.0000"},
        # 120 · exp(0.03 · 2^(−1/10))
        {"day": "2025-09-02", "papers": 3, "total": 25, "index": "120.0000", "price": "123.4064"},
    ]
    first = market.get("/words/RSNG/history?limit=1")
    assert [
        point["day"] for point in market.get(f"/words/RSNG/history?cursor={first['next']}")["history"]
    ] == ["2025-09-02"]

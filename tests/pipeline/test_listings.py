"""What each kind of entry does to papers, lists and counts."""

from datetime import date

import pytest

from peer_revenue import typeset
from peer_revenue.errors import Rejected, TooLarge
from peer_revenue.papers import intake
from peer_revenue.papers.calendar import expect_days
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.publishing import publish_day, read_vocabulary
from tests.support.world import MONDAY, entry, few_words, listing

TUESDAY, WEDNESDAY = date(2025, 9, 2), date(2025, 9, 3)
ID = "2508.00001"


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    few_words(monkeypatch)


def shown(world, query):
    return [(paper["id"], paper["day"]) for paper in world.get(f"/papers?{query}")["papers"]]


def counts(world):
    return [(point["papers"], point["total"]) for point in world.get("/words/RSNG/history")["history"]]


def arrive(world, day, entries, source="import"):
    receipt = record_listing(world.store, day, entries, source)
    world.price()
    return receipt


def test_a_paper_is_one_vote_on_its_first_day(world):
    text = {"id": ID, "abstract": "Reasoning about reasoning."}
    world.settle([entry(**text), entry(**text)])
    world.settle(
        [entry(TUESDAY, type=kind, **text) for kind in ("new", "cross", "replace")] + [entry(TUESDAY)]
    )
    assert counts(world) == [(1, 1), (0, 1)]
    assert world.get(f"/papers/{ID}")["words"] == [{"ticker": "RSNG", "count": 2}]


def test_a_replacement_updates_the_paper_and_its_words_and_stays_on_its_first_day(world):
    world.settle([entry(id=ID, abstract="On reasoning.")])
    world.settle([entry(TUESDAY, id=ID, type="replace", title="Better", abstract="On memory.")])
    paper = world.get(f"/papers/{ID}")
    assert (paper["title"], paper["announced"]) == ("Better", "2025-09-01")
    assert shown(world, "category=cs.DC") == shown(world, "word=MEM") == [(ID, "2025-09-01")]
    assert shown(world, "word=RSNG") == []
    assert counts(world)[0] == (1, 1)


def test_an_older_listing_dates_a_paper_but_does_not_undo_its_replacement(world):
    expect_days(world.store, [MONDAY, TUESDAY], "import")
    arrive(world, TUESDAY, [entry(TUESDAY, id=ID, type="replace", title="Second")])
    assert world.get(f"/papers/{ID}")["announced_as"] == "replace"
    arrive(world, MONDAY, [entry(id=ID, title="First")])
    paper = world.get(f"/papers/{ID}")
    assert (paper["title"], paper["announced"], paper["announced_as"]) == ("Second", "2025-09-01", "new")


def test_a_late_cross_list_appears_only_in_its_new_category_on_its_own_day(world):
    world.settle([entry(id=ID, categories=["cs.DC", "cs.LG"])])
    world.settle([entry(TUESDAY, id=ID, type="cross", categories=["cs.DC", "cs.LG", "math.OC"])])
    assert shown(world, "category=math.OC") == [(ID, "2025-09-02")]
    assert shown(world, "category=cs.DC") == shown(world, "category=cs.LG") == [(ID, "2025-09-01")]


def test_a_paper_found_to_be_older_is_shown_once(world):
    arrive(world, TUESDAY, [entry(TUESDAY, id=ID)])
    arrive(world, MONDAY, [entry(id=ID)])
    assert shown(world, "category=cs.DC") == [(ID, "2025-09-01")]


def test_days_settle_in_order_and_a_later_one_is_readable_and_typeset_meanwhile(world):
    expect_days(world.store, [MONDAY, TUESDAY], "import")
    arrive(world, TUESDAY, listing(TUESDAY, reasoning=2))
    status = world.get("/status")
    assert (status["latest"], status["settled"], status["waiting_for"]) == (
        "2025-09-02",
        None,
        ["2025-09-01"],
    )
    assert len(shown(world, "word=RSNG")) == 2
    arrive(world, MONDAY, listing(MONDAY, reasoning=1))
    assert counts(world) == [(1, 25), (2, 25)]


def test_papers_for_a_day_already_passed_are_readable_but_not_counted(world):
    arrive(world, TUESDAY, listing(TUESDAY, reasoning=1))
    assert arrive(world, TUESDAY, listing(TUESDAY, 2, reasoning=2)).uncounted == 2
    assert arrive(world, MONDAY, listing(MONDAY, 3, reasoning=3)).uncounted == 3
    assert (len(shown(world, "word=RSNG")), counts(world)) == (6, [(1, 25)])


def test_an_import_into_a_store_that_follows_arxiv_counts_nothing(world):
    arrive(world, MONDAY, listing(MONDAY, reasoning=1), "arxiv")
    assert arrive(world, TUESDAY, listing(TUESDAY, 4, reasoning=4)).uncounted == 4
    assert world.get("/status")["settled"] == "2025-09-01"
    arrive(world, TUESDAY, listing(TUESDAY, reasoning=2), "arxiv")
    assert (len(shown(world, "word=RSNG")), counts(world)) == (7, [(1, 25), (2, 25)])


def test_following_arxiv_on_an_imported_store_is_refused_with_the_way_out(world):
    world.settle()
    with pytest.raises(Rejected, match="--offline"):
        expect_days(world.store, [TUESDAY], "arxiv")


def test_a_store_that_never_reached_arxiv_can_still_be_fed_by_import(world):
    expect_days(world.store, [MONDAY, TUESDAY], "arxiv")
    arrive(world, WEDNESDAY, listing(WEDNESDAY, reasoning=1))
    assert counts(world) == [(1, 25)]


def test_a_source_that_cuts_authors_or_lacks_comments_wipes_nothing(world):
    names = [f"Author {n}" for n in range(3303)]
    world.settle([entry(id=ID, authors=names, comments="12 pages")])
    arrive(world, MONDAY, [entry(id=ID, authors=names[:100], authors_cut=True, comments_unknown=True)])
    paper = world.get(f"/papers/{ID}")
    assert (paper["authors"], paper["comments"]) == (names, "12 pages")


def test_a_paper_too_large_to_store_typeset_is_shown_as_text_and_the_day_settles(world):
    abstract = "<b>reasoning</b> " + r"$a<b$ " * 10_000
    world.settle([entry(id=ID, abstract=abstract)])
    assert counts(world) == [(1, 1)]
    assert world.get(f"/papers/{ID}")["abstract_html"].startswith("&lt;b&gt;")


def test_a_day_past_the_limit_is_refused_before_anything_is_stored(world, monkeypatch):
    monkeypatch.setattr(intake, "MAX_ENTRIES_A_DAY", 24)
    with pytest.raises(TooLarge, match="25 entries"):
        world.settle()
    assert list(world.store.scan()) == []


def test_a_new_typesetter_changes_old_papers_and_no_price(world, monkeypatch):
    world.settle([entry(id=ID, abstract="On reasoning.")])
    before = world.get("/words/RSNG"), counts(world)
    assert publish_day(world.store, MONDAY, read_vocabulary(world.store)).typeset == 0
    monkeypatch.setattr(typeset, "VERSION", typeset.VERSION + 1)
    monkeypatch.setattr(typeset, "typeset", lambda *_: typeset.Typeset("Finer.", {}))
    publish_day(world.store, MONDAY, read_vocabulary(world.store))
    world.price()
    assert world.get(f"/papers/{ID}")["abstract_html"] == "Finer."
    assert (world.get("/words/RSNG"), counts(world)) == before


@pytest.mark.parametrize("order", [1, -1])
def test_a_replacement_that_is_stored_before_the_first_day_settles_does_not_vote(world, order):
    days = {
        MONDAY: entry(id=ID),
        TUESDAY: entry(TUESDAY, id=ID, type="replace", abstract="Now on reasoning."),
    }
    expect_days(world.store, days, "import")
    for day, one in list(days.items())[::order]:
        record_listing(world.store, day, [one], "import")
    world.price()
    assert counts(world) == [(0, 1), (0, 0)]


def test_a_new_paper_that_another_file_calls_a_cross_list_stays_new(world):
    arrive(world, MONDAY, [entry(id=ID, categories=["cs.DC", "cs.OS"])])
    arrive(world, MONDAY, [entry(id=ID, type="cross", categories=["cs.DC", "cs.OS"])])
    assert [paper["cross_listed"] for paper in world.get("/papers")["papers"]] == [False]

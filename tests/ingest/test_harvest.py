"""The night's details and the backfill, through OAI-PMH."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from unittest.mock import Mock

import pytest

from peer_revenue.clock import system_clock
from peer_revenue.errors import Invalid
from peer_revenue.ingest.settings import parse_backfill
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.holdings import whole_months
from peer_revenue.papers.paper import read_papers
from tests.support.fake_arxiv import Answer, paper
from tests.support.following import MON, TUE, WED, ids
from tests.support.server import call
from tests.support.world import World


@pytest.fixture
def old(arxiv):
    """Three papers in each month of 2025, on two days, two to a page."""
    arxiv.oai.page_size = 2
    days = [date(2025, month, day) for month in range(1, 13) for day in (5, 5, 20)]
    return [arxiv.oai.add(day, paper(id=f"{day:%y%m}.{n:05d}"))[0] for n, day in enumerate(days)]


def held(store, papers):
    return sorted(read_papers(store, ids(papers)))


def test_the_night_supplies_details_and_mends_what_listings_cannot_show(system, arxiv):
    revised, retracted = system.start(paper(), paper())
    crowd = paper(authors=tuple(f"A. Author{n}" for n in range(130)), journal_ref="J. Nothing 1 (2026) 2")
    sixth = replace(revised, type="replace", version=6, title="A better title", submitted=str(MON))
    system.announce(
        TUE,
        crowd,
        sixth,
        replace(retracted, type="replace", version=2, withdrawn=True, comments="Lemma 2 fails"),
    )
    arxiv.fail("/api/query", 503)
    system.night(TUE, until="23:30")
    assert (system.stored(crowd).authors_cut, system.stored(retracted).withdrawn) == (True, False)
    arxiv.fail("/rss", 503)
    assert len([target for target in system.at(TUE, "06:00").run() if "/oai" in target]) == 1
    mended = system.stored(crowd)
    assert (len(mended.authors), mended.authors_cut, mended.journal_ref) == (130, False, crowd.journal_ref)
    assert (len(mended.versions), system.stored(retracted).withdrawn) == (1, True)
    assert "better" in system.request("GET", f"/replacements?day={TUE}").text
    assert system.totals == {MON: 2, TUE: 1}
    assert not [target for target in system.at(TUE, "19:00").run() if "/oai" in target]


def test_a_catalogue_that_is_days_late_loses_nothing(system, arxiv):
    system.start()
    arxiv.oai.lag = timedelta(hours=32)
    (late,) = system.announce(TUE, paper(journal_ref="J. Late 3"))
    system.announce(WED)
    system.at(TUE, "00:15").run()
    system.at(WED, "00:15").run()
    assert system.stored(late).journal_ref is None
    system.at(WED, "06:30").run()
    assert system.stored(late).journal_ref == "J. Late 3"


def test_the_last_twelve_months_follow_once_the_market_is_open(system, arxiv, old):
    system.announce(MON)
    system.at(MON - timedelta(days=1), "21:00").run(backfill="recent")
    assert arxiv.asked("/oai") == []
    system.at(MON, "00:15").run()
    assert held(system.store, old) == []
    system.run()
    assert held(system.store, old) == ids(old[3:])
    assert sorted(whole_months(system.store)) == [
        *(date(2025, month, 1) for month in range(2, 13)),
        date(2026, 1, 1),
    ]
    assert (system.totals, system.status["backfill"], system.run()) == ({MON: 2}, None, [])
    times = [request.at for request in arxiv.requests]
    assert min(later - earlier for earlier, later in pairwise(times)) == timedelta(seconds=3)
    assert len(system.run(backfill=2025)) == 2
    assert held(system.store, old) == ids(old)


def test_it_resumes_after_every_cut_and_shows_how_far_it_has_come(system, arxiv, old):
    system.start()
    shown = []
    while system.run(seconds=4, backfill=2025) and (backfill := system.status["backfill"]):
        shown.append(backfill)
        whole = whole_months(system.store)
        complete = [one for one in old if date(2025, int(one.id[2:4]), 1) in whole]
        assert held(system.store, complete) == ids(complete)
    assert held(system.store, old) == ids(old)
    assert len(arxiv.asked("/oai")) == len(set(arxiv.asked("/oai")))
    assert [one["percent"] for one in shown] == sorted(one["percent"] for one in shown)
    halfway = len(shown) // 2
    assert shown[halfway]["seconds_left"] == pytest.approx(3 * (len(shown) - halfway), rel=0.3)


@pytest.mark.parametrize("pause", ["an expired token", "an edit"])
def test_nothing_is_lost_in_the_middle_of_a_list(system, arxiv, pause):
    system.start()
    arxiv.oai.page_size = 2
    days = (1, 1, 1, 1, 1) if pause == "an expired token" else (5, 6, 7, 8, 9)
    papers = [arxiv.oai.add(date(2026, 1, day), paper())[0] for day in days]
    system.at(MON, "18:00" if pause == "an expired token" else "19:30")
    while not held(system.store, papers):
        system.run(seconds=2, backfill=2026)
        system.sleep(3)
    if pause == "an edit":
        arxiv.oai.add(TUE, papers[0])
    system.at(MON, "19:30" if pause == "an expired token" else "20:30").run()
    assert held(system.store, papers) == ids(papers)


def test_it_gives_way_to_tonights_listing(system, arxiv, old):
    system.start()
    tuesday = system.announce(TUE)
    asked = system.at(MON, "20:59:45").run(backfill=2025)
    first_page = next(
        number for number, target in enumerate(asked) if str(TUE) in target and "catchup" in target
    )
    assert (first_page <= 7, "/oai" in asked[-1]) == (True, True)
    assert (system.listed(TUE), held(system.store, old)) == (ids(tuesday), ids(old))


def test_all_of_arxiv_is_asked_for_without_a_day_that_it_refuses(system, arxiv):
    system.start()
    first = arxiv.oai.add(date(2005, 9, 16), paper(id="hep-th/9108001", categories=["hep-th"]))
    while system.run(backfill=1991):
        pass
    assert (held(system.store, first), min(whole_months(system.store))) == (ids(first), date(1991, 8, 1))


@pytest.mark.parametrize(
    "answer",
    [403, 404, Answer(503, headers={"Retry-After": 600}), Answer(body="<html/>"), lambda body: body[:-40]],
)
def test_a_failing_catalogue_holds_up_no_day_and_calls_no_month_whole(system, arxiv, old, answer):
    arxiv.fail("/oai", answer)
    system.settings = replace(system.settings, backfill=2025)
    system.start()
    system.announce(TUE)
    system.at(TUE, "00:15").run()
    assert (system.totals, whole_months(system.store)) == ({MON: 2, TUE: 2}, set())
    assert (len(arxiv.asked("/oai")) <= 7, system.status["backfill"]["seconds_left"]) == (True, None)
    arxiv.recover()
    system.at(TUE, "09:00").run()
    assert held(system.store, old) == ids(old)


@pytest.mark.parametrize("imported", [False, True])
def test_the_command_carries_on_after_a_failure_and_fetches_no_listing(arxiv, store, tmp_path, imported):
    world, year = World(store), system_clock().year - 1
    if imported:
        world.settle()
    papers = [
        arxiv.oai.add(date(year, month, 9), paper(id=f"{year % 100}{month:02d}.99001", title="On zebras"))[0]
        for month in (2, 11)
    ]
    command = "backfill", "--since", year, "--data", tmp_path, "--arxiv-url", arxiv.url, "--arxiv-delay", 0
    arxiv.fail(f"from={year}-06", Answer(503, headers={"Retry-After": 3600}))
    failed = call(*command)
    assert (failed.exit_code, held(store, papers)) == (1, ids(papers[1:]))
    assert "GB of disk" in failed.output
    assert "answered 503" in failed.output
    arxiv.recover()
    world.now = system_clock() + timedelta(hours=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("peer_revenue.clock.datetime", type("Later", (), {"now": lambda *_: world.now}))
        assert call(*command).exit_code == 0
    assert (len(arxiv.asked(f"from={year}-11")), arxiv.asked("/catchup|/rss")) == (1, [])
    assert World(store).get("/search?q=zebras")["total"] == 2


def test_the_setting_is_a_year_or_a_word():
    assert [parse_backfill(text) for text in (" 2020\n", "Recent", "OFF", "")] == [2020, "recent", None, None]
    for text in ("1990", "20", "last year"):
        with pytest.raises(Invalid, match="a year from 1991"):
            parse_backfill(text)


def spoil(title):
    return lambda body: body.replace("Spoilt", title)


@pytest.mark.parametrize(("title", "kept"), [("Form\x0cfeed", "Form feed"), ("R & D <", None)])
def test_a_record_that_is_not_xml_costs_no_other(system, arxiv, old, caplog, title, kept):
    (spoilt,) = arxiv.oai.add(date(2025, 6, 5), paper(id="2506.00099", title="Spoilt"))
    arxiv.fail("/oai", spoil(title))
    system.start()
    system.run(backfill=2025)
    assert held(system.store, old) == ids(old)
    assert [one.title for one in read_papers(system.store, [spoilt.id]).values()] == [kept] * bool(kept)
    assert (spoilt.id in caplog.text) == (not kept)


def harvest_fails(system):
    return "harvest" in system.request("GET", "/api/v1/health").text


@pytest.mark.parametrize("fault", ["cut short", "another format", "a crash"])
def test_a_page_that_never_comes_fails_the_health_check(system, arxiv, monkeypatch, fault):
    def keep_trying(time):
        with suppress(MemoryError):
            system.at(MON, time).run(backfill=2026)

    system.start()
    papers = arxiv.oai.add(date(2026, 1, 9), *(paper() for _ in range(6)))
    if fault == "a crash":
        monkeypatch.setattr("peer_revenue.ingest.harvest.store_metadata", Mock(side_effect=MemoryError))
    else:
        change = ("</OAI-PMH>", "") if fault == "cut short" else ("title>", "name>")
        arxiv.fail("from=2026-01", lambda body: body.replace(*change))
    keep_trying("09:00")
    keep_trying("14:30")
    assert not harvest_fails(system)
    keep_trying("15:30")
    assert harvest_fails(system)
    # Nobody has asked for it since, as when a backfill is turned off.
    assert not harvest_fails(system.at(MON, "18:00"))
    arxiv.recover()
    monkeypatch.setattr("peer_revenue.ingest.harvest.store_metadata", store_metadata)
    keep_trying("18:00")
    assert (harvest_fails(system), held(system.store, papers)) == (False, ids(papers))


def test_a_control_character_stops_no_page_feed_or_answer_of_the_api(system, arxiv):
    system.start()
    crowd = paper(title="Hy\x02phen\x0cand feed", authors=tuple(f"A. Author{n}" for n in range(130)))
    system.announce(TUE, crowd)
    arxiv.fail("/oai", 503)
    system.at(TUE, "00:15").run()
    stored = system.stored(crowd)
    assert (system.totals[TUE], stored.title, len(stored.authors)) == (1, "Hyphen and feed", 130)

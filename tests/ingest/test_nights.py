"""A listing that fills in through the evening is readable at once, and settles only when it is complete."""

from dataclasses import replace
from datetime import timedelta

import pytest

from peer_revenue.arxiv.schedule import announcement, look_number, next_look, pages_final
from peer_revenue.papers.calendar import Seal
from tests.support.fake_arxiv import Answer, paper
from tests.support.following import FRI, MON, TUE, WED, ids
from tests.support.server import call

HOUR = timedelta(hours=1)


@pytest.fixture
def tuesday(system, arxiv):
    """Six papers are out by 21:00, and the other 54 come between 21:10 and 22:40."""
    system.start()
    kinds = (["cs.LG", "stat.ML"], ["math.CO", "cs.DM"], ["quant-ph"])
    papers = [paper(categories=kinds[n % 3], abstract=r"On $\alpha$ reasoning.") for n in range(60)]
    arxiv.announce(TUE, papers[:6])
    arxiv.announce(TUE, papers[6:], after=HOUR * 7 / 6, over=HOUR * 1.5)
    return papers


def test_papers_appear_as_they_come_and_all_of_them_count(system, arxiv, tuesday):
    system.night(TUE, until="21:00")
    status = system.status
    assert system.listed(TUE) == ids(tuesday[:6])
    assert "<math" in system.stored(tuesday[0]).abstract_html
    assert Seal.find(system.store, TUE).entries == 6
    assert [status[name] for name in ("latest", "settled", "market", "partial", "delay")] == [
        str(TUE),
        str(MON),
        "closed",
        [str(TUE)],
        None,
    ]
    assert f"More papers may come for {TUE}" in system.request("GET", "/papers/cs.LG").text
    system.night(TUE, until="22:00")
    assert 6 < len(system.listed(TUE)) < 60
    system.night(TUE, until="00:10")
    assert (system.listed(TUE), system.status["market"], system.late_hours) == (ids(tuesday), "closed", 0)
    system.night(TUE, until="00:15")
    assert (system.totals[TUE], system.status["market"], system.status["notice"]) == (60, "open", None)
    assert len(system.listed(TUE, "cs.DM")) == 20
    asked = arxiv.asked(f"/catchup/cs/{TUE}")
    assert len(asked) == len(set(asked)) == 7


def test_the_feeds_supply_what_the_pages_never_showed(system, arxiv, tuesday):
    system.night(TUE, until="21:00")
    for subject in ("cs", "math", "stat", "grp_physics"):
        arxiv.fail(f"/catchup/{subject}/", Answer(body=arxiv.page(subject, TUE)))
    system.at(TUE, "00:15").run()
    assert (system.totals[TUE], system.listed(TUE)) == (60, ids(tuesday))


def test_a_paper_that_only_an_evening_page_showed_counts_too(system, arxiv, tuesday):
    system.night(TUE, until="21:00")
    del arxiv.mailings[TUE][0]
    system.at(TUE, "00:15").run()
    assert system.totals[TUE] == 60


def test_without_rss_the_day_waits_for_pages_read_after_six(system, arxiv, tuesday):
    arxiv.fail("/rss", 503)
    arxiv.announce(TUE, [paper()], after=HOUR * 9.98)
    for day, clock in ((MON, "21:00"), (TUE, "00:15"), (TUE, "05:58:30")):
        system.at(day, clock).run()
    assert system.now > pages_final(TUE)
    assert (system.status["market"], round(system.late_hours)) == ("closed", 6)
    assert f"More papers may come for {TUE}, and the market waits" in system.status["notice"]
    system.at(TUE, "06:30").run()
    assert (system.totals[TUE], system.status["market"]) == (61, "open")


@pytest.mark.parametrize("back", [(TUE, "09:00"), (WED, "09:00"), (FRI, "19:00")])
def test_a_laptop_shut_in_the_evening_counts_the_whole_day_later(system, arxiv, tuesday, back):
    system.at(MON, "21:00").run(seconds=50)
    arxiv.fail("/rss", 503)
    system.at(*back).run()
    assert system.totals[TUE] == 60


def test_an_early_page_that_someone_else_had_cached_is_never_used(system, arxiv, tuesday):
    system.at(MON, "20:30")
    for ending in ("", "&page=1"):
        arxiv.answer(f"/catchup/cs/{TUE}?abs=True{ending}")
    system.at(WED, "09:00").run()
    assert "Total of 4 " in arxiv.answer(f"/catchup/cs/{TUE}?abs=True").body
    assert system.totals[TUE] == 60


def test_a_feed_that_lacks_what_the_pages_showed_completes_nothing(system, arxiv, tuesday):
    arxiv.fail("/rss/quant-ph", lambda feed: feed[: feed.index("<item>")] + "</channel></rss>")
    system.at(TUE, "00:15").run()
    assert "feed of quant-ph lacks most" in system.status["delay"]["reason"]
    assert system.status["settled"] == str(MON)


def test_pages_that_turn_empty_make_no_holiday_of_a_readable_day(system, arxiv, tuesday):
    system.night(TUE, until="21:00")
    arxiv.mailings[TUE].clear()
    system.at(TUE, "07:00").run()
    assert (TUE in system.outcomes, system.status["market"]) == (False, "closed")


def test_a_new_paper_first_seen_in_another_subject_counts_once_as_new(system, arxiv):
    system.start()
    (wide,) = arxiv.announce(
        TUE, [paper(categories=["cs.DM", "math.CO"])], after=HOUR + timedelta(seconds=20)
    )
    system.night(TUE, until="21:00")
    assert (system.listed(TUE, "math.CO"), system.listed(TUE, "cs.DM")) == ([wide.id], [])
    system.at(TUE, "00:15").run()
    assert (system.totals[TUE], system.listed(TUE, "cs.DM")) == (1, [wide.id])


def test_a_first_run_in_the_evening_says_that_the_market_opens_after_midnight(system):
    for day in (MON, TUE, WED):
        system.announce(day)
    system.at(TUE, "21:00").run(seconds=320, history=3)
    assert system.status["notice"] == (
        f"More papers may come for {WED}. 2 of 3 listings are in; the market opens in about 3 h 10 min."
    )


def test_a_day_that_the_operator_skips_shows_in_the_status_and_still_fills_in(system, tuesday, tmp_path):
    system.night(TUE, until="21:00")
    assert call("skip", TUE, "--data", tmp_path).exit_code == 0
    system.set()
    assert system.status["skipped"] == [{"day": str(TUE), "reason": "The operator gave it up."}]
    assert system.status["partial"] == []
    system.at(TUE, "09:00").run()
    assert (system.listed(TUE), list(system.totals)) == (ids(tuesday), [MON])


def test_a_day_sealed_without_rss_gains_its_hidden_cross_lists_when_rss_is_back(system, arxiv):
    (old,) = system.start(paper(categories=["cs.LG"]))
    system.announce(TUE, replace(old, type="cross", categories=["cs.LG", "cs.AI"]), paper())
    arxiv.fail("/rss", 503)
    system.at(TUE, "06:00").run()
    arxiv.recover()
    system.at(TUE, "07:10").run()
    assert system.listed(TUE, "cs.AI") == [old.id]


def test_no_address_from_before_six_is_used_after_it_while_a_cache_could_hold_it():
    first = announcement(TUE) + HOUR
    times = [first + step * HOUR / 4 for step in range(4 * 24 * 7 + 36)]
    numbers = [look_number(TUE, time) for time in times]
    assert numbers == sorted(numbers)
    assert (numbers[0], numbers[35], numbers[36]) == (1, 18, 19)
    assert all(look_number(TUE, next_look(TUE, time)) > look_number(TUE, time) for time in times[:12])

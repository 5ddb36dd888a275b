"""First runs, deadlines, the lease and the pace."""

import json
import random
from datetime import date, timedelta
from itertools import pairwise

import pytest

from peer_revenue.arxiv.taxonomy import SUBJECTS
from peer_revenue.cli.stand_ins import LocalContext
from peer_revenue.errors import Invalid, Rejected
from peer_revenue.ingest import handler as ingest
from peer_revenue.ingest import sources
from peer_revenue.ingest.planning import history_start
from peer_revenue.ingest.settings import IngestSettings
from peer_revenue.ingest.state import IngestRun
from peer_revenue.store.base import Delete
from tests.support.fake_arxiv import paper
from tests.support.following import FRI, MON, THU, TUE, WED, Following, ids
from tests.support.memory import MemoryStore
from tests.support.stores import Killed, Watched, dying, dynamo_store
from tests.support.world import entry, few_words

SUN_BEFORE = MON - timedelta(days=1)
WEEK = (MON, TUE, WED, THU, FRI)


@pytest.fixture
def week(system):
    for day in WEEK:
        system.announce(day)
    return system.at(FRI, "08:00")


def days_asked(arxiv):
    return [date.fromisoformat(target[12:22]) for target in arxiv.asked("/catchup/cs/")]


def test_a_first_run_shows_the_newest_listing_in_two_minutes_and_says_when_the_market_opens(week):
    week.run(seconds=121, history=5)
    assert len(week.listed(FRI)) == 2
    week.run(seconds=61)
    status = week.status
    assert (status["latest"], status["settled"], status["market"]) == (str(FRI), None, "closed")
    assert status["history"] == {"done": 1, "total": 5, "seconds_left": 480}
    assert status["notice"] == "1 of 5 listings are in; the market opens in about 8 min."
    assert week.late_hours == 0


def test_runs_cut_by_the_deadline_resume_at_arxivs_pace_and_ask_for_no_page_twice(week, arxiv):
    for number in range(20):
        week.run(seconds=100, name=f"invocation {number}", history=5)
    assert days_asked(arxiv) == [FRI, MON, TUE, WED, THU]
    assert len(arxiv.asked("/catchup")) == 40
    for earlier, later in pairwise(arxiv.requests):
        assert (later.at - earlier.at).total_seconds() >= (15 if "/catchup" in later.target else 3)
    assert (list(week.totals), week.status["market"], week.status["history"]) == (list(WEEK), "open", None)
    assert all("peer-revenue" in request.user_agent for request in arxiv.requests)


def test_the_default_history_is_every_weekday_of_ninety_days(week):
    assert history_start(FRI, None, week.now) == date(2025, 11, 10)
    assert history_start(FRI, 1000, week.now) == date(2025, 11, 10)
    assert history_start(FRI, 0, week.now) == FRI


def test_a_first_run_started_again_with_less_history_ends_sooner(week, arxiv):
    week.run(seconds=121, history=None)
    week.run(history=2)
    assert (days_asked(arxiv), list(week.totals), week.status["skipped"]) == ([FRI, THU], [THU, FRI], [])


def test_a_new_listing_does_not_wait_behind_the_history(week, arxiv):
    week.at(THU, "20:57").run(history=4)
    assert days_asked(arxiv) == [THU, FRI, MON, TUE, WED]


@pytest.fixture
def killed(week, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(IngestRun, "release", lambda _: None)
        week.run(seconds=55, name="first")
    return week


def test_another_worker_waits_for_the_lease_to_run_out(killed):
    assert killed.run(name="second") == []
    killed.sleep(300)
    assert killed.run(name="second")[0].startswith(f"/catchup/stat/{FRI}")


def test_a_worker_started_again_under_its_own_name_carries_on_at_once(killed):
    assert killed.run(name="first")[0].startswith(f"/catchup/stat/{FRI}")


def test_a_worker_that_has_lost_its_lease_stops(week, arxiv, monkeypatch):
    def oversleep(_seconds):
        monkeypatch.delattr(week, "sleep")
        week.sleep(600)
        week.run(name="second")

    week.sleep = oversleep
    week.run(name="first")
    assert (len(arxiv.asked("/catchup")), week.totals) == (8, {FRI: 2})


def test_a_worker_killed_before_any_one_write_loses_nothing(system, arxiv, monkeypatch):
    names = [f"Member No{number}" for number in range(101)]
    papers = system.announce(MON, paper(authors=names), paper(categories=["math.CO", "cs.DM"]))
    monkeypatch.setattr(Following, "price", lambda _: None)
    system.store = whole = Watched(system.store)
    # Two subjects are enough, and each request is a write.
    for module in (sources, sources):
        monkeypatch.setattr(module, "SUBJECTS", {name: SUBJECTS[name] for name in ("cs", "math")})

    def night(system):
        system.at(SUN_BEFORE, "21:00").run()
        system.at(MON, "00:15").run()

    night(system)
    for write in range(1, whole.calls.count("write") + 1):
        system = Following(dying(MemoryStore(), write), arxiv)
        with pytest.raises(Killed):
            night(system)
        system.at(MON, "02:00").run()
        assert (system.listed(MON), system.outcomes) == (ids(papers), {MON: "listed"})
        assert [system.stored(each).counted_on for each in papers] == [MON, MON]
        assert system.stored(papers[0]).authors == names


def test_a_day_comes_in_on_dynamodb_too(arxiv, monkeypatch):
    few_words(monkeypatch)
    with dynamo_store() as store:
        system = Following(store, arxiv)
        arxiv.fail("/catchup/math", 503)
        system.start(paper(comments="2 pages"), paper(categories=["math.CO"]))
        assert (system.totals, system.status["market"]) == ({MON: 2}, "open")
        assert not [item for item in store.scan() if item.key.pk.startswith(("draft", "gaps"))]


def test_a_large_draft_is_split_and_one_with_a_part_missing_is_not_used(week, store):
    rng = random.Random(1)
    entries = [entry(MON, abstract=rng.randbytes(900).hex()) for _ in range(500)]
    sources.save_draft(store, MON, 1, "cs", entries, week.now)
    assert sources.read_drafts(store, MON, 1) == {"cs": entries}
    assert sources.read_drafts(store, MON, 2) == {}
    _, second, *_ = store.query(f"draft#{MON}")
    store.write([Delete(second.key)])
    assert sources.read_drafts(store, MON, 1) == {}


def test_a_store_fed_by_import_is_refused_before_any_request(system, arxiv):
    system.settle()
    with pytest.raises(Rejected, match="--offline"):
        system.run()
    assert (arxiv.requests, system.status["notice"]) == ([], None)


@pytest.mark.parametrize(
    "settings",
    [
        {"delay": 0},
        {"url": "https://export.arXiv.org", "delay": 0},
        {"url": "127.0.0.1:8080"},
        {"url": "http://127.0.0.1:port"},
        {"url": "http://127.0.0.1", "delay": -1},
        {"url": "http://127.0.0.1", "delay": float("nan")},
    ],
)
def test_settings_that_would_hurry_arxiv_or_cannot_work_are_refused(settings):
    with pytest.raises(Invalid, match="--arxiv-"):
        IngestSettings(**settings)


def test_the_function_reads_its_environment_and_reports_lateness_on_every_run(
    system, arxiv, monkeypatch, capsys
):
    def invoke():
        ingest.handler({"source": "aws.scheduler"}, LocalContext("ingest"))
        line = json.loads(capsys.readouterr().out.splitlines()[-1])
        assert (line["service"], line["_aws"]["CloudWatchMetrics"][0]["Namespace"]) == (
            "ingest",
            "PeerRevenue",
        )
        assert line["HarvestStuckHours"] == [0]
        return line["ListingLateHours"]

    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    for name, value in {ingest.URL: arxiv.url, ingest.DELAY: "0", ingest.HISTORY: "1"}.items():
        monkeypatch.setenv(name, value)
    system.announce(MON, paper())
    system.at(MON, "08:00")
    assert (invoke(), invoke(), system.status["latest"]) == ([0], [0], str(MON))
    arxiv.fail("", 403)
    system.at(TUE, "03:00")
    assert invoke() == [7]
    system.set(offline=True)
    system.now += timedelta(days=2)
    before = len(arxiv.requests)
    assert (invoke(), len(arxiv.requests)) == ([0], before)

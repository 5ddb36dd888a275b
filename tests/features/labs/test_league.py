import pytest

from peer_revenue.features.labs import nightly
from peer_revenue.features.labs.league import Honours
from peer_revenue.features.trading.membership import set_suspended
from peer_revenue.papers.calendar import read_calendar
from tests.features.labs.conftest import player
from tests.support.stores import Watched


def table(lab):
    return {member["handle"]: member for member in lab.read()["members"]}


def growth(world, token):
    return 1 + float(world.get("/me/history", token)["history"][-1]["foresight"])


def index(world, ticker):
    return float(world.get(f"/words/{ticker}")["index"])


def test_members_are_ranked_from_their_first_settlement_by_what_they_made_since_joining(lab):
    world, veteran = lab.world, player(lab.world, "veteran")
    world.order(veteran, "buy", 10)
    world.settle(reasoning=9, memory=5)
    before, reasoning, memory = growth(world, veteran), index(world, "RSNG"), index(world, "MEM")
    lab.join("veteran", veteran)
    world.order(lab.join("bear"), "short", 10, "MEM")
    world.order(lab.join("loser"), "buy", 10, "MEM")
    assert {(row["rank"], row["foresight"]) for row in table(lab).values()} == {(None, "0.0000")}

    world.settle(reasoning=7, memory=1)
    rows = table(lab)
    assert [(name, row["rank"]) for name, row in rows.items()] == [
        ("bear", 1),
        ("veteran", 2),
        ("loser", 3),
        ("ada", None),
    ]
    assert float(rows["veteran"]["foresight"]) == pytest.approx(growth(world, veteran) / before - 1, abs=2e-4)
    assert rows["veteran"]["month_foresight"] == rows["veteran"]["foresight"]
    calls = {name: (*row["best_call"].values(),) for name, row in rows.items() if row["best_call"]}
    assert {name: (word, short, float(gain)) for name, (word, short, gain) in calls.items()} == {
        "veteran": ("RSNG", False, pytest.approx(10 * (index(world, "RSNG") - reasoning), abs=0.02)),
        "bear": ("MEM", True, pytest.approx(10 * (memory - index(world, "MEM")), abs=0.02)),
    }
    set_suspended(world.store, "bear", suspended=True)
    assert (table(lab)["bear"]["rank"], table(lab)["bear"]["best_call"]) == (None, None)


def test_a_month_has_a_winner_and_the_next_starts_afresh(lab):
    world, member = lab.world, lab.join("bo")
    world.order(lab.owner, "buy", 2, "MEM")
    world.order(member, "buy", 10)
    world.settle(reasoning=9, memory=5)
    world.order(member, "sell", 10)
    world.day = world.day.replace(day=29)
    world.settle(reasoning=6, memory=5)
    september = table(lab)["bo"]["month_foresight"]
    assert lab.read()["winners"] == []
    for _ in range(2):
        world.settle(reasoning=6, memory=8)
    rows = table(lab)
    assert lab.read()["winners"] == [{"month": "2025-09", "handle": "bo", "foresight": september}]
    assert (rows["bo"]["foresight"], rows["bo"]["month_foresight"]) == (september, "0.0000")
    assert (float(rows["ada"]["month_foresight"]) > 0, rows["bo"]["best_call"]["ticker"]) == (True, "RSNG")
    [own] = [
        one["data"] for one in world.get("/me/data", member)["records"] if one["name"].startswith("labs/")
    ]
    assert (own["best_call"]["ticker"], own["months_won"][0]["month"]) == ("RSNG", "2025-09-01")
    lab.send(member, "DELETE", "/members/bo")
    assert lab.read()["winners"][0]["handle"] is None


def test_no_lab_is_touched_while_the_market_is_closed(lab):
    world, store, is_open = lab.world, lab.world.store, []
    world.order(lab.owner, "buy", 2)

    def note(_, arguments):
        if "pk='lab" in repr(arguments) or arguments[:1] == ("labs",):
            is_open.append(read_calendar(store).market_is_open(world.now, offline=False))

    world.store = Watched(store, note)
    world.set(store=world.store)
    world.settle(reasoning=9)
    assert set(is_open) == {True}


def test_the_nightly_work_resumes_where_time_ran_out(lab, monkeypatch):
    world, store = lab.world, lab.world.store
    ids = [lab.id, *(world.api("POST", "/labs", {"name": "More"}, lab.owner).json["id"] for _ in range(4))]
    monkeypatch.setattr("peer_revenue.pipeline.steps.update_labs", lambda *_: None)
    monkeypatch.setattr(nightly, "LABS_A_STEP", 2)
    world.settle()
    time_left = iter([True] * 5)
    nightly.update_labs(store, lambda: next(time_left, False))
    assert len(Honours.get_many(store, map(Honours.key_of, ids))) == 3
    nightly.update_labs(store, lambda: True)
    assert len(Honours.get_many(store, map(Honours.key_of, ids))) == 5
    nightly.update_labs(watched := Watched(store), lambda: True)
    assert watched.calls == ["get", "get"]

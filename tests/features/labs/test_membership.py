from contextlib import suppress
from itertools import count

import pytest

from peer_revenue.features.labs.membership import delete_lab, join_lab, leave_every_lab, remove_member
from peer_revenue.features.trading.membership import delete_account, set_suspended
from peer_revenue.features.trading.trading import Broker
from tests.features.labs.conftest import OTHER_PAPER, PAPER, player
from tests.support.memory import MemoryStore
from tests.support.races import overtaken
from tests.support.stores import Killed, Watched, contents, dying
from tests.support.world import PASSWORD, World


def handles(lab, token=None):
    return [member["handle"] for member in lab.read(token)["members"]]


def lab_items(store):
    return {key: body for key, body in contents(store).items() if key.pk.startswith("lab")}


def test_the_link_signs_a_newcomer_up_where_that_needs_an_invitation_until_it_is_replaced(lab):
    world, link = lab.world, f" https://example.org/labs#invite={lab.invite}\n"

    def sign_up(handle, invite):
        return world.api("POST", "/accounts", {"handle": handle, "password": PASSWORD, "invite": invite})

    world.set(invite_only=True)
    assert world.api("POST", "/labs/previews", {"invite": link}).json["name"] == "Kelp Group"
    token = sign_up("bo", link).json["token"]
    for _ in range(2):
        assert world.api("POST", "/labs/joins", {"invite": link}, token).json["id"] == lab.id
    assert handles(lab) == ["ada", "bo"]
    new = lab.send(lab.owner, "POST", "/invites").json["invite"]
    assert sign_up("cy", link).refusal == (403, "invitation_required")
    set_suspended(world.store, "ada", suspended=True)
    assert sign_up("cy", new).status == world.api("POST", "/labs", {"name": "More"}, lab.owner).status == 403


def test_a_request_to_make_a_lab_that_is_sent_again_makes_no_second_and_never_shows_anothers_link(lab):
    def make(token):
        return lab.world.api("POST", "/labs", {"name": "Once"}, token, {"Idempotency-Key": "k"}).json

    made, other = make(lab.owner), lab.join("bo")
    assert make(lab.owner) == made != make(other)
    lab.world.api("POST", "/labs/joins", {"invite": made["invite"]}, other)
    lab.world.api("PUT", f"/labs/{made['id']}/owner", {"handle": "bo"}, lab.owner)
    assert make(lab.owner)["id"] != made["id"]


def test_a_line_that_is_written_during_a_removal_that_then_crashes_is_erased_after_the_next_listing(lab):
    member, store = lab.join("bo"), lab.world.store

    def write_a_line():
        lab.send(member, "POST", "/papers", paper=PAPER, note="My own words")

    with pytest.raises(Killed):
        remove_member(overtaken(dying(store, 3), write_a_line), lab.id, "id-ada", "bo")
    assert "My own words" in str(lab_items(store))
    lab.world.settle()
    assert "My own words" not in str(lab_items(store))


def test_an_owner_renames_hands_on_and_deletes(lab):
    member = lab.join("Bo.b")
    lab.send(member, "POST", "/papers", paper=PAPER)
    lab.world.settle()
    lab.send(lab.owner, "PUT", "/name", name="  <b>Kelp</b>\n & co ")
    assert lab.send(lab.owner, "PUT", "/owner", handle="nobody").refusal == (404, "unknown_member")
    lab.send(lab.owner, "PUT", "/owner", handle="bo.B")
    assert (lab.read()["name"], lab.read()["owner"]) == ("<b>Kelp</b> & co", "Bo.b")
    assert [lab.send(token, "DELETE").status for token in (lab.owner, member)] == [403, 204]
    assert (lab_items(lab.world.store), lab.world.get("/labs", lab.owner)) == ({}, {"labs": []})


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "a\x00b", "x" * 61])
def test_a_name_must_be_one_visible_line(lab, name):
    assert lab.world.api("POST", "/labs", {"name": name}, lab.owner).json["field"] == "name"


def test_the_limits_and_a_full_labs_page_takes_no_more_calls(lab):
    world, store = lab.world, lab.world.store

    def calls():
        world.set(store=(watched := Watched(store)))
        assert lab.read()["members"]
        return list(watched.calls)

    lab.send(lab.owner, "POST", "/papers", paper=PAPER)
    alone = calls()
    store._db.execute("PRAGMA synchronous = OFF")
    for number in range(199):
        token = player(world, f"p{number}")
        join_lab(store, f"id-p{number}", lab.invite, world.now)
    world.order(token, "buy", 1)
    lab.send(token, "POST", "/papers", paper=OTHER_PAPER)
    world.settle(reasoning=9)
    assert (calls(), len(alone) <= 8) == (alone, True)
    late = player(world, "late")
    assert world.api("POST", "/labs/joins", {"invite": lab.invite}, late).refusal == (409, "lab_full")

    made = [world.api("POST", "/labs", {"name": "Mine"}, token) for _ in range(10)]
    assert [reply.status for reply in made] == [201] * 9 + [409]
    lab.send(lab.owner, "DELETE", "/members/p198")
    assert world.api("POST", "/labs", {"name": "Mine"}, token).status == 201
    invite = {"invite": lab.read()["invite"]}
    assert world.api("POST", "/labs/joins", invite, token).refusal == (409, "too_many_labs")


def test_deleting_an_account_leaves_its_lab_working_and_takes_what_it_wrote(lab):
    world = lab.world
    leaver, stayer = lab.join("bo", world.sign_up("bo")), lab.join("cy")
    lab.send(lab.owner, "PUT", "/owner", handle="bo")
    lab.send(leaver, "POST", "/papers", paper=PAPER, note="My own words")
    lab.send(stayer, "POST", "/votes", paper=PAPER)
    world.api("POST", "/labs", {"name": "Just me"}, leaver)
    records = [
        one["data"] for one in world.get("/me/data", leaver)["records"] if one["name"].startswith("labs/")
    ]
    assert {one["name"]: one["added"] for one in records} == {
        "Kelp Group": {PAPER: "My own words"},
        "Just me": {},
    }

    assert world.api("POST", "/me/deletion", {"password": PASSWORD}, leaver).status == 204
    world.settle()
    seen = lab.read(stayer)
    assert (seen["owner"], handles(lab)) == ("ada", ["ada", "cy"])
    assert [(one["added_by"], one["note"], one["votes"]) for one in seen["papers"]] == [(None, "", 1)]
    assert not any("My own words" in body or "Just me" in body for body in contents(world.store).values())


def test_a_deletion_that_is_cut_short_is_finished(lab):
    lab.send(lab.owner, "POST", "/papers", paper=PAPER, note="My own words")
    lab.join("bo")
    items = list(lab.world.store.scan())
    for write in count(1):
        store = MemoryStore(items)
        with suppress(Killed):
            delete_account(
                Broker(dying(store, write), lambda: lab.world.now, False), "id-ada", leave_every_lab
            )
            break
        delete_account(Broker(store, lambda: lab.world.now, False), "id-ada", leave_every_lab)
        assert not any("id-ada" in body or "My own" in body for body in lab_items(store).values())
    assert write > 4

    with pytest.raises(Killed):
        delete_lab(dying(store, 2), lab.id, "id-bo")
    later = World(store)
    later.day = lab.world.day
    later.settle()
    assert lab_items(store) == {}

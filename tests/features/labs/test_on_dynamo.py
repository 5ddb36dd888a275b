"""Labs on the cloud engine: on moto, and at their limits on a table that throttles."""

import pytest

from peer_revenue.features.labs.journal_club import MAX_PAPERS, Suggestion
from peer_revenue.features.labs.lab import MAX_MEMBERS, find_lab
from peer_revenue.features.labs.membership import join_lab
from tests.features.labs.conftest import OTHER_PAPER, PAPER, player
from tests.support.stores import contents, dynamo_store
from tests.support.throttling import ThrottlingTable


def has_lab_items(store):
    return any(key.pk.startswith("lab") for key in contents(store))


class TestOnMoto:
    @pytest.fixture
    def store(self):
        with dynamo_store() as store:
            yield store

    def test_a_lab_from_its_making_to_its_end(self, lab):
        member = lab.join("bo")
        for paper in (PAPER, OTHER_PAPER):
            lab.send(member, "POST", "/papers", paper=paper, note="Why")
        lab.send(lab.owner, "POST", "/votes", paper=OTHER_PAPER)
        lab.world.order(member, "buy", 10)
        lab.world.settle(reasoning=9)
        assert lab.read()["members"][0]["best_call"]["ticker"] == "RSNG"
        lab.send(lab.owner, "DELETE", "/members/bo")
        listed = [(one["id"], one["note"], one["votes"]) for one in lab.read()["papers"]]
        assert listed == [(OTHER_PAPER, "", 1), (PAPER, "", 0)]
        lab.send(lab.owner, "DELETE")
        assert not has_lab_items(lab.world.store)


class TestThrottled:
    @pytest.fixture
    def table(self, monkeypatch):
        return ThrottlingTable(monkeypatch)

    @pytest.fixture
    def store(self, table):
        return table.store

    def test_a_full_lab_can_lose_a_member_and_be_deleted_within_a_request(self, lab, table):
        for handle in (f"p{number:012}" for number in range(MAX_MEMBERS - 1)):
            player(lab.world, handle)
            join_lab(table.memory, f"id-{handle}", lab.invite, lab.world.now)
        everyone = list(find_lab(table.memory, lab.id).members)
        fields = {"lab_id": lab.id, "added": lab.world.now, "added_by": "id-ada", "note": "語" * 280}
        for number in range(MAX_PAPERS):
            table.memory.write([Suggestion(paper_id=f"2501.{number:05}", votes=everyone, **fields).put()])
        assert lab.send(lab.owner, "DELETE", f"/members/{handle}").status == 204
        assert not any(f"id-{handle}" in item.body for item in table.memory.query(f"lab#{lab.id}"))
        assert lab.send(lab.owner, "DELETE").status == 204
        assert table.throttled and not has_lab_items(table.memory)

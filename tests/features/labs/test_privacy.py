"""Every route of a lab, as an outsider, a cache and a removed member would try it."""

import pytest

from peer_revenue.features.labs.membership import remove_member
from tests.features.labs.conftest import OTHER_PAPER, PAPER, player
from tests.support.races import overtaken
from tests.support.stores import contents

# In an order in which the owner can do them all.
ROUTES = {
    ("GET", ""): {},
    ("GET", "/papers.bib"): {},
    ("POST", "/papers"): {"paper": OTHER_PAPER},
    ("POST", "/votes"): {"paper": PAPER},
    ("POST", "/discussions"): {"paper": PAPER},
    ("POST", "/removals"): {"paper": PAPER},
    ("PUT", "/name"): {"name": "Mine"},
    ("POST", "/invites"): {},
    ("DELETE", "/members/cy"): {},
    ("PUT", "/owner"): {"handle": "ada"},
    ("DELETE", ""): {},
}
FOR_MEMBERS = list(ROUTES)[:5]


@pytest.fixture
def busy(lab):
    lab.join("cy")
    lab.send(lab.owner, "POST", "/papers", paper=PAPER, note="Our secret plan")
    return lab


def test_these_are_all_the_routes(world):
    paths = world.get("/openapi.json")["paths"]
    found = {
        (method.upper(), path.partition("/labs")[2])
        for path in paths
        for method in paths[path]
        if "/labs" in path
    }
    under_a_lab = {(method, "/{id}" + path.replace("cy", "{handle}")) for method, path in ROUTES}
    assert found == under_a_lab | {("GET", ""), ("POST", ""), ("POST", "/joins"), ("POST", "/previews")}


@pytest.mark.parametrize("who", ["nobody", "outsider", "removed", "left"])
def test_no_route_tells_or_changes_anything_for_anyone_else(busy, who):
    world = busy.world
    token = {"nobody": lambda: None, "outsider": lambda: player(world, "bo")}.get(
        who, lambda: busy.join("bo")
    )()
    if who in ("removed", "left"):
        assert busy.send(busy.owner if who == "removed" else token, "DELETE", "/members/bo").status == 204
    before = contents(world.store)
    for (method, path), body in ROUTES.items():
        real, invented = (
            busy.send(token, method, path, **body),
            world.api(method, f"/labs/{'f' * 16}{path}", body, token),
        )
        assert (real.status, real.text) == (404 if token else 401, invented.text), path
        assert real.headers["Cache-Control"] == "no-store"
    assert not token or world.get("/labs", token) == {"labs": []}
    # The link that a removed member had is dead. Everyone else can only guess.
    guess = {"invite": busy.invite if who == "removed" else f"{busy.id}.{'0' * 32}"}
    assert world.api("POST", "/labs/previews", guess).refusal == (404, "unknown_invite")
    assert world.api("POST", "/labs/joins", guess, token).status == (404 if token else 401)
    assert contents(world.store) == before


def test_no_answer_can_be_cached_and_the_page_is_the_same_for_every_lab(busy):
    world = busy.world
    page = world.request("GET", f"/labs/{busy.id}", token=busy.owner)
    assert (page.status, page.text) == (200, world.request("GET", "/labs/other").text)
    replies = [
        world.api("GET", "/labs", token=busy.owner),
        world.api("POST", "/labs", {"name": "Second"}, busy.owner),
        *(
            world.api("POST", f"/labs/{path}", {"invite": busy.invite}, busy.owner)
            for path in ("previews", "joins")
        ),
        *(busy.send(busy.owner, *route, **body) for route, body in ROUTES.items()),
    ]
    for reply in replies:
        assert (reply.status < 300, reply.headers["Cache-Control"]) == (True, "no-store"), reply.text
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_a_member_and_an_api_key_have_none_of_the_owners_powers(busy):
    member, key = (
        busy.join("bo"),
        busy.world.api("POST", "/me/keys", {"name": "bot"}, busy.owner).json["token"],
    )
    assert [busy.read(token)["invite"] for token in (busy.owner, member, key)] == [busy.invite, None, None]
    for route, body in ROUTES.items():
        assert (busy.send(member, *route, **body).status == 403) == (route not in FOR_MEMBERS), route
    assert {busy.send(key, *route, **ROUTES[route]).status for route in list(ROUTES)[6:]} == {403}


def test_a_write_that_a_removal_overtakes_is_refused(busy):
    world, member = busy.world, busy.join("bo")
    store = world.store
    world.set(store=overtaken(store, lambda: remove_member(store, busy.id, "id-ada", "bo")))
    assert busy.send(member, "POST", "/votes", paper=PAPER).status == 404
    assert not any("id-bo" in body for key, body in contents(store).items() if key.pk.startswith("lab#"))

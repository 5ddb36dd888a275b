import pytest

from peer_revenue.model import Model
from peer_revenue.web.declaration import API
from peer_revenue.web.fields import left_out, paper_lists
from peer_revenue.web.paper_views import Mentions
from peer_revenue.web.resolver import query_of
from peer_revenue.web.routing import routes


@pytest.mark.parametrize(
    ("target", "field"),
    [
        ("/words/MEM/history?category=cs.DC", "category"),
        ("/words/MEM/history?from=2025-09-01", "from"),
        ("/words?field=ai", "field"),
        ("/compare.csv?words=MEM&category=cs.DC", "category"),
        ("/trends?day=2025-09-01", "day"),
        ("/papers?categories=cs.DC", "categories"),
    ],
)
def test_a_filter_that_a_route_does_not_apply_is_refused(world, target, field):
    world.settle(memory=2)
    reply = world.api("GET", target)
    assert (reply.refusal, reply.json["field"]) == ((422, "unknown_parameter"), field)
    assert ("/curve" in reply.json["detail"]) == (field == "category")


@pytest.mark.parametrize(
    ("slip", "name"),
    [
        ("query", "q"),
        ("search_query", "q"),
        ("start", "cursor"),
        ("max_results", "limit"),
        ("date_from", "from"),
    ],
)
def test_a_likely_slip_is_told_the_right_name(world, slip, name):
    reply = world.api("GET", f"/search?{slip}=10")
    assert (reply.refusal, reply.json["field"]) == ((422, "unknown_parameter"), slip)
    assert f"Use `{name}`" in reply.json["detail"]


def test_an_empty_filter_and_a_stray_parameter_change_nothing(world):
    world.settle(memory=2)
    assert world.get("/words/MEM/history?category=&utm_source=x&at=1") == world.get("/words/MEM/history")


@pytest.mark.parametrize(
    ("method", "target", "body"),
    [
        ("GET", "/papers?", None),
        ("GET", "/search?q=memory&", None),
        ("POST", "/closest?", {"text": "memory"}),
    ],
)
def test_fields_cuts_each_paper_and_nothing_else(world, method, target, body):
    world.settle(memory=2)
    whole, cut = (world.api(method, target + more, body).json for more in ("fields=", "fields=ID,+title,"))
    assert whole["papers"]
    assert cut == whole | {"papers": [{"id": one["id"], "title": one["title"]} for one in whole["papers"]]}
    refused = world.api(method, f"{target}fields=id,summary", body)
    assert refused.refusal == (422, "unknown_field")
    assert all(name in refused.json["detail"] for name in ("`summary`", *whole["papers"][0]))


def test_every_list_of_papers_takes_fields_however_deep():
    taking = {one.route.path.removeprefix(API) for one in routes() if "fields" in query_of(one)}
    assert taking >= {
        "/replacements",
        "/recommendations",
        "/papers/{id}/related",
        "/me/library",
        "/labs/{id}",
    }
    assert taking >= {"/rising", "/new-listings"}

    class Shelf(Model):
        papers: list[Mentions]

    class Room(Model):
        shelves: list[Shelf]

    room = Room(shelves=[{"papers": [{"ticker": "MEM", "count": 1}]}])
    excluded = left_out("count", dict(paper_lists(Room)))
    assert room.model_dump(exclude=excluded) == {"shelves": [{"papers": [{"count": 1}]}]}

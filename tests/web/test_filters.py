import pytest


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

"""Each role allows what its handler does to the table, and no more. The emulator enforces the same policies."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from infra.bundles import FUNCTIONS
from infra.sizing import READERS
from peer_revenue.store.base import Check, Delete, Key, Put
from tests.infra.routes import requests_to
from tests.support.stores import Watched, dynamo_store
from tests.support.world import MONDAY, World, listing

A, B, C = (Key("p", name) for name in "abc")


def actions_of(use):
    """The IAM actions that DynamoDB asks for when the store is used so."""
    actions = set()

    def note(params, model, **_):
        inside = [f"{kind}Item" for item in params.get("TransactItems", []) for kind in item]
        actions.update(f"dynamodb:{name}" for name in inside or [model.name])

    with dynamo_store(endpoint=None) as store:
        store._client.meta.events.register("before-parameter-build", note)
        use(store)
        return set(actions)


def read(store):
    store.get(A), store.get_many([A, B]), store.query("p")


def read_and_write(store):
    read(store)
    for actions in ([Put(A, "1", 0)], [Delete(A)], [Check(A, 0)], [Put(A, "1", 0), Delete(B), Check(C, 0)]):
        store.write(actions)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_role_has_exactly_the_actions_of_its_half_of_the_store(template, function):
    assert template.table_actions(function) == actions_of(read if function in READERS else read_and_write)


def test_only_what_builds_the_index_can_change_its_files(template):
    reading = {"s3:GetObject", "s3:ListBucket"}
    writing = reading | {"s3:PutObject", "s3:DeleteObject"}
    given = {name: template.actions(name, "s3") for name in FUNCTIONS}
    assert {name: actions for name, actions in given.items() if actions} == {
        **dict.fromkeys(("search", "orders", "assistant", "mailer"), reading),
        "pricer": writing,
        "indexer": writing,
        "embedder": writing,
    }
    assert all(
        ("PEER_REVENUE_BUCKET" in template.environment(name)) == bool(given[name]) for name in FUNCTIONS
    )


@pytest.mark.parametrize("function", FUNCTIONS)
def test_no_function_can_come_to_scan(imports, function):
    ours = [name for name in imports(function) if name.startswith("peer_revenue.")]
    assert ours
    assert [name for name in ours if "store.scan(" in Path(find_spec(name).origin).read_text()] == []


@pytest.mark.parametrize("function", READERS)
def test_no_public_route_writes(store, function):
    world, papers = World(watched := Watched(store)), listing(MONDAY, reasoning=3)
    world.settle(papers)
    watched.calls.clear()
    for method, path in requests_to(function, papers[0].id):
        assert world.request(method, path).status < 500, path
    assert {"get"} <= set(watched.calls) <= {"get", "get_many", "query"}

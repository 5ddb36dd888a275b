"""What every engine must do. PEER_REVENUE_TEST_ENDPOINT points the DynamoDB runs at something other than moto."""

import json

import pytest

from peer_revenue.errors import TooLarge
from peer_revenue.store.base import MAX_BODY_BYTES, Check, Conflict, Delete, Item, Key, Put
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import write_all
from tests.support.memory import MemoryStore
from tests.support.stores import contents, dynamo_store

A, B = Key("p", "a"), Key("p", "b")


@pytest.fixture(params=["sqlite", "dynamodb", "memory"])
def store(request, store):
    if request.param == "dynamodb":
        with dynamo_store() as table:
            yield table
    else:
        yield store if request.param == "sqlite" else MemoryStore()


def sort_keys(items):
    return [item.key.sk for item in items]


def test_an_item_comes_back_as_written(store):
    assert store.get(A) is None
    store.write([Put(A, '"Gödel 𝔸"', 0, expires=4_000_000_000)])
    assert store.get(A) == Item(A, 1, '"Gödel 𝔸"', 4_000_000_000)
    store.write([Put(A, "2", 1)])
    assert store.get(A) == Item(A, 2, "2", None)


@pytest.mark.parametrize(
    "stale", [Put(A, "9", 0), Put(A, "9", 2), Delete(A, 2), Check(A, 0), Check(Key("q", "a"), 1)]
)
@pytest.mark.parametrize("company", [[], [Put(B, "9", 0)]])
def test_one_failed_condition_writes_nothing(store, stale, company):
    store.write([Put(A, "1", 0)])
    with pytest.raises(Conflict):
        store.write([*company, stale])
    assert contents(store) == {A: "1"}


def test_a_write_mixes_puts_deletes_and_checks(store):
    guard = Key("q", "a")
    store.write([Put(A, "1", 0), Put(guard, "1", 0)])
    store.write([Delete(A, 1), Put(B, "2", None), Check(guard, 1), Check(Key("q", "absent"), 0)])
    assert contents(store) == {B: "2", guard: "1"}
    assert store.get(guard).revision == 1


def test_deleting_what_is_absent_is_no_error(store):
    store.write([Delete(A)])
    store.write([])
    assert contents(store) == {}


def test_a_query_is_ordered_by_bytes_and_includes_both_bounds(store):
    store.write(
        [Put(Key("p", sk), "1", 0) for sk in ("b", "B", "a#1", "a", "é")] + [Put(Key("pp", "a"), "1", 0)]
    )
    assert sort_keys(store.query("p")) == ["B", "a", "a#1", "b", "é"]
    assert sort_keys(store.query("p", low="a", high="b")) == ["a", "a#1", "b"]
    assert sort_keys(store.query("p", low="b")) == ["b", "é"]
    assert sort_keys(store.query("p", high="a#1", reverse=True, limit=2)) == ["a#1", "a"]
    assert store.query("p", low="b", high="a") == []


def test_reads_go_past_one_page(store):
    keys = [Key("p", f"{n:04d}") for n in range(520)]
    write_all(store, (Put(key, json.dumps("x" * 2500), 0) for key in keys))
    assert [item.key for item in store.query("p", limit=510)] == keys[:510]
    assert [item.key for item in each_item(store, "p")] == keys
    assert list(store.get_many([*keys[149::-1], keys[149], Key("p", "absent")])) == keys[149::-1]
    assert sorted(contents(store)) == keys


def test_the_largest_body_fits_and_a_larger_one_is_refused(store):
    store.write([Put(A, "x" * MAX_BODY_BYTES, 0)])
    assert len(store.get(A).body) == MAX_BODY_BYTES
    with pytest.raises(TooLarge):
        store.write([Put(B, "é" * (MAX_BODY_BYTES // 2 + 1), 0)])


@pytest.mark.parametrize(
    "actions", [[Put(A, "1", 0), Check(A, 0)], [Put(Key("p", str(n)), "1", 0) for n in range(101)]]
)
def test_a_write_that_dynamodb_would_refuse_is_refused_everywhere(store, actions):
    with pytest.raises(ValueError, match="100 actions"):
        store.write(actions)

"""What DynamoDB does and moto does not, with hand-made replies."""

import boto3
import pytest
from botocore.stub import Stubber

from peer_revenue.store.base import FORMAT, Conflict, Key, NewerFormat, Put, Unavailable
from peer_revenue.store.dynamo import DynamoStore

PAIR = [Put(Key("p", sk), "1", 0) for sk in "ab"]


@pytest.fixture
def stubbed():
    client = boto3.client("dynamodb", endpoint_url="http://127.0.0.1:9")
    with Stubber(client) as stub:
        yield DynamoStore("table", client=client), stub
        stub.assert_no_pending_responses()


def wire(sk, format=FORMAT):
    return {
        "pk": {"S": "p"},
        "sk": {"S": sk},
        "revision": {"N": "1"},
        "format": {"N": str(format)},
        "body": {"S": "1"},
    }


@pytest.mark.parametrize(
    ("codes", "raised"),
    [
        (["None", "TransactionConflict"], Conflict),
        (["ThrottlingError", "ConditionalCheckFailed"], Conflict),
        (["ThrottlingError", "ValidationError"], Unavailable),
    ],
)
def test_a_cancelled_transaction_is_a_conflict_only_if_another_writer_caused_it(stubbed, codes, raised):
    store, stub = stubbed
    reasons = {"CancellationReasons": [{"Code": code} for code in codes]}
    stub.add_client_error("transact_write_items", "TransactionCanceledException", modeled_fields=reasons)
    with pytest.raises(raised):
        store.write(PAIR)


def test_a_throttled_read_is_sent_again(stubbed):
    store, stub = stubbed
    stub.add_client_error("get_item", "ProvisionedThroughputExceededException")
    stub.add_response("get_item", {"Item": wire("a")})
    assert store.get(Key("p", "a")).body == "1"


def test_keys_that_a_batch_get_leaves_over_are_asked_for_again(stubbed):
    store, stub = stubbed
    left = {"table": {"Keys": [{"pk": {"S": "p"}, "sk": {"S": "b"}}], "ConsistentRead": True}}
    stub.add_response("batch_get_item", {"Responses": {"table": [wire("a")]}, "UnprocessedKeys": left})
    stub.add_response("batch_get_item", {"Responses": {"table": [wire("b")]}}, {"RequestItems": left})
    assert list(store.get_many(put.key for put in PAIR)) == [put.key for put in PAIR]


def test_an_item_in_a_newer_format_is_refused(stubbed):
    store, stub = stubbed
    stub.add_response("get_item", {"Item": wire("a", FORMAT + 1)})
    with pytest.raises(NewerFormat):
        store.get(Key("p", "a"))

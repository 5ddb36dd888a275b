import boto3
from moto import mock_aws

from peer_revenue.cli.stand_ins import LocalContext
from peer_revenue.papers.intake import record_listing
from peer_revenue.pipeline import handler as pricer
from peer_revenue.store.base import STREAMED_PARTITION
from peer_revenue.store.dynamo import DynamoStore
from tests.support.aws import create_table
from tests.support.stores import contents
from tests.support.world import MONDAY, World, few_words, listing


def seal_records(stream):
    """What Lambda's event filter would let through."""
    streams = boto3.client("dynamodbstreams")
    [shard] = streams.describe_stream(StreamArn=stream)["StreamDescription"]["Shards"]
    start = streams.get_shard_iterator(
        StreamArn=stream, ShardId=shard["ShardId"], ShardIteratorType="TRIM_HORIZON"
    )
    records = streams.get_records(ShardIterator=start["ShardIterator"])["Records"]
    return [record for record in records if record["dynamodb"]["Keys"]["pk"]["S"] == STREAMED_PARTITION]


@mock_aws
def test_a_listing_goes_through_the_stream_and_the_pricer_to_the_feed_and_an_order(monkeypatch):
    few_words(monkeypatch)
    stream = create_table(boto3.client("dynamodb"), "peer-revenue")["LatestStreamArn"]
    world = World(DynamoStore("peer-revenue"))
    record_listing(world.store, MONDAY, listing(MONDAY, reasoning=3), "arxiv")
    assert len(world.get("/papers?category=cs.DC")["papers"]) == 25
    assert world.get("/words/RSNG")["index"] is None

    event = {"Records": seal_records(stream)}
    pricer.handler(event, LocalContext("pricer"))
    assert len(event["Records"]) == len(seal_records(stream)) == 1
    assert [paper["words"] for paper in world.get("/papers?word=RSNG")["papers"]] == [
        [{"ticker": "RSNG", "count": 1}]
    ] * 3
    order = world.order(world.sign_up(), "buy", 50).json
    assert (order["status"], order["value"], order["fee"]) == ("filled", "6090.91", "30.46")

    before = contents(world.store)
    pricer.handler(event, LocalContext("pricer"))
    assert contents(world.store) == before

"""Stores for tests: DynamoDB on moto or on a given endpoint, and a wrapper that watches or breaks calls."""

import os
import uuid
from contextlib import ExitStack, contextmanager

import boto3
from moto import mock_aws

from peer_revenue.store.dynamo import DynamoStore
from peer_revenue.upgrade.backup import is_derived
from tests.support.aws import create_table

ENDPOINT = os.environ.get("PEER_REVENUE_TEST_ENDPOINT")


@contextmanager
def dynamo_store(endpoint=ENDPOINT):
    """A table of its own, dropped afterwards."""
    with ExitStack() as stack:
        if not endpoint:
            stack.enter_context(mock_aws())
        client, name = boto3.client("dynamodb", endpoint_url=endpoint), f"test-{uuid.uuid4().hex}"
        create_table(client, name)
        stack.callback(client.delete_table, TableName=name)
        yield DynamoStore(name, client=client)


def contents(store):
    """Without what the indexer makes, which names files at random."""
    return {item.key: item.body for item in store.scan() if not is_derived(item.key)}


class Killed(BaseException):
    """The process died: no `except Exception` sees it."""


class Watched:
    """Calls `before(name, args)` and `after(name, args)` around each call to the store, and lists the calls."""

    def __init__(self, store, before=None, after=None):
        self.inner, self.before, self.after = store, before, after
        self.scans_a_snapshot = store.scans_a_snapshot
        self.calls = []

    def __getattr__(self, name):
        def call(*args, **kwargs):
            self.calls.append(name)
            if self.before:
                self.before(name, args)
            result = getattr(self.inner, name)(*args, **kwargs)
            if self.after:
                self.after(name, args)
            return result

        return call


def dying(store, write_number):
    """A store whose process is killed just before that write, counted from 1."""

    def before(name, _):
        if name == "write" and watched.calls.count("write") == write_number:
            raise Killed

    watched = Watched(store, before)
    return watched

"""Stands in for the table's stream, and for the schedules of the pricer and the indexer."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from filelock import FileLock

from peer_revenue.cli.invoke import LocalContext
from peer_revenue.features.for_you.stored_terms import store_recent_terms
from peer_revenue.pipeline import handler as pricer
from peer_revenue.runtime import current
from peer_revenue.search.indexing import update_index
from peer_revenue.store.base import Key, Store
from peer_revenue.store.sqlite import SqliteStore


def run_pricer(store: Store) -> None:
    """Delivers the waiting changes, or a scheduled event if there are none. On return, the pricer is done."""
    if not isinstance(store, SqliteStore):
        pricer.handler({}, LocalContext("pricer"))
        return
    # Two pricers at once agree, but an import beside a server would do everything twice.
    with FileLock(store.path.with_suffix(".pricer-lock")):
        changes = store.changes()
        event = {"Records": [_record(*change) for change in changes]} if changes else {}
        pricer.handler(event, LocalContext("pricer"))
        if changes:
            store.acknowledge(changes[-1][0])


def run_indexer(store: Store, go_on: Callable[[], bool] = lambda: True) -> None:
    """On return the search index has every stored paper, unless `go_on`, asked after each step, said to stop."""
    if files := current().files:
        with (
            FileLock(store.path.with_suffix(".indexer-lock"))
            if isinstance(store, SqliteStore)
            else nullcontext()
        ):
            update_index(store, files, go_on)
            store_recent_terms(store, go_on)


def _record(sequence: int, key: Key) -> dict[str, Any]:
    return {
        "eventID": str(sequence),
        "eventName": "MODIFY",
        "eventSource": "aws:dynamodb",
        "dynamodb": {
            "Keys": {"pk": {"S": key.pk}, "sk": {"S": key.sk}},
            "SequenceNumber": str(sequence),
            "StreamViewType": "KEYS_ONLY",
        },
    }

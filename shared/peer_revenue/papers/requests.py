"""Papers that readers have asked for. The site queues them, and ingest fetches them at arXiv's pace."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Literal

from peer_revenue.papers.paper import Paper
from peer_revenue.store.base import Delete, Key, Put, Store
from peer_revenue.store.retry import write_all

RequestState = Literal["held", "waiting", "unknown", "absent"]
WAITING, UNKNOWN = "requested#waiting", "requested#unknown"
# Long enough for whoever asked to come back for the answer.
ANSWER_KEPT_FOR = timedelta(days=1)


def request_states(store: Store, ids: Sequence[str]) -> dict[str, RequestState]:
    """`unknown` if arXiv had no such paper, and `absent` if nobody has asked."""
    # The paper last: it is stored before its request is deleted, so a fetched one is never absent.
    notes = store.get_many([Key(partition, id_) for id_ in ids for partition in (WAITING, UNKNOWN)])
    papers = store.get_many([Paper.key_of(id_) for id_ in ids])

    def state(paper_id: str) -> RequestState:
        if Paper.key_of(paper_id) in papers:
            return "held"
        if Key(WAITING, paper_id) in notes:
            return "waiting"
        return "unknown" if Key(UNKNOWN, paper_id) in notes else "absent"

    return {paper_id: state(paper_id) for paper_id in ids}


def add_requests(store: Store, ids: Collection[str]) -> None:
    write_all(store, [Put(Key(WAITING, paper_id), "{}", None) for paper_id in ids])


def waiting_requests(store: Store, limit: int) -> list[str]:
    return [item.key.sk for item in store.query(WAITING, limit=limit)]


def close_requests(store: Store, ids: Collection[str], found: Collection[str], now: datetime) -> None:
    """Only once the papers that were `found` are stored."""
    expires = int((now + ANSWER_KEPT_FOR).timestamp())
    write_all(store, [Put(Key(UNKNOWN, id_), "{}", None, expires) for id_ in ids if id_ not in found])
    write_all(store, [Delete(Key(WAITING, id_)) for id_ in ids])

"""Retrying with jitter, and cutting work to the size of one store call."""

import functools
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import ParamSpec, TypeVar

from peer_revenue.store.base import (
    MAX_ACTIONS,
    PARTITION_UNITS,
    Action,
    Conflict,
    Store,
    Throttled,
    item_units,
)

P = ParamSpec("P")
T = TypeVar("T")
MAX_ATTEMPTS = 40
# After this long a request retries nothing. One more call to the store still ends within its function's 25 seconds.
REQUEST_RETRY_SECONDS = 10
# Any keys may share a partition, so this bounds a whole transaction. The rest is left for other writers.
BULK_WRITE_UNITS = PARTITION_UNITS * 4 // 5

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def request_deadline() -> Iterator[None]:
    """Gives all the retries inside it, however they nest, one limit between them."""
    token = _deadline.set(time.monotonic() + REQUEST_RETRY_SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def attempts(longest_pause: float = 0.25) -> Iterator[int]:
    """Yields once for each try. The pauses between are random, so that racing writers drift apart."""
    for attempt in range(MAX_ATTEMPTS):
        if attempt:
            pause = longest_pause * random.uniform(0, min(1, 2**attempt / 128))
            if time.monotonic() + pause > _deadline.get():
                return
            time.sleep(pause)
        yield attempt


def retried(step: Callable[P, T]) -> Callable[P, T]:
    """Runs a read-decide-write step again, from its first read, when its write loses a race."""

    @functools.wraps(step)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in attempts():
            try:
                return step(*args, **kwargs)
            except Conflict as conflict:
                last = conflict
        raise last

    return run


def batched(values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def writes_of(actions: Iterable[Action], spare: int = 0) -> Iterator[list[Action]]:
    """Any number of actions, in order, cut into writes that one partition can take.

    `spare` leaves room in each for that many small actions of the caller's.
    """
    batch: list[Action] = []
    used = 0
    for action in actions:
        units = 2 * item_units(action)
        if batch and (len(batch) + spare == MAX_ACTIONS or used + units > BULK_WRITE_UNITS):
            yield batch
            batch, used = [], 0
        batch.append(action)
        used += units
    if batch:
        yield batch


def write_all(store: Store, actions: Iterable[Action]) -> None:
    """Writes them in order, but not atomically: a failure may leave the first ones written."""
    for batch in writes_of(actions):
        try:
            store.write(batch)
        except Throttled:
            if len(batch) == 1:
                raise
            # Deleting or replacing large items costs more than the actions show. One item always fits.
            for action in batch:
                store.write([action])

"""One worker's turn at following arXiv. It holds the lease, so it alone writes the state."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from peer_revenue.clock import Clock
from peer_revenue.ingest.settings import MAX_DELAY, IngestSettings, Service
from peer_revenue.ingest.state import LEASE, IngestState
from peer_revenue.store.base import Conflict, Store


class RunOver(Exception):
    """Time is up, or another worker has the lease. A later run carries on from what is stored."""


@dataclass(frozen=True)
class Worker:
    # A worker may take over a lease in its own name, so no two with one name may run at once.
    name: str
    clock: Clock
    sleep: Callable[[float], None]
    # How long it may go on starting requests.
    seconds_left: Callable[[], float]


@dataclass
class IngestRun:
    store: Store
    settings: IngestSettings
    worker: Worker
    state: IngestState

    @property
    def now(self) -> datetime:
        return self.worker.clock()

    def pace(self, service: Service) -> timedelta:
        """The pause before a request. robots.txt may lengthen it, unless the operator has set it."""
        pace, robots = self.settings.pace(service), self.state.robots
        if service != "catchup" or not robots or self.settings.delay is not None:
            return pace
        return max(pace, timedelta(seconds=min(robots.crawl_delay, MAX_DELAY)))

    def save(self) -> None:
        """Writes the state, which takes or renews the lease."""
        self.state.worker, self.state.held_until = self.worker.name, self.now + LEASE
        self._write()

    def release(self) -> None:
        self.state.worker = self.state.held_until = None
        self._write()

    def wait(self, seconds: float) -> None:
        if max(seconds, 0) >= self.worker.seconds_left():
            raise RunOver
        if seconds > 0:
            self.worker.sleep(seconds)

    def _write(self) -> None:
        try:
            self.state.write(self.store)
        except Conflict as conflict:
            raise RunOver from conflict

"""The one place where the handlers get their store, clock and settings."""

import gc
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aws_lambda_powertools import Logger

from peer_revenue.shared.clock import Clock, system_clock
from peer_revenue.shared.store.base import Store

if TYPE_CHECKING:
    from peer_revenue.shared.exchange.trading import Desk

logger = Logger(service="peer-revenue")


@dataclass(frozen=True)
class Runtime:
    store: Store
    clock: Clock = system_clock
    # arXiv is not followed, so no announcement closes the market.
    offline: bool = False
    # The papers are invented.
    demo: bool = False
    # Where readers reach the site, if a request's Host header does not say.
    public_url: str | None = None
    # Sent by CloudFront, to prove that it wrote the viewer's address.
    edge_secret: str | None = None

    @property
    def desk(self) -> "Desk":
        # Imported here, so that the functions that only read start without it.
        from peer_revenue.shared.exchange.trading import Desk

        return Desk(self.store, self.clock, self.offline)


_current: Runtime | None = None


def configure(runtime: Runtime | None) -> None:
    """Called by the local runtime and by tests. On Lambda, the environment says it all."""
    global _current
    _current = runtime


def current() -> Runtime:
    global _current
    _current = _current or _from_environment()
    return _current


def _from_environment() -> Runtime:
    from peer_revenue.shared.store.dynamo import DynamoStore

    read_only = os.environ.get("PEER_REVENUE_READ_ONLY") == "true"
    runtime = Runtime(
        store=DynamoStore(os.environ["PEER_REVENUE_TABLE"], consistent=not read_only),
        offline=os.environ.get("PEER_REVENUE_OFFLINE") == "true",
        public_url=os.environ.get("PEER_REVENUE_PUBLIC_URL"),
        edge_secret=os.environ.get("PEER_REVENUE_EDGE_SECRET"),
    )
    gc.freeze()
    gc.enable()
    return runtime

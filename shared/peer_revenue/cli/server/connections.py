"""Limits on connections. uvicorn alone would keep one for ever that sends no request, or reads no reply."""

import asyncio
import sys
import time
from collections import Counter
from typing import cast

from uvicorn.protocols.http.h11_impl import H11Protocol

from peer_revenue.web.request import subscriber

MOST_CONNECTIONS = 1000
# How many are accepted at a go, before any is counted.
BACKLOG = 1024
STALLED_SECONDS = 30


def allow_enough_open_files() -> None:
    """Many systems start a process with 256 or 1,024, and let it ask for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MOST_CONNECTIONS + 4 * BACKLOG
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard >= 0 else wanted, hard))


class LimitedConnection(H11Protocol):
    """Progress is a reply finished, or a part of one taken. Bytes of an endless request are none."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.subscriber = subscriber(self.client[0]) if self.client else ""
        self._progressed = time.monotonic()
        self._drop_if_stalled()
        if len(self.connections) > MOST_CONNECTIONS:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        self._progressed = time.monotonic()
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._progressed = time.monotonic()
        super().resume_writing()

    def _drop_if_stalled(self) -> None:
        left = self._progressed + STALLED_SECONDS - time.monotonic()
        if left > 0:
            self._timer: asyncio.TimerHandle = self.loop.call_later(left, self._drop_if_stalled)
        else:
            self.transport.abort()

    def _make_room(self) -> None:
        """A newcomer is never refused. Whoever has the most connections loses their stalest."""
        everyone = cast(set[LimitedConnection], self.connections)
        ((greediest, _),) = Counter(one.subscriber for one in everyone).most_common(1)
        stalest = min(
            (one for one in everyone if one.subscriber == greediest), key=lambda one: one._progressed
        )
        everyone.remove(stalest)
        stalest.transport.abort()

"""Stands in for one Lambda: a process that answers one request at a time.

Threads would not do: the resolver keeps its event in a class attribute, and a costly request holds the GIL.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection

from peer_revenue.cli.gateway import invoke
from peer_revenue.errors import NotReady
from peer_revenue.runtime import logger
from peer_revenue.web.delivery import compressed
from peer_revenue.web.request import Event

# As on AWS.
SECONDS_A_REQUEST = 25


class WorkerProcess:
    def __init__(self, prepare: Callable[[], object]) -> None:
        """`prepare` is pickled, and runs in the new process to configure its runtime."""
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, prepare, logger.log_level), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def wait_until_ready(self) -> bool:
        try:
            return bool(self._pipe.recv())
        except (EOFError, OSError):
            return False

    def answer(self, event: Event) -> Event:
        """Blocks. A worker that overruns is ended, and must not be asked again."""
        try:
            self._pipe.send(event)
            if self._pipe.poll(SECONDS_A_REQUEST):
                response: Event = self._pipe.recv()
                return response
            cause = f"took over {SECONDS_A_REQUEST} seconds"
        except (EOFError, OSError):
            cause = "was cut off"
        self.end()
        raise NotReady("unavailable", f"The request {cause}. Try the same again in a moment.")

    def end(self) -> None:
        self._process.kill()
        self._process.join()


def _work(pipe: Connection, prepare: Callable[[], object], log_level: int) -> None:
    # Ctrl-C reaches the whole group, and the server first lets running requests finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    logging.basicConfig(format="%(message)s")
    logger.setLevel(log_level)
    prepare()
    try:
        pipe.send(True)
        while True:
            event = pipe.recv()
            pipe.send(compressed(invoke(event), event["headers"].get("accept-encoding", "")))
    except (EOFError, ConnectionError):
        return


def _end_with_the_server() -> None:
    """Even when the server is killed, and in the middle of a request."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)

"""The installed command, as a real process."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import requests
from click.testing import CliRunner

from peer_revenue.cli.main import main
from peer_revenue.cli.server.http_server import http_server
from peer_revenue.cli.server.proxy import TrustedProxies
from peer_revenue.cli.stand_ins import invoke
from tests.support.world import PASSWORD

COMMAND = os.environ.get("PEER_REVENUE_TEST_COMMAND") or str(Path(sys.executable).with_name("peer-revenue"))


def call(*arguments):
    """In this process, which is quicker and can see moto."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run(*arguments, **options):
    return subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


@contextmanager
def serving(*arguments, port=0, **options):
    """Yields the process and its address."""
    command = [COMMAND, "serve", "--port", str(port), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, next(line for line in process.stdout if " is at " in line).split()[-1]
        finally:
            process.terminate()


@contextmanager
def serving_here(answer=lambda _, event: asyncio.to_thread(invoke, event)):
    """The server with its handlers in this process, so that a test can still set their clock. Yields its address."""
    server = http_server(answer, TrustedProxies([]))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class Client:
    """The API over HTTP, signed up if given a handle."""

    def __init__(self, address, handle=None):
        self.base, self.session = f"{address}/api/v1", requests.Session()
        if handle:
            reply = self.session.post(f"{self.base}/accounts", json={"handle": handle, "password": PASSWORD})
            self.token = reply.json()["token"]
            self.session.headers["Authorization"] = f"Bearer {self.token}"

    def get(self, target):
        reply = self.session.get(self.base + target, timeout=60)
        reply.raise_for_status()
        return reply.json()

    def order(self, key, side, shares, ticker="RSNG"):
        body = {"ticker": ticker, "side": side, "shares": shares}
        return self.session.post(
            f"{self.base}/orders", json=body, headers={"Idempotency-Key": key}, timeout=60
        )

"""`peer-revenue serve`: the whole system in one process."""

import logging
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import waitress

from peer_revenue.cli.demo import fill_demo
from peer_revenue.cli.gateway import application
from peer_revenue.cli.stores import data_option, open_folder
from peer_revenue.cli.stream import run_pricer
from peer_revenue.functions.runtime import Runtime, configure
from peer_revenue.shared.days import read_calendar

log = logging.getLogger(__name__)
# API Gateway's own limit. The handlers refuse far smaller bodies, in their own words.
MAX_REQUEST_BYTES = 10_000_000


@click.command()
@data_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)
@click.option("--offline", is_flag=True, help="Never contact arXiv. The market does not close.")
@click.option("--demo", is_flag=True, help="Offline, on a throwaway store of invented papers.")
def serve(data: Path | None, host: str, port: int, offline: bool, demo: bool) -> None:
    """Run the site, the API and the market."""
    # So that a throwaway store is removed on `kill` as on Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        if demo:
            data = Path(
                stack.enter_context(
                    TemporaryDirectory(prefix="peer-revenue-demo-", ignore_cleanup_errors=True)
                )
            )
        store = open_folder(data)
        configure(Runtime(store, offline=offline or demo, demo=demo))
        if demo:
            click.echo("Inventing some papers…", err=True)
            fill_demo(store)
        elif offline and not read_calendar(store).latest:
            click.echo(
                "The store is empty. Fill it with `peer-revenue import`, or try `peer-revenue serve --demo`.",
                err=True,
            )
        _every(1, lambda: run_pricer(store))
        _every(3600, lambda: store.purge_expired(int(time.time())))
        shown = f"[{host}]" if ":" in host else host
        click.echo(f"Peer Revenue is at http://{shown}:{listener.getsockname()[1]}")
        waitress.serve(
            application,
            sockets=[listener],
            ident="",
            max_request_body_size=MAX_REQUEST_BYTES,
            connection_limit=500,
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise click.ClickException(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --port."
        ) from error


def _every(seconds: float, job: Callable[[], None]) -> None:
    """Stands in for the scheduler. Any job may be cut off at exit, as any Lambda may."""

    def repeat() -> None:
        while True:
            try:
                job()
            except Exception:
                log.exception("A background job failed, and will run again.")
                time.sleep(30)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()

"""`peer-revenue ingest`, and the options and the run that `serve` and `backfill` share with it."""

import functools
import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from typing import Any

import click
from filelock import Timeout

from peer_revenue.cli.stand_ins import LocalContext, file_lock, settling_meanwhile
from peer_revenue.cli.stores import Command, with_store
from peer_revenue.ingest import handler as function
from peer_revenue.ingest.state import IngestState, read_state
from peer_revenue.ingest.status import notice
from peer_revenue.runtime import current
from peer_revenue.store.base import Store

log = logging.getLogger(__name__)
# A file lock dies with its process, so whoever has it takes over the lease at once, under this one name.
LOCK_HOLDER = "holder of the file lock"
TRY_THE_DEMO = "The store is empty. To look around without arXiv, try `peer-revenue serve --demo`."


def setting(name: str, variable: str, **details: Any) -> Callable[[Command], Command]:
    """An option that reaches the function as it does on Lambda, through its environment."""

    def export(_context: click.Context, _option: click.Parameter, value: object) -> None:
        if value is not None:
            os.environ[variable] = str(value)

    return click.option(name, envvar=variable, callback=export, expose_value=False, **details)


def arxiv_options(command: Command) -> Command:
    @setting(
        "--history",
        function.HISTORY,
        type=click.IntRange(min=0),
        metavar="N",
        help="Listings to take on a first run. Default: all of arXiv's 90 days, about 60.",
    )
    @setting(
        "--arxiv-url", function.URL, metavar="URL", help="One base for /catchup, /rss, /api/query and /oai."
    )
    @setting(
        "--arxiv-delay",
        function.DELAY,
        type=float,
        metavar="SECONDS",
        help="The pause between requests. Only with --arxiv-url.",
    )
    @setting(
        "--contact",
        function.CONTACT,
        metavar="ADDRESS",
        help="An e-mail or web address for the User-Agent, at which arXiv can reach you.",
    )
    @functools.wraps(command)
    def run(**options: Any) -> None:
        # Refuses a bad value before any store is made.
        function.read_settings()
        command(**options)

    return run


@click.command()
@arxiv_options
@click.option("--unblock", is_flag=True, help="End the 24-hour stop after a 403, once its cause is settled.")
@with_store(create=True)
def ingest(store: Store, unblock: bool) -> None:
    """Catch up with arXiv once, and settle what came."""
    with settling_meanwhile(store):
        run_ingest(store, {"at_once": True, "unblock": unblock})
    calendar, state = read_state(store)
    now = current().clock()
    if calendar.latest:
        settled = f"settled through {calendar.settled}" if calendar.settled else "not settled yet"
        click.echo(f"The newest listing is {calendar.latest}. Prices are {settled}.")
    if state.is_held(now) and state.worker != LOCK_HOLDER:
        raise click.ClickException(
            f"Another worker is following arXiv. Its lease lasts until {state.held_until:%H:%M} UTC at least."
        )
    words = " ".join(filter(None, [notice(calendar, state, now), None if calendar.latest else TRY_THE_DEMO]))
    if not all(_waits_for_arxiv(state, day) for day in calendar.missing):
        raise click.ClickException(words)
    if words:
        click.echo(words)


def _waits_for_arxiv(state: IngestState, day: date) -> bool:
    """A listing that arXiv has not announced, or has not finished announcing, is no failure."""
    return state.days[day].cause == "empty" if day in state.days else day in state.partial


def run_ingest(store: Store, event: dict[str, Any]) -> None:
    with ExitStack() as stack:
        if lock := file_lock(store, "ingest"):
            try:
                stack.enter_context(lock.acquire(timeout=1))
            except Timeout:
                _say_waiting()
                stack.enter_context(lock)
        function.handler(event, LocalContext("ingest", LOCK_HOLDER if lock else None))


@functools.cache
def _say_waiting() -> None:
    """Only once, since a server and a backfill take turns for hours."""
    log.warning("Another process is following arXiv for this store. Waiting for it to finish.")

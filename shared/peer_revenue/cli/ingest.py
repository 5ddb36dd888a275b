"""`peer-revenue ingest` and `backfill`, and the options and the run that `serve` shares with them."""

import functools
import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from typing import Any

import click
from filelock import Timeout

from peer_revenue.cli.stand_ins import LocalContext, file_lock, run_indexer, settling_meanwhile
from peer_revenue.cli.stores import Command, with_store
from peer_revenue.ingest import handler as function
from peer_revenue.ingest.connection import may_wait_for
from peer_revenue.ingest.harvest_plan import papers_between, today
from peer_revenue.ingest.state import IngestState, read_state
from peer_revenue.ingest.status import notice
from peer_revenue.runtime import current
from peer_revenue.store.base import Store

log = logging.getLogger(__name__)
# A file lock dies with its process, so whoever has it takes over the lease at once, under this one name.
LOCK_HOLDER = "holder of the file lock"
TRY_THE_DEMO = "The store is empty. To look around without arXiv, try `peer-revenue serve --demo`."
# In the store and the search index together.
BYTES_A_PAPER = 3650
# Long enough for a server that is waiting for the store's lock to take its turn.
SECONDS_BETWEEN_RUNS = 0.2
SECONDS_FOR_ANOTHER_WORKER = 10


def _setting(name: str, variable: str, **details: Any) -> Callable[[Command], Command]:
    """An option that reaches the function as it does on Lambda, through its environment."""

    def export(_context: click.Context, _option: click.Parameter, value: object) -> None:
        if value is not None:
            os.environ[variable] = str(value)

    return click.option(name, envvar=variable, callback=export, expose_value=False, **details)


def arxiv_options(command: Command) -> Command:
    @_setting(
        "--history",
        function.HISTORY,
        type=click.IntRange(min=0),
        metavar="N",
        help="Listings to take on a first run. Default: all of arXiv's 90 days, about 60.",
    )
    @_setting(
        "--arxiv-url", function.URL, metavar="URL", help="One base for /catchup, /rss, /api/query and /oai."
    )
    @_setting(
        "--arxiv-delay",
        function.DELAY,
        type=float,
        metavar="SECONDS",
        help="The pause between requests. Only with --arxiv-url.",
    )
    @_setting(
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


backfill_option = _setting(
    "--backfill",
    function.BACKFILL,
    metavar="YEAR|recent|off",
    default="recent",
    help="Older papers to fetch. Default: recent, the last twelve months, once the market is open.",
)


def announce_backfill(store: Store) -> None:
    """For `serve`, whose operator may not have asked for one."""
    settings = function.read_settings()
    if cost := _cost(store, settings.backfill_since(current().clock())):
        when = (
            "Once the market is open, the last twelve months"
            if settings.backfill == "recent"
            else "Older papers"
        )
        click.echo(
            f"{when} will be fetched too: {cost}. To turn that off, add `--backfill off`, "
            'as in `make run ARGS="--backfill off"`.',
            err=True,
        )


@click.command()
@click.option(
    "--since", required=True, type=click.IntRange(min=1991), metavar="YEAR", help="The first year to fetch."
)
@arxiv_options
@with_store(create=True)
def backfill(store: Store, since: int) -> None:
    """Fetch older papers from arXiv, through OAI-PMH. Run it again to carry on."""
    if since > today(current().clock()).year:
        raise click.BadParameter(f"{since} has not begun.", param_hint="--since")
    os.environ[function.BACKFILL] = str(since)
    first = function.read_settings().backfill_since(current().clock())
    if cost := _cost(store, first):
        click.echo(
            f"Fetching arXiv from {since} on, newest first: {cost}. You can stop, and carry on later.",
            err=True,
        )
    with settling_meanwhile(store):
        _harvest(store, first)
    click.echo("Indexing for search…", err=True)
    run_indexer(store)
    click.echo(f"The store has arXiv's papers from {since} on.")


def _harvest(store: Store, first: date | None) -> None:
    at_once = True
    while True:
        run_ingest(store, {"backfill": True, "at_once": at_once})
        (_, state), now, at_once = read_state(store), current().clock(), False
        if not (_cost(store, first) or (state.harvest and state.harvest.is_behind(now))):
            return
        if (backoff := state.services.get("oai")) and not may_wait_for(backoff, now):
            raise click.ClickException(
                f"{backoff.reason}. What came is kept: run this again to carry on, "
                f"after {backoff.retry_at:%Y-%m-%d %H:%M} UTC."
            )
        time.sleep(SECONDS_FOR_ANOTHER_WORKER if state.is_held(now) else SECONDS_BETWEEN_RUNS)


def _cost(store: Store, first: date | None) -> str | None:
    """Of what is left to fetch from that day on, in words. None if nothing is."""
    harvest = read_state(store)[1].harvest
    if not first or (harvest and harvest.first <= first):
        return None
    papers = papers_between(first, harvest.first if harvest else today(current().clock()))
    return f"about {round(papers, -3):,.0f} papers, and {papers * BYTES_A_PAPER / 1e9:.1f} GB of disk"

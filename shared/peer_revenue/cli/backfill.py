"""`peer-revenue backfill`, and the same as an option of `serve`."""

import functools
import os
import time
from datetime import date
from typing import Any

import click

from peer_revenue.cli.ingest import arxiv_options, run_ingest
from peer_revenue.cli.stand_ins import every, run_indexer, run_pricer
from peer_revenue.cli.stores import Command, with_store
from peer_revenue.ingest import handler as function
from peer_revenue.ingest.connection import may_wait_for
from peer_revenue.ingest.harvest_plan import papers_between, today
from peer_revenue.ingest.settings import parse_backfill
from peer_revenue.ingest.state import read_state
from peer_revenue.runtime import current
from peer_revenue.store.base import Store

# In the store and the search index together.
BYTES_A_PAPER = 3300
# Long enough for a server that is waiting for the store's lock to take its turn.
SECONDS_BETWEEN_RUNS = 0.2
SECONDS_FOR_ANOTHER_WORKER = 10


def backfill_option(command: Command) -> Command:
    @click.option(
        "--backfill",
        metavar="YEAR|recent|off",
        default="recent",
        envvar=function.BACKFILL,
        help="Older papers to fetch. Default: recent, the last twelve months, once the market is open.",
    )
    @functools.wraps(command)
    def run(backfill: str, **options: Any) -> None:
        # Refuses a bad value before any store is made.
        parse_backfill(backfill)
        os.environ[function.BACKFILL] = backfill
        command(**options)

    return run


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
    with every(5, lambda: run_pricer(store)) as pricer:
        _harvest(store, first)
    pricer.join()
    run_pricer(store)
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

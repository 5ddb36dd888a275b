"""Reads arXiv's catalogue through OAI-PMH, a page at a time, so that a listing never waits for more than one."""

import logging
from datetime import datetime
from functools import partial
from urllib.parse import urlencode

from peer_revenue.arxiv.documents import Malformed
from peer_revenue.arxiv.oai import OaiError, OaiPage, parse_oai
from peer_revenue.ingest.connection import STORE_FAILED, Connection, FetchError
from peer_revenue.ingest.harvest_plan import EARLIEST_CHANGE, Direction, Harvest, Sweep, today
from peer_revenue.ingest.planning import backfill_goal, due_harvest
from peer_revenue.ingest.state import IngestRun
from peer_revenue.ingest.status import describe_backfill, read_backfill
from peer_revenue.papers.calendar import Calendar, Seal
from peer_revenue.papers.catalogue import list_late_versions, store_metadata
from peer_revenue.papers.holdings import mark_whole
from peer_revenue.store.base import STREAMED_PARTITION, Conflict, Unavailable

log = logging.getLogger(__name__)
# If more records than this are unreadable, and most of a page, it is arXiv's format that has changed.
MOST_SKIPPED = 5


def harvest_page(run: IngestRun, arxiv: Connection, calendar: Calendar) -> bool:
    """Stores the next page that is due. Returns False if there is none, or it could not be had."""
    direction = due_harvest(calendar, run.state, run.settings, run.now, arxiv.may_ask)
    if not direction:
        return False
    harvest = run.state.harvest = run.state.harvest or _begin(run, calendar)
    harvest.since = backfill_goal(calendar, run.state, run.settings, run.now) or harvest.since
    sweep = harvest.sweeps.setdefault(direction, harvest.next_sweep(direction))
    # Saved with the request, so that a page which kills its worker is noticed like any other that never comes.
    sweep.first_try, sweep.last_try = sweep.first_try or run.now, run.now
    began, percent = run.now, int(100 * harvest.share_done)
    try:
        page = _fetch(arxiv, sweep, run.now)
        store_metadata(run.store, page.records)
        if direction == "forwards" and calendar.population == "arxiv":
            list_late_versions(run.store, page.records)
        _advance(harvest, direction, page, run.now)
        mark_whole(run.store, harvest.whole_months)
    except FetchError:
        return False
    except (Unavailable, Conflict):
        log.exception("A page of arXiv's catalogue could not be stored, and will be asked for again.")
        arxiv.back_off("oai", FetchError(STORE_FAILED))
        return False
    for skipped in page.skipped:
        log.warning("A record of arXiv's catalogue was skipped: %s.", skipped.cause)
    harvest.moved_at = run.now
    if direction == "backwards":
        harvest.records += len(page.records)
        harvest.seconds += (run.now - began).total_seconds()
        if int(100 * harvest.share_done) != percent:
            log.info(describe_backfill(harvest, read_backfill(run.state, run.now)))
    elif page.records:
        log.info("Changes to arXiv's catalogue are in, as far as %s.", sweep.reached)
    run.save()
    return True


def _begin(run: IngestRun, calendar: Calendar) -> Harvest:
    """From the oldest listing that arXiv gave, so that all of them gain their details."""
    seals = run.store.query(STREAMED_PARTITION, limit=1) if calendar.population == "arxiv" else []
    day = min([today(run.now), *(Seal.of(item).day for item in seals)])
    return Harvest(first=day, last=day, origin=day)


def _fetch(arxiv: Connection, sweep: Sweep, now: datetime) -> OaiPage:
    if token := sweep.usable_token(now):
        query = urlencode({"verb": "ListRecords", "resumptionToken": token})
        if page := arxiv.get("oai", f"?{query}", partial(_resumed_page, token)):
            return page
    sweep.token = None
    bounds = {"from": sweep.reached if sweep.reached >= EARLIEST_CHANGE else None, "until": sweep.end}
    query = urlencode(
        {"verb": "ListRecords", "metadataPrefix": "arXivRaw"}
        | {name: day for name, day in bounds.items() if day}
    )
    return arxiv.get("oai", f"?{query}", _page)


def _page(body: bytes) -> OaiPage:
    page = parse_oai(body)
    if len(page.skipped) > max(len(page.records), MOST_SKIPPED):
        raise Malformed(f"most of its records cannot be read ({page.skipped[0].cause})")
    return page


def _resumed_page(token: str, body: bytes) -> OaiPage | None:
    """None if the token has expired."""
    try:
        page = _page(body)
    except OaiError as error:
        if error.code == "badResumptionToken":
            return None
        raise
    if page.token == token:
        raise Malformed("it leads on to itself")
    return page


def _advance(harvest: Harvest, direction: Direction, page: OaiPage, now: datetime) -> None:
    sweep = harvest.sweeps[direction]
    changes = [min(record.as_of, sweep.end or today(now)) for record in page.records]
    reached = max([sweep.reached, *changes])
    sweep.needs_token = reached == sweep.reached
    sweep.reached, sweep.token, sweep.token_at = reached, page.token, now
    sweep.first_try = sweep.last_try = None
    if page.token:
        return
    del harvest.sweeps[direction]
    if direction == "backwards":
        harvest.first = sweep.start
    else:
        # Not today: arXiv's catalogue has been days late.
        harvest.last, harvest.checked_at = reached, now

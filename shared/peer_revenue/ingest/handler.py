"""Started every few minutes. It follows arXiv for as long as anything is due and there is time."""

import logging
import os
import time
from typing import Any

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.ingest.loop import follow
from peer_revenue.ingest.settings import IngestSettings, parse_backfill
from peer_revenue.ingest.state import Worker, read_state
from peer_revenue.ingest.status import harvest_stuck_hours, late_hours
from peer_revenue.runtime import current

logging.getLogger(__package__).setLevel(logging.INFO)
metrics = EphemeralMetrics(namespace="PeerRevenue", service="ingest")
URL, DELAY, HISTORY = "PEER_REVENUE_ARXIV_URL", "PEER_REVENUE_ARXIV_DELAY", "PEER_REVENUE_HISTORY"
CONTACT, BACKFILL = "PEER_REVENUE_CONTACT", "PEER_REVENUE_BACKFILL"
# For the slowest answer, and then to store a day.
STOP_WITH_SECONDS_LEFT = 210


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    """A schedule's event says nothing. An operator's may say `at_once`, `unblock` or `backfill`."""
    runtime = current()
    worker = Worker(
        name=context.aws_request_id,
        clock=runtime.clock,
        sleep=time.sleep,
        seconds_left=lambda: context.get_remaining_time_in_millis() / 1000 - STOP_WITH_SECONDS_LEFT,
    )
    try:
        if not runtime.offline:
            flags = {name: bool(event and event.get(name)) for name in ("at_once", "unblock", "backfill")}
            follow(runtime.store, read_settings(), worker, **flags)
    finally:
        (calendar, state), now = read_state(runtime.store), runtime.clock()
        for name, hours in (
            ("ListingLateHours", late_hours(calendar, state, now)),
            ("HarvestStuckHours", harvest_stuck_hours(state, now)),
        ):
            metrics.add_metric(name, MetricUnit.NoUnit, 0 if runtime.offline else round(hours, 2))
        metrics.flush_metrics()


def read_settings() -> IngestSettings:
    delay, history = os.environ.get(DELAY), os.environ.get(HISTORY)
    return IngestSettings(
        url=os.environ.get(URL) or None,
        delay=float(delay) if delay else None,
        history=int(history) if history else None,
        contact=os.environ.get(CONTACT) or None,
        backfill=parse_backfill(os.environ.get(BACKFILL, "")),
    )

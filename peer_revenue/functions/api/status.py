"""How far the store has come, and whether the market is open."""

from datetime import date, datetime
from typing import Literal

from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.api.common import Json, public, returns
from peer_revenue.functions.runtime import current
from peer_revenue.shared.days import read_calendar
from peer_revenue.shared.model import Model

router = Router()


class Status(Model):
    latest: date | None
    settled: date | None
    market: Literal["open", "closed"]
    # Null while it is closed, and offline, when it does not close.
    open_until: datetime | None
    # Days that settlement is waiting for.
    waiting_for: list[date]
    offline: bool
    demo: bool


def read_status() -> Status:
    runtime = current()
    calendar = read_calendar(runtime.store)
    is_open = calendar.market_is_open(runtime.clock(), offline=runtime.offline)
    return Status(
        latest=calendar.latest,
        settled=calendar.settled,
        market="open" if is_open else "closed",
        open_until=calendar.open_until if is_open and not runtime.offline else None,
        waiting_for=calendar.missing,
        offline=runtime.offline,
        demo=runtime.demo,
    )


@router.get("/status", summary="The newest days, and whether the market is open", responses=returns(Status))
def status() -> Json:
    return public(read_status())

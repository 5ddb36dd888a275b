"""Making and reading calls. A path belongs to one function, so the public routes are served beside the private."""

import secrets
from typing import Annotated

from pydantic import AfterValidator, Field

from peer_revenue.features.calls.call import Direction, find_call, make_call, read_record
from peer_revenue.features.calls.public import CallView, call_view, find_player, read_calls
from peer_revenue.features.trading.trading import Broker
from peer_revenue.papers.stocks import find_stock
from peer_revenue.runtime import current
from peer_revenue.web.api import (
    ANY_ORIGIN,
    Body,
    Cursor,
    Filter,
    Limit,
    OptionalKey,
    Reply,
    View,
    one_line,
    visible,
)
from peer_revenue.web.auth import account_id


class NewCall(Body):
    ticker: Annotated[str, Field(min_length=1, max_length=20)]
    reason: Annotated[str, Field(max_length=280), AfterValidator(one_line), AfterValidator(visible)]
    paper: Annotated[str | None, Field(max_length=200, description="An arXiv id or link.")] = None
    direction: Direction | None = Field(None, description="If given, it must be that of your position.")


class Calls(View):
    calls: list[CallView]
    next: str | None


class OwnCalls(View):
    right: int
    wrong: int
    open: dict[str, str] = Field(description="The id of each open call, by ticker.")


def post_call(body: NewCall, key: OptionalKey = None) -> CallView:
    """Publish a position that you hold as a call."""
    broker, paper = Broker.of(current()), (body.paper or "").strip()
    call = make_call(
        broker, account_id(), body.ticker, body.reason, paper, key or secrets.token_hex(), body.direction
    )
    return call_view(broker.store, call)


def list_calls(
    word: Filter = None, handle: Filter = None, limit: Limit = 50, cursor: Cursor = None
) -> Reply[Calls]:
    """Calls, newest first."""
    store = current().store
    ticker = find_stock(store, word).ticker if word else ""
    calls, following = read_calls(
        store, limit, cursor, ticker, find_player(store, handle).id if handle else ""
    )
    return Reply(Calls(calls=calls, next=following), headers=ANY_ORIGIN)


def get_call(id: str) -> Reply[CallView]:
    """One call."""
    return Reply(call_view(current().store, find_call(current().store, id)), headers=ANY_ORIGIN)


def own_record() -> OwnCalls:
    """Your record, and your open calls."""
    return OwnCalls.of(read_record(current().store, account_id()))

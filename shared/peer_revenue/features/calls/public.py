"""Calls as anyone may see them. Every list passes through `shown`, so hiding and suspension take effect at once."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from pydantic import Field

from peer_revenue.accounts.account import Account, find_account
from peer_revenue.errors import Invalid, NotFound
from peer_revenue.features.calls.call import (
    CALL_ID,
    CALLS,
    OF_PLAYER,
    OF_WORD,
    OPEN,
    Call,
    Direction,
    Status,
    TrackRecord,
    no_such_call,
)
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.stocks import named_stocks
from peer_revenue.store.base import Store
from peer_revenue.web.api import Price, View

# How many open calls, and how many results, a summary is made from.
SAMPLE = 200
TOP = 5
IN_A_LAB = 10
RECENT = timedelta(days=30)


class CallView(View):
    id: str
    handle: str
    ticker: str
    name: str
    direction: Direction
    claim: str
    reason: str
    paper: str | None
    made: datetime
    after: date = Field(description="It is judged on the 20 listings after this day.")
    status: Status
    # Null while it is open.
    ended: date | None
    change: Price | None = Field(description="Of the index: 0.1800 is a rise of 18%.")
    further_than: Price | None = Field(description="The share of other words that went less far that way.")
    outcome: str | None


def shown(store: Store, calls: Iterable[Call]) -> list[CallView]:
    """Newest first, without those that are hidden, of a hidden word, or of a player who is suspended or leaving."""
    if not (calls := [call for call in calls if not call.hidden]):
        return []
    accounts = Account.get_many(store, {Account.key_of(call.account_id) for call in calls}).values()
    handles = {account.id: account.handle for account in accounts if account.state == "active"}
    stocks = named_stocks({call.ticker for call in calls}).read(store)
    names = {stock.ticker: stock.word.name for stock in stocks if not stock.hidden}
    return [
        CallView.of(
            call,
            handle=handles[call.account_id],
            name=names[call.ticker],
            ended=call.result and call.result.day,
            change=call.result and call.result.change,
            further_than=call.result and call.result.further_than,
        )
        for call in sorted(calls, key=lambda call: (call.after, call.made, call.id), reverse=True)
        if call.account_id in handles and call.ticker in names
    ]


def call_view(store: Store, call: Call) -> CallView:
    for view in shown(store, [call]):
        return view
    raise no_such_call()


def with_ids(store: Store, ids: Collection[str]) -> list[CallView]:
    return shown(store, Call.get_many(store, map(Call.key_of, ids)).values()) if ids else []


def find_player(store: Store, handle: str) -> Account:
    if (account := find_account(store, handle)).state != "active":
        raise NotFound("unknown_handle", "This player’s calls are not shown.")
    return account


def read_calls(
    store: Store, limit: int, cursor: str | None = None, ticker: str = "", account_id: str = ""
) -> tuple[list[CallView], str | None]:
    """A page of everyone's, a word's or a player's, which may be short, and the next page's cursor."""
    if cursor and not re.fullmatch(CALL_ID, cursor):
        raise Invalid("invalid_cursor", "This is not the cursor of a page of calls.", field="cursor")
    name = OF_PLAYER.format(account_id) if account_id else OF_WORD.format(ticker) if ticker else CALLS
    ids = [item.key.sk for item in store.query(name, high=cursor or None, reverse=True, limit=limit + 1)]
    calls = [call for call in with_ids(store, ids[:limit]) if ticker in ("", call.ticker)]
    return calls, ids[limit] if ids[limit:] else None


def open_calls(store: Store, ticker: str) -> list[CallView]:
    return [call for call in read_calls(store, SAMPLE, ticker=ticker)[0] if call.status == "open"]


def calls_of_players(store: Store, account_ids: Iterable[str]) -> list[CallView]:
    """Their latest results, and then their newest open calls."""
    records = TrackRecord.get_many(store, map(TrackRecord.key_of, account_ids)).values()
    ended = sorted(one for record in records for one in record.latest)
    waiting = sorted(one for record in records for one in record.open.values())
    return sorted(
        with_ids(store, ended[-IN_A_LAB:] + waiting[-IN_A_LAB:]), key=lambda call: call.status == "open"
    )


class CalledWord(NamedTuple):
    ticker: str
    name: str
    up: int
    down: int


def notable_calls(store: Store) -> tuple[list[CalledWord], list[CallView]]:
    """The words with most open calls, and the recent right calls whose words went furthest among all."""
    if not (items := store.query(CALLS, reverse=True, limit=SAMPLE)):
        return [], []
    # Calls are resolved in order, so the results lie just before the oldest that is open.
    if len(items) == SAMPLE and (oldest := store.query(OPEN, limit=1)):
        items += store.query(CALLS, high=oldest[0].key.sk, reverse=True, limit=SAMPLE)
    calls = shown(store, {item.key: Call.of(item) for item in items}.values())
    sides = Counter((call.ticker, call.direction) for call in calls if call.status == "open")
    words = {
        CalledWord(call.ticker, call.name, sides[call.ticker, "up"], sides[call.ticker, "down"])
        for call in calls
        if call.status == "open"
    }
    today = read_calendar(store).settled or date.max
    best = [call for call in calls if call.status == "right" and today - (call.ended or today) <= RECENT]
    best.sort(
        key=lambda call: (Decimal(call.further_than or 0), abs(Decimal(call.change or 0))), reverse=True
    )
    return sorted(words, key=lambda word: (-word.up - word.down, word.ticker))[:TOP], best[:TOP]

"""A call and its player's track record: making one, hiding it and erasing it. Each is one write."""

import re
from datetime import date, datetime
from decimal import Decimal
from hashlib import sha256
from typing import Literal

from peer_revenue.accounts.account import personal_key, read_account
from peer_revenue.accounts.throttle import Limit, RateWindow
from peer_revenue.arxiv.schedule import newest_announced
from peer_revenue.errors import NotFound, Rejected
from peer_revenue.features.trading.trading import Broker, check_active
from peer_revenue.model import Model
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.lists import find_paper
from peer_revenue.papers.stocks import Stock, find_stock
from peer_revenue.store.base import Delete, Key, Put, Store
from peer_revenue.store.record import Record, each_item
from peer_revenue.store.retry import retried

Direction = Literal["up", "down"]
Status = Literal["open", "right", "wrong"]
LISTINGS = 20
RATE = Limit("calls", "calls", 10, 3600)
# The day after which its listings count, so that ids sort in the order in which calls fall due, and then a digest.
CALL_ID = r"[0-9]{8}[0-9a-f]{8}"
# The calls themselves, and lists of their ids: those that have no result yet, a word's, and a player's.
CALLS, OPEN, OF_WORD, OF_PLAYER = "calls", "calls#open", "calls#word#{}", "calls#player#{}"


class Result(Model):
    day: date
    # Of the index: 0.18 is a rise of 18%.
    change: Decimal
    # The share of the other words that went less far that way. None if it stood still, or there were none.
    further_than: Decimal | None


class Call(Record):
    KEY = Key(CALLS, "{id}")
    id: str
    account_id: str
    ticker: str
    direction: Direction
    reason: str
    paper: str | None
    made: datetime
    # The newest listing that its player could have read. It starts from the index that includes that one.
    after: date
    result: Result | None = None
    hidden: bool = False

    @property
    def status(self) -> Status:
        if not self.result:
            return "open"
        return "right" if self.result.change * (1 if self.direction == "up" else -1) > 0 else "wrong"

    @property
    def claim(self) -> str:
        return f"${self.ticker} will {'rise' if self.direction == 'up' else 'fall'}"

    @property
    def outcome(self) -> str | None:
        """Such as "rose 18%, more than 94% of words"."""
        if not self.result:
            return None
        moved, share = move_in_words(self.result.change), self.result.further_than
        if share is None:
            return moved
        return (
            f"{moved}, {'more than all other' if share == 1 else f'more than {int(100 * share)}% of'} words"
        )

    @property
    def places(self) -> list[Key]:
        lists = OPEN, OF_WORD.format(self.ticker), OF_PLAYER.format(self.account_id)
        return [Key(name, self.id) for name in lists]


def move_in_words(change: Decimal) -> str:
    size = abs(change)
    figure = "under 0.1%" if size < Decimal("0.001") else f"{size:,.{int(size < Decimal('0.1'))}%}"
    return f"{'rose' if change > 0 else 'fell'} {figure}" if change else "did not move"


class TrackRecord(Record):
    """It counts hidden calls too, so that nobody sheds a miss by having it hidden."""

    KEY = personal_key("{account_id}", "calls")
    account_id: str
    right: int = 0
    wrong: int = 0
    # Ids: of the open calls by ticker, and of the latest results in the order in which they came.
    open: dict[str, str] = {}
    latest: list[str] = []
    window: RateWindow | None = None

    @property
    def results(self) -> int:
        return self.right + self.wrong


def read_record(store: Store, account_id: str) -> TrackRecord:
    return TrackRecord(account_id=account_id).load(store)


def no_such_call() -> NotFound:
    return NotFound("unknown_call", "There is no call at this address. It may have been taken down.")


def find_call(store: Store, call_id: str) -> Call:
    if re.fullmatch(CALL_ID, call_id) and (call := Call.find(store, call_id)):
        return call
    raise no_such_call()


@retried
def make_call(
    broker: Broker,
    account_id: str,
    ticker: str,
    reason: str,
    paper: str,
    key: str,
    meant: Direction | None = None,
) -> Call:
    """The same `key` gives the same call, for as long as that is open."""
    store = broker.store
    account, record = read_account(store, account_id), read_record(store, account_id)
    check_active(account)
    stock, now = find_stock(store, ticker), broker.clock()
    digest = sha256(f"{account_id} {stock.ticker} {key}".encode()).hexdigest()[:8]
    if earlier := record.open.get(stock.ticker):
        if earlier.endswith(digest):
            return find_call(store, earlier)
        raise Rejected("already_called", f"You already have an open call on ${stock.ticker}.", id=earlier)
    if stock.hidden:
        raise Rejected("word_hidden", f"${stock.ticker} has been taken off the site, and cannot be called.")
    if not (shares := account.portfolio.position(stock.ticker).shares):
        raise Rejected("no_position", f"Buy or short ${stock.ticker} first. A queued order must have filled.")
    direction: Direction = "up" if shares > 0 else "down"
    if meant not in (None, direction):
        raise Rejected("opposite_position", f"Your position in ${stock.ticker} is a bet the other way.")
    after = _newest_readable(broker, stock, now)
    call = Call(
        id=f"{after:%Y%m%d}{digest}",
        account_id=account_id,
        ticker=stock.ticker,
        direction=direction,
        reason=reason,
        paper=find_paper(store, paper).id if paper else None,
        made=now,
        after=after,
    )
    record.window, record.open[call.ticker] = RATE.spend(record.window, now), call.id
    store.write([account.unchanged(), record.put(), call.put(), *(Put(one, "{}", 0) for one in call.places)])
    return call


def _newest_readable(broker: Broker, stock: Stock, now: datetime) -> date:
    """Here or on arXiv. While the market is closed, that may be several listings ahead of the index."""
    calendar = read_calendar(broker.store)
    here = [day for day in calendar.awaited if day <= (calendar.latest or date.min)]
    announced = None if broker.offline else newest_announced(now)
    return max(filter(None, [stock.day, calendar.settled, announced, *here]))


@retried
def hide_call(store: Store, call_id: str, *, hidden: bool) -> Call:
    call = find_call(store, call_id)
    call.hidden = hidden
    call.write(store)
    return call


def own_calls(store: Store, account_id: str) -> dict[str, Call]:
    keys = [Call.key_of(item.key.sk) for item in each_item(store, OF_PLAYER.format(account_id))]
    return {call.id: call for call in Call.get_many(store, keys).values()}


@retried
def erase_calls(store: Store, account_id: str) -> None:
    for call in own_calls(store, account_id).values():
        store.write([Delete(key) for key in (call.key, *call.places)])

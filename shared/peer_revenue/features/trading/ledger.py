"""The ledger: every movement of cash or shares, in the order in which each account saw them."""

from collections.abc import Iterator
from datetime import date, datetime

from peer_revenue.accounts.account import Account
from peer_revenue.market.portfolio import Movement
from peer_revenue.papers.stocks import Stock
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record, each_item


class LedgerEntry(Record):
    KEY = Key("ledger#{account_id}", "{number:010d}")
    account_id: str
    number: int
    at: datetime
    movement: Movement
    order_id: str | None = None
    # For a movement of shares: its place among the word's, and the last listing in the index at the time.
    word_number: int | None = None
    day: date | None = None


def post(
    account: Account,
    movement: Movement,
    now: datetime,
    stock: Stock | None = None,
    order_id: str | None = None,
) -> Put:
    """Applies the movement and returns its entry, to be written with the account, and the stock if shares moved."""
    account.ledger_length += 1
    entry = LedgerEntry(
        account_id=account.id, number=account.ledger_length, at=now, movement=movement, order_id=order_id
    )
    if stock:
        before = account.portfolio.position(stock.ticker).shares
        stock.held += abs(before + movement.shares) - abs(before)
        stock.movements += 1
        entry.word_number, entry.day = stock.movements, stock.day
    account.portfolio.apply(movement)
    return entry.put()


def read_ledger(store: Store, account: Account) -> Iterator[LedgerEntry]:
    """The entries behind the account as it was read, whatever has been added since."""
    last = LedgerEntry.key_of(account.id, account.ledger_length)
    return map(LedgerEntry.of, each_item(store, last.pk, high=last.sk))


def read_entries(store: Store, account_id: str, first: int, limit: int) -> list[LedgerEntry]:
    start = LedgerEntry.key_of(account_id, first)
    return [LedgerEntry.of(item) for item in store.query(start.pk, low=start.sk, limit=limit)]

"""Stored orders, the keys that make placing one safe to repeat, and each word's queue."""

import re
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from hashlib import sha256
from typing import Literal

from peer_revenue.accounts.account import personal_key
from peer_revenue.errors import NotFound
from peer_revenue.market.trade import Terms, average_price
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record

OrderStatus = Literal["filled", "queued", "cancelled", "rejected"]
# The account's count of orders, so that ids sort; then part of the key's digest, so that accounts share none.
ORDER_ID = r"o[0-9]{8}[0-9a-f]{8}"


class Order(Record):
    KEY = personal_key("{account_id}", "order#{id}")
    account_id: str
    id: str
    terms: Terms
    status: OrderStatus
    placed: datetime
    ended: datetime | None = None
    # Until a queued order by amount fills, its shares are an estimate.
    shares: int = 0
    value: int | None = None
    fee: int | None = None
    # Its place in the word's queue.
    arrival: int | None = None
    reason: str | None = None
    detail: str | None = None

    @property
    def average_price(self) -> Decimal | None:
        return None if self.value is None else average_price(self.terms.side, self.value, self.shares)


class IdempotencyRecord(Record):
    """An idempotency key that has been used."""

    KEY = personal_key("{account_id}", "placed#{digest}")

    account_id: str
    digest: str
    # Empty if the key was abandoned before it placed an order.
    order_id: str = ""

    @classmethod
    def under(cls, account_id: str, idempotency_key: str) -> "IdempotencyRecord":
        return cls(
            account_id=account_id, digest=sha256(f"{account_id} {idempotency_key}".encode()).hexdigest()[:32]
        )


class QueueEntry(Record):
    KEY = Key("queue#{ticker}", "{arrival:012d}")
    ticker: str
    arrival: int
    account_id: str
    order_id: str

    @property
    def order_key(self) -> Key:
        return Order.key_of(self.account_id, self.order_id)


def find_order(store: Store, account_id: str, order_id: str) -> Order:
    if re.fullmatch(ORDER_ID, order_id) and (order := Order.find(store, account_id, order_id)):
        return order
    raise NotFound("unknown_order", "You have no order with that id.")


def orders_with_ids(store: Store, account_id: str, ids: Iterable[str]) -> list[Order]:
    """Oldest first."""
    orders = Order.get_many(store, [Order.key_of(account_id, order_id) for order_id in ids])
    return sorted(orders.values(), key=lambda order: order.id)


def read_orders(store: Store, account_id: str, limit: int, start: str | None = None) -> list[Order]:
    """Newest first, from the order whose id is `start`."""
    low, high = Order.key_of(account_id, ""), Order.key_of(account_id, start or "~")
    return [
        Order.of(item) for item in store.query(low.pk, low=low.sk, high=high.sk, reverse=True, limit=limit)
    ]

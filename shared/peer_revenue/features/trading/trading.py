"""Placing, queueing, cancelling and filling orders. Each is one write, on the versions that it read."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from peer_revenue.accounts.account import Account, read_account
from peer_revenue.accounts.throttle import ORDERS
from peer_revenue.clock import Clock
from peer_revenue.errors import Forbidden, Invalid, Refusal, Rejected
from peer_revenue.features.trading.ledger import post
from peer_revenue.features.trading.orders import IdempotencyRecord, Order, QueueEntry, find_order
from peer_revenue.market.portfolio import forfeit
from peer_revenue.market.trade import Terms, Trade, check_limit, hold_for, movement, price
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.stocks import Stock, find_stock
from peer_revenue.runtime import Runtime
from peer_revenue.store.base import MAX_ACTIONS, Action, Conflict, Delete, Put, Store
from peer_revenue.store.retry import retried, writes_of

MAX_QUEUED = 50
# Each takes five actions. Serving many to a write lets a queue shrink faster than new orders can join it.
SERVED_AT_ONCE = (MAX_ACTIONS - 1) // 5


@dataclass(frozen=True)
class Broker:
    store: Store
    clock: Clock
    offline: bool

    @classmethod
    def of(cls, runtime: Runtime) -> "Broker":
        return cls(runtime.store, runtime.clock, runtime.offline)

    def is_open(self, stock: Stock, now: datetime) -> bool:
        return stock.is_open(now, offline=self.offline) and not self._awaits_settlement()

    def _awaits_settlement(self) -> bool:
        """Offline, no announcement closes the market, so the arrival of a day's papers must."""
        return self.offline and read_calendar(self.store).has_unsettled_papers

    @retried
    def place(self, account_id: str, terms: Terms, idempotency_key: str) -> Order:
        # The account is read first: a twin request that commits after this read fails our write.
        account = read_account(self.store, account_id)
        record = IdempotencyRecord.under(account_id, idempotency_key)
        if earlier := IdempotencyRecord.get(self.store, record.key):
            return self._repeat(earlier, terms)
        check_active(account)
        stock = find_stock(self.store, terms.ticker)
        now = self.clock()
        account.order_window = ORDERS.spend(account.order_window, now)
        account.orders_placed += 1
        record.order_id = f"o{account.orders_placed:08d}{record.digest[:8]}"
        order = Order(account_id=account_id, id=record.order_id, terms=terms, status="queued", placed=now)
        is_open = self.is_open(stock, now)
        entries = [_fill(account, stock, order, now)] if is_open else _enqueue(account, stock, order, now)
        self.store.write([stock.put(), account.put(), order.put(), record.put(), *entries])
        return order

    def _repeat(self, earlier: IdempotencyRecord, terms: Terms) -> Order:
        if not earlier.order_id:
            raise Rejected(
                "order_abandoned",
                "This order was given up before it arrived, so nothing was traded.",
                field="Idempotency-Key",
            )
        order = find_order(self.store, earlier.account_id, earlier.order_id)
        if order.terms != terms:
            raise Invalid(
                "idempotency_key_reused",
                "This Idempotency-Key has already placed a different order.",
                field="Idempotency-Key",
            )
        return order

    @retried
    def find_or_abandon(self, account_id: str, idempotency_key: str) -> Order | None:
        """The key's order. If it has none the key is used up, so that a request still on its way places none."""
        account = read_account(self.store, account_id)
        record = IdempotencyRecord.under(account_id, idempotency_key)
        if earlier := IdempotencyRecord.get(self.store, record.key):
            return find_order(self.store, account_id, earlier.order_id) if earlier.order_id else None
        # An account that is being deleted can place no order, and must gain no item.
        if account.state != "closing":
            account.order_window = ORDERS.spend(account.order_window, self.clock())
            self.store.write([account.put(), record.put()])
        return None

    def cancel(self, account_id: str, order_id: str) -> Order:
        order = self.withdraw(account_id, order_id)
        if order.status != "cancelled":
            raise Rejected("order_ended", f"This order has already been {order.status}.")
        return order

    @retried
    def withdraw(self, account_id: str, order_id: str) -> Order:
        """Cancels the order if it is still queued."""
        order = find_order(self.store, account_id, order_id)
        if order.status != "queued":
            return order
        account = read_account(self.store, account_id)
        stock, now = find_stock(self.store, order.terms.ticker), self.clock()
        actions = _dequeue(account, stock, order, now)
        order.status = "cancelled"
        self.store.write([stock.put(), account.put(), order.put(), *actions])
        return order

    @retried
    def serve_queue(self, ticker: str) -> bool:
        """Fills or ends the word's longest-waiting orders. Returns False when none can be served."""
        queue = list(
            map(QueueEntry.of, self.store.query(QueueEntry.key_of(ticker, 0).pk, limit=SERVED_AT_ONCE))
        )
        orders = Order.get_many(self.store, [queued.order_key for queued in queue])
        accounts = Account.get_many(self.store, [Account.key_of(queued.account_id) for queued in queue])
        # Read last, since every new arrival changes it.
        stock, now = find_stock(self.store, ticker), self.clock()
        if not (queue and stock.is_current(now, offline=self.offline)) or self._awaits_settlement():
            return False
        if len(orders) < len(queue):
            # An account was deleted between our reads.
            raise Conflict(stock.key)
        # Fewer at once if their portfolios are large.
        waiting = [accounts[Account.key_of(queued.account_id)] for queued in queue]
        queue = queue[: len(next(writes_of(account.put() for account in waiting)))]
        accounts = {account.key: account for account in waiting[: len(queue)]}
        actions = [
            action
            for queued in queue
            for action in _serve(
                accounts[Account.key_of(queued.account_id)], stock, orders[queued.order_key], now
            )
        ]
        self.store.write([stock.put(), *(account.put() for account in accounts.values()), *actions])
        return True

    @retried
    def close_out(self, account_id: str, ticker: str) -> None:
        """Ends a departing player's position: on the curve if it can trade, and otherwise by forfeit."""
        account, stock, now = (
            read_account(self.store, account_id),
            find_stock(self.store, ticker),
            self.clock(),
        )
        position = account.portfolio.position(ticker)
        if not position.shares:
            return
        entry = None
        if self.is_open(stock, now):
            terms = Terms(
                ticker=ticker, side="sell" if position.shares > 0 else "cover", shares=abs(position.shares)
            )
            with suppress(Rejected):
                entry = _trade(account, stock, price(terms, stock.quote), now)
        entry = entry or post(account, forfeit(ticker, position), now, stock)
        self.store.write([stock.put(), account.put(), entry])


def check_active(account: Account) -> None:
    if account.state == "suspended":
        raise Forbidden("account_suspended", "This account is suspended, and cannot trade.")
    if account.state != "active":
        raise Forbidden("account_closing", "This account is being deleted, and cannot trade.")


def _trade(account: Account, stock: Stock, trade: Trade, now: datetime, order_id: str | None = None) -> Put:
    moved = movement(trade, account.portfolio, stock.quote, halted=stock.halted)
    check_limit(trade)
    stock.quote = stock.quote.with_hype(trade.hype)
    account.portfolio.turnover += trade.at_index
    return post(account, moved, now, stock, order_id)


def _fill(account: Account, stock: Stock, order: Order, now: datetime) -> Put:
    trade = price(order.terms, stock.quote)
    entry = _trade(account, stock, trade, now, order.id)
    order.status, order.ended = "filled", now
    order.shares, order.value, order.fee = trade.shares, trade.value, trade.fee
    return entry


def check_queue_room(account: Account) -> None:
    if len(account.portfolio.holds) >= MAX_QUEUED:
        raise Rejected(
            "too_many_queued",
            f"An account has at most {MAX_QUEUED} queued orders. Cancel one first.",
            limit=MAX_QUEUED,
        )


def _enqueue(account: Account, stock: Stock, order: Order, now: datetime) -> list[Put]:
    check_queue_room(account)
    trade = price(order.terms, stock.quote)
    moved = movement(trade, account.portfolio, stock.quote, halted=stock.halted)
    hold = hold_for(trade, moved, account.portfolio.cash)
    stock.queued += 1
    stock.arrivals += 1
    order.shares, order.arrival = trade.shares, stock.arrivals
    queued = QueueEntry(ticker=stock.ticker, arrival=stock.arrivals, account_id=account.id, order_id=order.id)
    return [post(account, account.portfolio.reserve(order.id, hold), now, order_id=order.id), queued.put()]


def _serve(account: Account, stock: Stock, order: Order, now: datetime) -> list[Action]:
    actions = _dequeue(account, stock, order, now)
    try:
        check_active(account)
        actions.append(_fill(account, stock, order, now))
    except Refusal as refusal:
        order.status, order.reason, order.detail = "rejected", refusal.code, str(refusal)
    return [order.put(), *actions]


def _dequeue(account: Account, stock: Stock, order: Order, now: datetime) -> list[Action]:
    if order.id not in account.portfolio.holds:
        # It ended between our reads.
        raise Conflict(order.key)
    stock.queued -= 1
    order.ended = now
    release = post(account, account.portfolio.release(order.id), now, order_id=order.id)
    return [release, Delete(QueueEntry.key_of(stock.ticker, order.arrival or 0))]

"""Suspending an account, and deleting one."""

from datetime import datetime

from peer_revenue.shared.accounts.account import ROSTER, find_account, handle_key, personal_key, read_account
from peer_revenue.shared.accounts.tokens import drop_api_keys
from peer_revenue.shared.errors import Forbidden
from peer_revenue.shared.exchange.leaderboard import strike_off
from peer_revenue.shared.exchange.ledger import post
from peer_revenue.shared.exchange.trading import Desk
from peer_revenue.shared.market.portfolio import Movement
from peer_revenue.shared.store.base import Delete, Key, Put, Store
from peer_revenue.shared.store.record import each_item
from peer_revenue.shared.store.retry import retried, write_all


@retried
def set_suspended(store: Store, handle: str, *, suspended: bool) -> str:
    """A suspended player can read their own data, but is not ranked and cannot trade. Returns the handle."""
    account = find_account(store, handle)
    account.state = "suspended" if suspended else "active"
    store.write([account.put(), *([strike_off(store, account.id)] if suspended else [])])
    return account.handle


def delete_account(desk: Desk, account_id: str) -> None:
    """Each step is whole, and the sign-in lasts until the final one, so a failed deletion can be repeated."""
    store = desk.store
    _stop_orders(store, account_id)
    for order_id in read_account(store, account_id).portfolio.holds:
        desk.withdraw(account_id, order_id)
    for ticker in read_account(store, account_id).portfolio.positions:
        desk.close_out(account_id, ticker)
    write_all(store, (Delete(item.key) for item in each_item(store, personal_key(account_id, "").pk)))
    _erase(store, account_id, desk.clock())


@retried
def _stop_orders(store: Store, account_id: str) -> None:
    account = read_account(store, account_id)
    if account.state == "suspended":
        raise Forbidden(
            "account_suspended", "A suspended account cannot be deleted. Ask the site's operator."
        )
    account.state = "closing"
    store.write([account.put()])


@retried
def _erase(store: Store, account_id: str, now: datetime) -> None:
    """The ledger stays, under an id that no longer leads to a person."""
    account = read_account(store, account_id)
    cash, handle = account.portfolio.cash, handle_key(account.handle)
    entry = post(account, Movement(kind="leave", cash=-cash, house=cash), now)
    account.state, account.handle, account.password_hash, account.recovery_digest = "deleted", "", "", ""
    dropped = drop_api_keys(account)
    # The roster is where an export under way looks for changes.
    left = Put(Key(ROSTER, account_id), '{"deleted":true}', expect=None)
    store.write([account.put(), entry, left, Delete(handle), strike_off(store, account_id), *dropped])

"""The calls of the demo's rivals."""

from collections.abc import Sequence
from datetime import timedelta

from peer_revenue.accounts.account import find_account
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.schedule import announcement
from peer_revenue.features.calls.call import make_call, read_record
from peer_revenue.features.trading.trading import Broker
from peer_revenue.papers.stocks import find_stock
from peer_revenue.store.base import Store

RISES = (
    "Three groups that I know of are writing this up for the spring deadline.",
    "The code is out and it runs on one machine. The follow-ups will be quick.",
    "Every talk at last week’s workshop ended on it.",
)
FALLS = (
    "The easy results are taken, and reviewers have noticed.",
    "People still do it, but they have stopped saying so in the abstract.",
)


def make_demo_calls(store: Store, handles: Sequence[str], listing: Sequence[Entry]) -> None:
    """Each calls one more of their words, on the morning of that listing."""
    now = announcement(listing[0].announced) + timedelta(hours=12)
    for number, handle in enumerate(handles, now.day):
        account = find_account(store, handle)
        called = read_record(store, account.id).open
        ticker = next(one for one in account.portfolio.positions if one not in called)
        reasons = RISES if account.portfolio.positions[ticker].shares > 0 else FALLS
        name = find_stock(store, ticker).word.name
        paper = next((entry.id for entry in listing if name in entry.title), "")
        broker = Broker(store, lambda: now, offline=True)
        make_call(broker, account.id, ticker, reasons[number % len(reasons)], paper, "demo")

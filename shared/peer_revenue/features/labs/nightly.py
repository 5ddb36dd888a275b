"""Once the market has reopened: each member's best trade, and the winner of a month that has ended."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta

from peer_revenue.accounts.account import Account
from peer_revenue.features.labs.lab import LABS, Lab, Member, find_lab
from peer_revenue.features.labs.league import BestTrade, MonthWinner, read_honours, score_of
from peer_revenue.features.labs.membership import tidy
from peer_revenue.features.results.profit import read_profit
from peer_revenue.features.trading.rankings import marks_between
from peer_revenue.market.quote import Quote
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.stocks import read_stocks
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

log = logging.getLogger(__name__)
LABS_A_STEP = 20


class LabsProgress(Record):
    KEY = Key("meta", "labs")
    day: date | None = None
    # The next lab to bring up to that day, or None when all have been.
    next_lab: str | None = None


@retried
def update_labs(store: Store, has_time: Callable[[], bool]) -> None:
    """It gives way as soon as a listing is awaited, and the next run goes on from where it stopped."""
    day = read_calendar(store).settled

    def may_go_on() -> bool:
        calendar = read_calendar(store)
        return has_time() and calendar.settled == day and bool(calendar.open_until) and not calendar.awaited

    progress = LabsProgress().load(store)
    if progress.day != day:
        progress.day, progress.next_lab = day, ""
    while day and progress.next_lab is not None and may_go_on():
        ids = [item.key.sk for item in store.query(LABS, low=progress.next_lab, limit=LABS_A_STEP + 1)]
        if not ids:
            return
        quotes = {stock.ticker: stock.quote for stock in read_stocks(store)}
        for _ in ids[:LABS_A_STEP]:
            if not may_go_on():
                break
            _try_lab(store, ids.pop(0), day, quotes)
        progress.next_lab = ids[0] if ids else None
        progress.write(store)


def _try_lab(store: Store, lab_id: str, day: date, quotes: Mapping[str, Quote]) -> None:
    try:
        _update_lab(store, lab_id, day, quotes)
    except Exception:
        log.exception("A lab could not be brought up to date. It is tried again after the next listing.")


@retried
def _update_lab(store: Store, lab_id: str, day: date, quotes: Mapping[str, Quote]) -> None:
    if not (lab := tidy(store, lab_id)):
        return
    honours = read_honours(store, lab_id)
    if honours.day and honours.day >= day:
        return
    accounts = Account.get_many(store, map(Account.key_of, lab.members)).values()
    players = sorted((account for account in accounts if account.orders_placed), key=lambda one: one.handle)
    trades = {player.id: _best_trade(store, player, lab.members[player.id], quotes) for player in players}
    first = honours.day or min(member.since or member.joined.date() for member in lab.members.values())
    winners = (_winner(store, lab, players, *month) for month in _ended_months(first, day))
    honours.day, honours.best_calls = day, {account_id: best for account_id, best in trades.items() if best}
    honours.winners += filter(None, winners)
    # Read again, so that a busy lab does not have all this done twice, and a deleted one gains no item.
    if lab := find_lab(store, lab_id):
        store.write([lab.unchanged(), honours.put()])


def _best_trade(
    store: Store, account: Account, member: Member, quotes: Mapping[str, Quote]
) -> BestTrade | None:
    """The word whose index has given them most since they joined. As with Foresight, hype counts for nothing."""
    profit = read_profit(store, account, quotes, member.entries, member.since)
    gains = Counter[tuple[str, bool]]()
    for row in (*profit.open, *profit.closed):
        gains[row.ticker, row.shares < 0] += row.papers
    return next(
        (BestTrade(ticker=word, short=short, gain=gain) for (word, short), gain in (+gains).most_common(1)),
        None,
    )


def _ended_months(since: date, today: date) -> Iterator[tuple[date, date]]:
    """The first and last day of each."""
    first = since.replace(day=1)
    while (following := (first + timedelta(days=31)).replace(day=1)) <= today:
        yield first, following - timedelta(days=1)
        first = following


def _winner(store: Store, lab: Lab, players: list[Account], first: date, last: date) -> MonthWinner | None:
    scored = [
        MonthWinner(month=first, account_id=player.id, foresight=score.month)
        for player in players
        for mark in marks_between(store, player.id, first, last, 1)
        if (score := score_of(player, lab.members[player.id], mark))
    ]
    return max(scored, key=lambda one: one.foresight, default=None)

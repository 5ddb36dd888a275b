"""A lab's league table. It reads the marks that every account has, so labs add nothing to a settlement."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from peer_revenue.accounts.account import Account
from peer_revenue.features.labs.lab import Lab, Member
from peer_revenue.features.trading.rankings import Mark
from peer_revenue.model import Model
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record


class BestTrade(Model):
    ticker: str
    short: bool
    # What the index gave, in cents.
    gain: int


class MonthWinner(Model):
    month: date
    account_id: str
    foresight: Decimal


class Honours(Record):
    """What would take too many reads to work out for a page. `nightly.py` keeps it."""

    KEY = Key("lab#{lab_id}", "honours")

    lab_id: str
    day: date | None = None
    # Each member's best trade. It has nothing to do with public calls.
    best_calls: dict[str, BestTrade] = {}
    winners: list[MonthWinner] = []


def read_honours(store: Store, lab_id: str) -> Honours:
    return Honours.find(store, lab_id) or Honours(lab_id=lab_id)


@dataclass(frozen=True)
class Score:
    since_joining: Decimal
    month: Decimal


def score_of(account: Account, member: Member, mark: Mark | None) -> Score | None:
    """None until a listing has settled since they both joined and traded, and while they are suspended."""
    if not (mark and mark.settlements and account.state == "active") or mark.day <= (
        member.since or date.min
    ):
        return None
    since_joining = mark.growth / member.growth - 1 if member.growth else Decimal(0)
    joined_this_month = member.since is not None and member.since >= mark.day.replace(day=1)
    return Score(since_joining, since_joining if joined_this_month else mark.month_growth - 1)


@dataclass(frozen=True)
class League:
    day: date | None
    # Each by account id. The members with a score come first, the best at the top.
    handles: dict[str, str]
    scores: dict[str, Score]
    honours: Honours


def read_league(store: Store, lab: Lab) -> League:
    day = read_calendar(store).settled
    marks = {account_id: Mark.key_of(account_id, day or date.min) for account_id in lab.members}
    items = store.get_many([Honours.key_of(lab.id), *map(Account.key_of, lab.members), *marks.values()])
    accounts = [Account.of(items[Account.key_of(account_id)]) for account_id in lab.members]
    scores = {}
    for account in accounts:
        mark = items.get(marks[account.id])
        if score := score_of(account, lab.members[account.id], Mark.of(mark) if mark else None):
            scores[account.id] = score
    accounts.sort(key=lambda one: (0, -scores[one.id].since_joining) if one.id in scores else (1, 0))
    honours = items.get(Honours.key_of(lab.id))
    return League(
        day,
        {account.id: account.handle for account in accounts},
        scores,
        Honours.of(honours) if honours else Honours(lab_id=lab.id),
    )

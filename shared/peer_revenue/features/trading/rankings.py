"""Marks, each an account valued at one settlement, and the rankings that they make."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal

from peer_revenue.accounts.account import Account, personal_key
from peer_revenue.market.portfolio import RANKED_AFTER, STARTING_CASH, capital_of, daily_return
from peer_revenue.market.quote import Quote
from peer_revenue.model import Model
from peer_revenue.papers.stocks import Stock
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record

Ranking = Literal["foresight", "worth"]
# "provisional" is Foresight, for the players who have yet to be ranked by it.
Table = Ranking | Literal["provisional"]
Period = Literal["all", "month"]
PLACES = 100
FEWEST_HOLDERS = 5

GROWTH_PLACES = Decimal("1e-10")


class Standing(Model):
    account_id: str
    handle: str
    # Foresight: the compounded return. Worth: cents, or for the month the cents gained in it.
    score: Decimal


def _best_first(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda row: (-row.score, row.handle))[:PLACES]


class Tables(Model):
    rows: dict[str, list[Standing]] = {}

    def table(self, ranking: Table, period: Period) -> list[Standing]:
        return self.rows.get(f"{ranking} {period}", [])

    def enter(self, ranking: Table, period: Period, standings: Iterable[Standing]) -> None:
        merged = [*self.table(ranking, period), *standings]
        self.rows[f"{ranking} {period}"] = _best_first(merged)

    def provisional(self, period: Period) -> list[tuple[int, Standing]]:
        """The players who are not yet ranked, each with their place if everyone were."""
        waiting = self.table("provisional", period)
        everyone = enumerate(_best_first([*self.table("foresight", period), *waiting]), 1)
        ids = {row.account_id for row in waiting}
        return [(place, row) for place, row in everyone if row.account_id in ids]

    def place_of(self, account_id: str) -> int | None:
        """By Foresight for all time, provisional or not. None outside the first hundred."""
        places = [*enumerate(self.table("foresight", "all"), 1), *self.provisional("all")]
        return next((place for place, row in places if row.account_id == account_id), None)

    def is_full_above(self, foresight: Decimal) -> bool:
        rows = (*self.table("foresight", "all"), *self.table("provisional", "all"))
        return sum(row.score >= foresight for row in rows) >= PLACES

    def without(self, account_ids: Collection[str]) -> "Tables":
        kept = {
            name: [row for row in rows if row.account_id not in account_ids]
            for name, rows in self.rows.items()
        }
        return Tables(rows=kept)


class Leaderboard(Record):
    """All the rankings in one item, so that reading them is one call."""

    KEY = Key("meta", "leaderboard")
    day: date | None = None
    tables: Tables


def read_leaderboard(store: Store) -> Leaderboard:
    return Leaderboard(tables=Tables()).load(store)


def remove_from_rankings(store: Store, account_id: str) -> Put:
    leaderboard = read_leaderboard(store)
    leaderboard.tables = leaderboard.tables.without({account_id})
    return leaderboard.put()


class Holders(Record):
    """How many players were long and short in each word at the last close. Live counts would show who had traded."""

    KEY = Key("meta", "holders")
    long: Counter[str] = Counter()
    short: Counter[str] = Counter()

    def count(self, accounts: Iterable[Account], quotes: Mapping[str, Quote]) -> None:
        for account in accounts:
            for ticker, position in account.portfolio.positions.items():
                if account.state == "active" and not position.has_failed(quotes[ticker]):
                    (self.long if position.shares > 0 else self.short)[ticker] += 1

    def shown(self, ticker: str) -> list[str]:
        """Long and short, in words. Empty while both are so few that they might be identified."""
        sides = self.long[ticker], self.short[ticker]
        told = [f"{one:,}" if one >= FEWEST_HOLDERS else f"fewer than {FEWEST_HOLDERS}" for one in sides]
        return told if max(sides) >= FEWEST_HOLDERS else []


class Mark(Record):
    KEY = personal_key("{account_id}", "mark#{day}")
    account_id: str
    day: date
    worth: int = STARTING_CASH
    worth_before_month: int = STARTING_CASH
    # What 1 has grown to under Foresight.
    growth: Decimal = Decimal(1)
    month_growth: Decimal = Decimal(1)
    # Counted from the account's first trade.
    settlements: int = 0
    turnover: int = 0
    capital: int = STARTING_CASH

    @property
    def growth_to_carry(self) -> Decimal:
        """Nothing compounds from zero, so an account at -100% goes on from the share of its grant that it has left."""
        return self.growth or Decimal(min(max(self.worth, 0), STARTING_CASH)) / STARTING_CASH


class Valuer:
    """Marks accounts against the stocks as one settlement left them."""

    def __init__(self, day: date, stocks: Iterable[Stock]) -> None:
        self._day = day
        by_ticker = {stock.ticker: stock for stock in stocks}
        self.quotes = {ticker: stock.quote for ticker, stock in by_ticker.items()}
        self._before = {ticker: stock.previous_index for ticker, stock in by_ticker.items()}
        self._after = {ticker: quote.index for ticker, quote in self.quotes.items()}

    def mark(self, account: Account, last: Mark | None) -> Mark:
        portfolio = account.portfolio
        last = last or Mark(account_id=account.id, day=self._day)
        same_month = last.day.replace(day=1) == self._day.replace(day=1)
        traded = portfolio.turnover - last.turnover
        factor = 1 + daily_return(portfolio, self._before, self._after, traded, last.capital)
        return Mark(
            account_id=account.id,
            day=self._day,
            worth=portfolio.worth(self.quotes),
            worth_before_month=last.worth_before_month if same_month else last.worth,
            growth=(last.growth_to_carry * factor).quantize(GROWTH_PLACES),
            month_growth=((last.month_growth if same_month else 1) * factor).quantize(GROWTH_PLACES),
            settlements=last.settlements + bool(portfolio.turnover),
            turnover=portfolio.turnover,
            capital=round(capital_of(portfolio, self._after)),
        )


def enter_marks(tables: Tables, marked: list[tuple[Account, Mark]]) -> None:
    def standing(account: Account, score: Decimal | int) -> Standing:
        return Standing(account_id=account.id, handle=account.handle, score=Decimal(score))

    active = [(account, mark) for account, mark in marked if account.state == "active"]
    tables.enter("worth", "all", (standing(account, mark.worth) for account, mark in active))
    tables.enter(
        "worth",
        "month",
        (standing(account, mark.worth - mark.worth_before_month) for account, mark in active),
    )
    groups: dict[Table, list[tuple[Account, Mark]]] = {
        "foresight": [(account, mark) for account, mark in active if mark.settlements >= RANKED_AFTER],
        "provisional": [(account, mark) for account, mark in active if 0 < mark.settlements < RANKED_AFTER],
    }
    for name, group in groups.items():
        tables.enter(name, "all", (standing(account, mark.growth - 1) for account, mark in group))
        tables.enter(name, "month", (standing(account, mark.month_growth - 1) for account, mark in group))


def recent_marks(store: Store, account_id: str, limit: int) -> list[Mark]:
    """The last marks, oldest first."""
    return marks_between(store, account_id, date.min, date.max, limit)


def marks_between(store: Store, account_id: str, first: date, last: date, limit: int) -> list[Mark]:
    """The latest of them, oldest first."""
    low, high = Mark.key_of(account_id, first), Mark.key_of(account_id, last)
    items = store.query(low.pk, low=low.sk, high=high.sk, reverse=True, limit=limit)
    return [Mark.of(item) for item in reversed(items)]

"""The rankings, kept in one item so that reading them is one call."""

from collections.abc import Collection, Iterable
from datetime import date
from decimal import Decimal
from typing import Literal

from peer_revenue.model import Model
from peer_revenue.store.base import Key, Put, Store
from peer_revenue.store.record import Record

Ranking = Literal["foresight", "worth"]
# "provisional" is Foresight, for the players who have yet to be ranked by it.
Table = Ranking | Literal["provisional"]
Period = Literal["all", "month"]
PLACES = 100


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
    KEY = Key("meta", "leaderboard")
    day: date | None = None
    tables: Tables


def read_leaderboard(store: Store) -> Leaderboard:
    return Leaderboard(tables=Tables()).load(store)


def remove_from_rankings(store: Store, account_id: str) -> Put:
    leaderboard = read_leaderboard(store)
    leaderboard.tables = leaderboard.tables.without({account_id})
    return leaderboard.put()

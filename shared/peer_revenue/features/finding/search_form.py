"""What the address of a search or a curve asks for, and the addresses that vary it."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, NamedTuple, Self, get_args

from peer_revenue.search.periods import Period
from peer_revenue.search.query import Scope
from peer_revenue.search.scope import read_scope
from peer_revenue.store.base import Store
from peer_revenue.web.formats import full_date
from peer_revenue.web.request import link, parameter

PERIODS = get_args(Period)
RECENT = {"Past week": 7, "Past month": 30, "Past year": 365}


class DateRange(NamedTuple):
    name: str
    since: date


@dataclass(frozen=True)
class SearchForm:
    text: str
    category: str | None = None
    since: date | None = None
    until: date | None = None
    sort: Literal["relevance", "date"] = "relevance"

    @classmethod
    def as_typed(cls) -> Self:
        """The text alone, which cannot be wrong. A page that refuses the rest still shows it."""
        return cls(" ".join(parameter("q").split()))

    @classmethod
    def read(cls, store: Store) -> Self:
        scope = read_scope(store, parameter("category"), parameter("from"), parameter("to"))
        sort: Literal["relevance", "date"] = "date" if parameter("sort").lower() == "date" else "relevance"
        return cls(cls.as_typed().text, scope.category, scope.since, scope.until, sort)

    @property
    def scope(self) -> Scope:
        return Scope(category=self.category, since=self.since, until=self.until)

    @property
    def is_narrowed(self) -> bool:
        return bool(self.category or self.since or self.until)

    @property
    def watched_as(self) -> str:
        """One query that says it all. Dates are left out, as a watch is for papers yet to come."""
        return f"cat:{self.category} {self.text}".strip() if self.category else self.text

    @property
    def dates(self) -> str:
        if self.since and self.until:
            return f"{full_date(self.since)} to {full_date(self.until)}"
        if self.since:
            return f"Since {full_date(self.since)}"
        return f"Until {full_date(self.until)}" if self.until else "Any date"

    def fields(self, **changes: object) -> dict[str, object]:
        """As a query string or a form has them. A change to None takes one out."""
        sort = self.sort if self.sort != "relevance" else None
        fields = {
            "q": self.text,
            "category": self.category,
            "from": self.since,
            "to": self.until,
            "sort": sort,
        }
        return {name: value for name, value in (fields | changes).items() if value}

    def link(self, path: str = "/search", **changes: object) -> str:
        return link(path, **self.fields(**changes))


def recent_ranges(latest: date | None) -> list[DateRange]:
    return [DateRange(name, latest - timedelta(days - 1)) for name, days in RECENT.items() if latest]

"""What the address of a search or a curve asks for, and the addresses that vary it."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal, Self, get_args

from peer_revenue.errors import Invalid
from peer_revenue.search.query import Scope
from peer_revenue.search.scope import Period, read_scope
from peer_revenue.store.base import Store
from peer_revenue.web.formats import full_date
from peer_revenue.web.request import link, parameter

PERIODS = get_args(Period)
MOST_COMPARED = 5
_QUOTED = r'["“][^"“”]*["”]'
_TERM = re.compile(rf"(?:{_QUOTED}|[^,])+")
_PLAIN_WORDS = re.compile(r"(?!.*\b(?:OR|AND|NOT)\b)\w[\w'’-]*(?: \w[\w'’-]*){1,4}")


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


def split_terms(text: str) -> list[str]:
    """A comma inside quotation marks separates nothing."""
    terms = list(dict.fromkeys(filter(None, map(str.strip, _TERM.findall(text)))))
    if len(terms) > MOST_COMPARED:
        raise Invalid(
            "too_many_phrases",
            f"A chart compares up to {MOST_COMPARED} phrases, not {len(terms)}.",
            field="q",
            limit=MOST_COMPARED,
        )
    return terms


def as_one_term(text: str) -> str:
    """A search without the commas at which a curve would split it."""
    return " ".join(" ".join(_TERM.findall(text)).split())


def as_phrase(text: str) -> str | None:
    """A few plain words, in quotation marks. None for anything else."""
    return f'"{text}"' if _PLAIN_WORDS.fullmatch(text) else None

"""What the address of a search or a curve asks for, and the addresses that vary it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal, Self, get_args

from peer_revenue.errors import Invalid
from peer_revenue.search.grammar import narrowed
from peer_revenue.search.habits import SURNAME_FIRST, WIDE_COMMA
from peer_revenue.search.query import Scope
from peer_revenue.search.scope import Period, read_scope
from peer_revenue.store.base import Store
from peer_revenue.web.formats import full_date
from peer_revenue.web.request import link, parameter

PERIODS = get_args(Period)
MOST_COMPARED = 5
_QUOTED = r'["“][^"“”]*["”]'
_TERM = re.compile(rf"(?:{_QUOTED}|[^,])+")
_NAME = re.compile(rf"(?:[^,]* )??(au:)?({SURNAME_FIRST})(?: [^,]+)?")
_PLAIN_WORDS = re.compile(r"(?!.*\b(?:OR|AND|NOT)\b)\w[\w'’-]*(?: \w[\w'’-]*){1,4}")


@dataclass(frozen=True)
class SearchForm:
    text: str
    category: str | None = None
    since: date | None = None
    until: date | None = None
    sort: Literal["relevance", "date"] = "relevance"
    # Whether to take in the papers that are known only by the month in which `since` falls.
    undated: bool = True

    @classmethod
    def as_typed(cls) -> Self:
        """The text alone, which cannot be wrong. A page that refuses the rest still shows it."""
        return cls(" ".join(parameter("q").split()))

    @classmethod
    def read(cls, store: Store) -> Self:
        scope = read_scope(store, parameter("category"), parameter("from"), parameter("to"))
        sort: Literal["relevance", "date"] = "date" if parameter("sort").lower() == "date" else "relevance"
        return cls(
            cls.as_typed().text, scope.category, scope.since, scope.until, sort, parameter("undated") != "no"
        )

    @property
    def scope(self) -> Scope:
        return Scope(self.category, self.since, self.until, whole_month=self.undated and bool(self.since))

    @property
    def is_narrowed(self) -> bool:
        return bool(self.category or self.since or self.until)

    @property
    def watched_as(self) -> str:
        """One query that says it all. Dates are left out, as a watch is for papers yet to come."""
        return self.within(f"cat:{self.category}") if self.category else self.text

    def within(self, term: str) -> str:
        return narrowed(term, self.text)

    def fields(self, **changes: object) -> dict[str, object]:
        """As a query string or a form has them. A change to None takes one out."""
        sort = self.sort if self.sort != "relevance" else None
        fields = {
            "q": self.text,
            "category": self.category,
            "from": self.since,
            "to": self.until,
            "undated": None if self.undated or "from" in changes else "no",
            "sort": sort,
        }
        return {name: value for name, value in (fields | changes).items() if value}

    def link(self, path: str = "/search", **changes: object) -> str:
        return link(path, **self.fields(**changes))


def dates_in_words(since: date | None, until: date | None) -> str:
    first, last = (day and date.min < day < date.max and full_date(day) for day in (since, until))
    if first and last:
        return f"{first} to {last}"
    return f"Since {first}" if first else f"Until {last}" if last else "Any date"


def split_terms(text: str, is_a_name: Callable[[str], bool]) -> list[str]:
    """A comma separates nothing inside quotation marks, or in a name such as "Wang, Xin Eric"."""
    terms: list[str] = []
    for term in filter(None, map(str.strip, _TERM.findall(text))):
        if (
            terms
            and (name := _NAME.fullmatch(f"{terms[-1]}, {term}"))
            and (name[1] or (not name[2].islower() and is_a_name(name[2])))
        ):
            term = f"{terms.pop()}, {term}"
        terms.append(term)
    if len(terms := list(dict.fromkeys(terms))) > MOST_COMPARED:
        raise Invalid(
            "too_many_phrases",
            f"A chart compares up to {MOST_COMPARED} phrases, not {len(terms)}.",
            field="q",
            limit=MOST_COMPARED,
        )
    return terms


def as_one_term(text: str) -> str:
    """A search with commas at which a curve does not split it."""
    return text.replace(",", WIDE_COMMA)


def as_phrase(text: str) -> str | None:
    """A few plain words, in quotation marks. None for anything else."""
    return f'"{text}"' if _PLAIN_WORDS.fullmatch(text) else None

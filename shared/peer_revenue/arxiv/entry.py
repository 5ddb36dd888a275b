"""One line of a listing, checked and normalised, wherever it came from."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, ValidationError

from peer_revenue.arxiv.dates import read_day
from peer_revenue.arxiv.description import Categories, Description
from peer_revenue.arxiv.schedule import is_listing_day

EntryType = Literal["new", "cross", "replace"]
ARXIV_FOUNDED = date(1991, 8, 14)


def _listing_day(value: object) -> date:
    day = value if type(value) is date else read_day(str(value))
    if day < ARXIV_FOUNDED or not is_listing_day(day):
        raise ValueError(f"arXiv has no listing dated {day:%A} {day}: listings are dated Monday to Friday")
    return day


class Entry(Description):
    announced: Annotated[date, BeforeValidator(_listing_day)]
    type: Annotated[EntryType, BeforeValidator(lambda value: str(value).strip().lower())]
    # What the source cannot show, so that it does not wipe what a better source gave.
    comments_unknown: bool = False
    # For a late cross-list: the categories among which the new one lies, where the source narrows them.
    crossed_into: Categories = []
    # Whether the source links to arXiv's HTML version.
    has_html: bool = False


def describe(error: ValidationError) -> str:
    """What is wrong with an entry, in one line."""
    first = error.errors()[0]
    cause = "it is empty" if first["type"] == "too_short" else first["msg"].removeprefix("Value error, ")
    return ": ".join([*map(str, first["loc"][:1]), cause])

"""What any of arXiv's sources says of a paper, checked and normalised."""

import unicodedata
from datetime import date
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from peer_revenue.arxiv.authors import says_et_al, tidy_names
from peer_revenue.arxiv.ids import parse_id
from peer_revenue.arxiv.taxonomy import canonical_category
from peer_revenue.model import Model

MAX_ENTRY_BYTES = 350_000
# Six of these must fit in an item beside the longest entry. arXiv's own limit for most of them is 255.
LONGEST_DETAIL = 1500


def _text(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()


def _detail(text: str | None) -> str | None:
    return (text and " ".join(_text(text).split())[:LONGEST_DETAIL]) or None


def _id(text: str) -> str:
    if not (paper_id := parse_id(text)):
        raise ValueError(f"{text[:40]!r} is not an arXiv id such as 2507.06261 or solv-int/9801999")
    return paper_id


def _categories(names: list[str]) -> list[str]:
    found = [canonical_category(name) for name in names]
    if None in found:
        raise ValueError(f"{names[found.index(None)][:40]!r} is not a category such as cs.DC")
    return list(dict.fromkeys(filter(None, found)))


Text = Annotated[str, AfterValidator(_text)]
Detail = Annotated[str | None, AfterValidator(_detail)]
Categories = Annotated[list[str], Field(max_length=40), AfterValidator(_categories)]


class NameParts(NamedTuple):
    """An author's name as arXiv splits it. Any part may hold TeX, and the last two may be empty."""

    surname: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return f"{self.given} {self.surname}".strip() + (f", {self.suffix}" if self.suffix else "")


class Version(Model):
    number: Annotated[int, Field(ge=1, le=1000)]
    # In UTC. arXiv announces a version a few days later.
    submitted: date


class Details(Model):
    """What arxiv.org shows under an abstract, as the authors typed it. None where no source has given it."""

    journal_ref: Detail = None
    # A paper with an erratum has several, with spaces between.
    doi: Detail = None
    msc_class: Detail = None
    acm_class: Detail = None
    report_number: Detail = None
    # The address of the licence.
    license: Detail = None

    def known_details(self) -> dict[str, str]:
        return {name: value for name in _DETAILS if (value := getattr(self, name))}


_DETAILS = tuple(Details.model_fields)


class Description(Details):
    id: Annotated[str, AfterValidator(_id)]
    title: Annotated[Text, Field(min_length=1)]
    abstract: Text
    authors: list[Text]
    # There are more authors than the source shows.
    authors_cut: bool = False
    categories: Annotated[Categories, Field(min_length=1)]
    comments: Text | None = None
    version: Annotated[int, Field(ge=1, le=1000)] | None = None

    @model_validator(mode="after")
    def _has_only_names(self) -> Self:
        self.authors_cut |= says_et_al(self.authors)
        self.authors = tidy_names(self.authors)
        return self

    @model_validator(mode="after")
    def _fits_the_store(self) -> Self:
        # The names' parts are dropped from a paper that has no room for them.
        if (
            len(self.model_dump_json(exclude={"name_parts"}, exclude_defaults=True).encode())
            > MAX_ENTRY_BYTES
        ):
            raise ValueError(f"the entry is over the limit of {MAX_ENTRY_BYTES:,} bytes")
        return self

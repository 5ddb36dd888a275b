"""What any of arXiv's sources says of a paper, checked and normalised."""

import unicodedata
from collections.abc import Iterable
from datetime import date
from email.utils import parsedate
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from peer_revenue.arxiv.authors import NameParts, says_et_al, tidy_names
from peer_revenue.arxiv.ids import id_month, parse_id, why_impossible
from peer_revenue.arxiv.schedule import is_listing_day, read_day
from peer_revenue.arxiv.taxonomy import canonical_category
from peer_revenue.model import Model

MAX_ENTRY_BYTES = 350_000
# Six of these must fit in an item beside the longest entry. arXiv's own limit for most of them is 255.
LONGEST_DETAIL = 1500
EntryType = Literal["new", "cross", "replace"]
ARXIV_FOUNDED = date(1991, 8, 14)


def _text(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()


def _detail(text: str | None) -> str | None:
    return (text and " ".join(_text(text).split())[:LONGEST_DETAIL]) or None


def _id(text: str) -> str:
    if not (paper_id := parse_id(text)):
        raise ValueError(f"{text[:40]!r} is not an arXiv id such as 2507.06261 or solv-int/9801999")
    # An id without a month is an invented paper's, which only a listing may have.
    if id_month(paper_id) and (why := why_impossible(paper_id)):
        raise ValueError(f"{paper_id} cannot exist: {why}")
    return paper_id


def _categories(names: list[str]) -> list[str]:
    found = [canonical_category(name) for name in names]
    if None in found:
        raise ValueError(f"{names[found.index(None)][:40]!r} is not a category such as cs.DC")
    return list(dict.fromkeys(filter(None, found)))


Text = Annotated[str, AfterValidator(_text)]
Detail = Annotated[str | None, AfterValidator(_detail)]
Categories = Annotated[list[str], Field(max_length=40), AfterValidator(_categories)]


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


def _listing_day(value: object) -> date:
    day = value if type(value) is date else read_day(str(value))
    if day < ARXIV_FOUNDED or not is_listing_day(day):
        raise ValueError(f"arXiv has no listing dated {day:%A} {day}: listings are dated Monday to Friday")
    return day


class Entry(Description):
    """One line of a listing, wherever it came from."""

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


class Metadata(Description):
    """A paper as arXiv's catalogue has it: through OAI-PMH, the snapshot or the API. It names no listing."""

    # arXiv had this text on that day: the record's last change, or else its version's submission.
    as_of: date
    # One for each author, or none at all.
    name_parts: list[NameParts] = []
    versions: list[Version] = []
    # None where the source has no flag for it.
    withdrawn: bool | None = None
    # The source has turned some TeX into Unicode, even inside formulas.
    converted: bool = False

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not id_month(self.id):
            raise ValueError(f"the id {self.id} names no month")
        if len(self.name_parts) != len(self.authors):
            self.name_parts = []
        self.version = max((version.number for version in self.versions), default=self.version)
        return self


class Unreadable(NamedTuple):
    """One record that is skipped. The others of its file or page are still good."""

    line: int
    cause: str


def checked_metadata(line: int, **fields: Any) -> Metadata | Unreadable:
    try:
        return Metadata(**fields)
    except ValidationError as error:
        return Unreadable(line, describe(error))


def dated_versions(versions: Iterable[tuple[str, str]]) -> list[dict[str, object]]:
    """From pairs such as `v2` and `Tue, 24 Jul 2007 20:10:27 GMT`, in a form for `Metadata` to check."""
    return [
        {
            "number": name.removeprefix("v"),
            "submitted": "{:04}-{:02}-{:02}".format(*parsedate(when) or (0, 0, 0)),
        }
        for name, when in versions
    ]


def named(parts: Iterable[NameParts]) -> list[NameParts]:
    """Without what arXiv's splitter takes for a name and is none, such as a lone colon."""
    return [name for name in parts if any(map(str.isalpha, name.surname))]

"""A paper as arXiv's catalogue has it: through OAI-PMH, the snapshot or the API. It names no listing."""

from collections.abc import Iterable
from datetime import date
from email.utils import parsedate
from typing import Any, NamedTuple, Self

from pydantic import ValidationError, model_validator

from peer_revenue.arxiv.description import Description, NameParts, Version
from peer_revenue.arxiv.entry import describe
from peer_revenue.arxiv.ids import why_impossible


class Metadata(Description):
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
        if why := why_impossible(self.id):
            raise ValueError(f"the id {self.id} cannot exist: {why}")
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

"""Reads a line of the snapshot of arXiv's metadata that Kaggle keeps."""

from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from peer_revenue.arxiv.authors import NameParts, split_authors
from peer_revenue.arxiv.description import (
    Metadata,
    Unreadable,
    checked_metadata,
    dated_versions,
    describe,
    named,
)
from peer_revenue.arxiv.schedule import read_day
from peer_revenue.model import Model


class _SnapshotVersion(Model):
    version: str
    created: str


class _SnapshotLine(Model):
    """The fields whose names or shapes are the snapshot's own."""

    authors: str
    categories: str
    update_date: Annotated[date, BeforeValidator(lambda value: read_day(str(value).partition("T")[0]))]
    versions: list[_SnapshotVersion] = []
    # Surname, given names and suffix, and then any affiliations.
    authors_parsed: list[list[str]] = []
    journal_ref: str | None = Field(None, alias="journal-ref")
    report_number: str | None = Field(None, alias="report-no")


def read_snapshot_line(number: int, value: Any) -> Metadata | Unreadable:
    try:
        line = _SnapshotLine.model_validate(value)
    except ValidationError as error:
        return Unreadable(number, describe(error))
    parts = named(NameParts(*name[:3]) for name in line.authors_parsed if name)
    return checked_metadata(
        number,
        **{
            name: value[name]
            for name in ("id", "title", "abstract", "comments", "doi", "license")
            if name in value
        },
        as_of=line.update_date,
        authors=split_authors(" ".join(line.authors.split())) or list(map(str, parts)),
        name_parts=parts,
        categories=line.categories.split(),
        versions=dated_versions((one.version, one.created) for one in line.versions),
        journal_ref=line.journal_ref,
        report_number=line.report_number,
    )

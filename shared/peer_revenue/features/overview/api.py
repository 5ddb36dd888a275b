"""Subjects, as JSON."""

from datetime import date

from pydantic import Field

from peer_revenue.features.closest.answers import count_question
from peer_revenue.features.finding.api import Since, Text, Until
from peer_revenue.features.overview.subjects import read_overview
from peer_revenue.runtime import current
from peer_revenue.search.scope import read_scope
from peer_revenue.web.api import Filter, FromIndex, View


class GroupView(View):
    name: str
    total: int
    ids: list[str] = Field(description="The most typical first.")
    category: str | None = Field(description="The category that it is named after, if any.")


class OverviewView(FromIndex):
    total: int
    sample: int | None = Field(description="If set, the groups hold only this many of the papers.")
    day: date | None = Field(description="If they are one day's papers, that day.")
    groups: list[GroupView] = Field(description="The largest first, and then “Other”.")


def get_overview(
    q: Text = "", category: Filter = None, since: Since = None, until: Until = None
) -> OverviewView:
    """The papers of a day, a span or a search, sorted into named subjects. By default, the newest day's."""
    store = current().store
    found = read_overview(store, q, read_scope(store, category, since, until), count_question)
    groups = [GroupView.of(subject, total=len(subject.ids)) for subject in found.subjects]
    return OverviewView.of(found, day=found.day, groups=groups)

"""The papers of some lists that match a reader's keywords or authors, in the lists' own order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from peer_revenue.arxiv.schedule import ONE_DAY
from peer_revenue.features.for_you.keywords import matching_ids
from peer_revenue.features.for_you.span import day_lists
from peer_revenue.papers.feed import Place
from peer_revenue.papers.lists import EVERYTHING, DayList
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import Query
from peer_revenue.store.base import Store

DAYS_A_PAGE, MATCHES_A_PAGE = 10, 100


@dataclass(frozen=True)
class MatchedDay:
    day: date
    # How many papers the lists have that day, and how many of them match.
    total: int
    matching: int
    # Those on this page.
    places: list[Place]
    # And how many are on later ones.
    left: int


def matched_days(
    store: Store, index: SearchIndex, query: Query, lists: Sequence[str], start: Place
) -> tuple[list[MatchedDay], Place | None]:
    """One page of days, some perhaps without a match, and where the next page starts."""
    by_day: dict[date, list[DayList]] = defaultdict(list)
    for name in lists:
        for listed in day_lists(store, name, date.min, start.day, DAYS_A_PAGE + 1):
            by_day[listed.day].append(listed)
    if not (days := sorted(by_day, reverse=True)[:DAYS_A_PAGE]):
        return [], None
    older = [one for listed in day_lists(store, EVERYTHING, days[-1], days[0]) for one in listed.cross]
    matching = set(matching_ids(index, query, days[-1], days[0], older))
    found, room = [], MATCHES_A_PAGE
    for day in days:
        new = {one for listed in by_day[day] for one in listed.new}
        ids = new | {one for listed in by_day[day] for one in listed.cross}
        places = sorted(Place(day, one not in new, one) for one in ids & matching)
        unseen = [place for place in places if day < start.day or place >= start]
        found.append(MatchedDay(day, len(ids), len(places), unseen[:room], len(unseen[room:])))
        if len(unseen) > room:
            return found, unseen[room]
        room -= len(unseen)
    return found, Place(days[-1] - ONE_DAY, False, "0") if len(by_day) > DAYS_A_PAGE else None

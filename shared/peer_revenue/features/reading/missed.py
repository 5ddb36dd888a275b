"""What a list had in a span of days, for a reader who was away."""

from collections import defaultdict
from datetime import date

from peer_revenue.model import Model
from peer_revenue.papers.calendar import Seal
from peer_revenue.papers.lists import read_day_lists
from peer_revenue.store.base import STREAMED_PARTITION, Store
from peer_revenue.web.selection import Selection

MOST_DAYS = 20


class Missed(Model):
    listings: int
    # The list's papers on each of the newest days that had any, oldest first.
    days: dict[date, int]


def read_missed(store: Store, selection: Selection, since: date, until: date) -> Missed:
    seals = map(Seal.of, store.query(STREAMED_PARTITION, low=str(since), high=str(until)))
    papers: dict[date, set[str]] = defaultdict(set)
    for name in selection.lists:
        for day_list in read_day_lists(store, name, since, until, MOST_DAYS):
            papers[day_list.day].update(day_list.new, day_list.cross)
    # Part of a night can be read before it is sealed.
    listings = {*(seal.day for seal in seals if seal.outcome == "listed"), *papers}
    newest = sorted(papers)[-MOST_DAYS:]
    return Missed(listings=len(listings), days={day: len(papers[day]) for day in newest if papers[day]})

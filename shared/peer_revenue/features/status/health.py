"""Whether listings arrive, settle and are indexed, for a monitor to poll.

Work that is waiting is no fault, but work that waits and does not move is. So `watch_progress`, which runs beside
the pipeline, notes since when each has stood still.
"""

from contextlib import suppress
from datetime import datetime, timedelta

from peer_revenue.clock import is_in_the_future
from peer_revenue.ingest import state as ingest
from peer_revenue.ingest.status import harvest_stuck_hours, late_hours
from peer_revenue.model import Model
from peer_revenue.papers.calendar import Calendar, read_calendar
from peer_revenue.papers.changes import has_notes
from peer_revenue.runtime import Runtime
from peer_revenue.search import state as search
from peer_revenue.store.base import Conflict, Key
from peer_revenue.store.record import Record
from peer_revenue.store.sqlite import SqliteStore

WATCH = Key("meta", "watch")
LATE_HOURS = 6
STUCK_AFTER = {"settlement": timedelta(hours=1), "index": timedelta(minutes=15)}


class Standstill(Model):
    place: str
    since: datetime


class Watch(Record):
    KEY = WATCH
    waiting: dict[str, Standstill] = {}


def _places(runtime: Runtime, calendar: Calendar) -> dict[str, str]:
    """For each part that has work waiting, something that changes whenever it gets any done."""
    store, places = runtime.store, {}
    # When arXiv is followed, a day that has yet to come is the listing's to answer for.
    imported = not calendar.follows_arxiv(offline=runtime.offline) and calendar.has_unsettled_papers
    if imported or calendar.settling or any(calendar.awaited.values()):
        places["settlement"] = f"{calendar.passed} {calendar.settling} {len(calendar.missing)}"
    index = search.read_index_state(store)
    if (index and index.rebuilding is not None) or has_notes(store):
        places["index"] = str(index and index.revision)
    return places


def watch_progress(runtime: Runtime) -> None:
    store, calendar = runtime.store, read_calendar(runtime.store)
    if not calendar.is_writable:
        return
    watch = Watch.get(store, WATCH) or Watch()
    before, places = watch.waiting, _places(runtime, calendar)
    kept = {
        part: standstill
        for part, standstill in before.items()
        if places.get(part) == standstill.place and not is_in_the_future(standstill.since, runtime.clock())
    }
    watch.waiting = {
        part: Standstill(place=place, since=runtime.clock()) for part, place in places.items()
    } | kept
    if watch.waiting != before:
        # Another watcher has seen the same.
        with suppress(Conflict):
            store.write([watch.put()])


def find_faults(runtime: Runtime) -> dict[str, str]:
    """A sentence for each part that needs the operator, by its name."""
    store, now, faults = runtime.store, runtime.clock(), {}
    calendar, following = ingest.read_state(store)
    if not runtime.offline and (hours := late_hours(calendar, following, now)) >= LATE_HOURS:
        faults["listing"] = f"A listing is {int(hours)} hours overdue."
    if not runtime.offline and (hours := harvest_stuck_hours(following, now)) >= LATE_HOURS:
        faults["harvest"] = f"A page of arXiv's catalogue has been asked for in vain for {int(hours)} hours."
    if not calendar.is_writable:
        faults["settlement"] = "Nothing can settle until a restore or an upgrade has finished."
    elif isinstance(store, SqliteStore) and (trouble := store.trouble_writing()):
        faults["store"] = trouble
    places = _places(runtime, calendar)
    for part, standstill in (Watch.get(store, WATCH) or Watch()).waiting.items():
        if places.get(part) == standstill.place and now - standstill.since >= STUCK_AFTER[part]:
            faults[part] = (
                f"The {part} has work waiting, and has not moved since {standstill.since:%Y-%m-%d %H:%M} UTC."
            )
    index = search.read_index_state(store)
    if calendar.latest and not (index and index.whole):
        faults.setdefault("index", "The search index is being built, and search is off.")
    return faults

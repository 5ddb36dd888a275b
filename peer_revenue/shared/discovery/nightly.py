"""A night's work, in order. Every step is safe to run again."""

from datetime import date

from peer_revenue.shared.days import read_calendar
from peer_revenue.shared.discovery.listing import LISTINGS_TO_CHECK, fill_in, list_word
from peer_revenue.shared.discovery.new_listings import read_new_listings
from peer_revenue.shared.discovery.scouting import SEARCH_EVERY, SHORTLIST, Shortlist, scout
from peer_revenue.shared.discovery.summary import summarise
from peer_revenue.shared.discovery.window import Window
from peer_revenue.shared.store.base import Key, Store
from peer_revenue.shared.store.record import Record
from peer_revenue.shared.store.retry import retried
from peer_revenue.shared.words.bursts import KEPT_LISTINGS, MIN_LISTINGS
from peer_revenue.shared.words.nomination import bar

PROGRESS = Key("discovery", "progress")
# A try is counted before it starts, so even work that kills the process is given up, and settlement goes on.
MAX_TRIES = 3


class Progress(Record):
    day: date = date.min
    tries: int = 0
    searched: bool = False
    summarised: bool = False

    @property
    def key(self) -> Key:
        return PROGRESS


@retried
def run_night(store: Store, day: date) -> None:
    progress = Progress.get(store, PROGRESS) or Progress()
    if progress.day < day:
        progress = Progress(revision=progress.revision, day=day)
    if progress.day > day or progress.summarised or progress.tries >= MAX_TRIES:
        return
    # While more listings are on their way, as in an import, tonight's summary would be replaced unread.
    last = not read_calendar(store).awaited
    if progress.searched and not last:
        return
    progress.tries += 1
    store.write([progress.put()])
    progress.revision += 1
    _work(store, day, summary=last)
    progress.tries, progress.searched, progress.summarised = 0, True, last
    store.write([progress.put()])


@retried
def _work(store: Store, day: date, *, summary: bool) -> None:
    calendar = read_calendar(store)
    if calendar.settling or calendar.settled != day:
        return
    window = Window(store, calendar)
    _search(window)
    fill_in(window)
    if summary:
        summarise(Window(store, read_calendar(store)))


def _search(window: Window) -> None:
    store = window.store
    shortlist = Shortlist.get(store, SHORTLIST) or Shortlist()
    wait = 1 if shortlist.urgent else SEARCH_EVERY
    if len(window.totals) < MIN_LISTINGS or window.ages.get(shortlist.day, wait) < wait:
        return
    shortlist.day = window.day
    found = [listing for listing in read_new_listings(store, LISTINGS_TO_CHECK)[0] if not listing.by_hand]
    needed = bar([window.ages.get(listing.day, KEPT_LISTINGS) for listing in found])
    if needed and (finding := scout(window, shortlist, needed)):
        list_word(window, finding.word, by_hand=False, also=[shortlist.put()])
    else:
        store.write([shortlist.put()])

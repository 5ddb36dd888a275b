"""Runs the steps that a store lacks, and records how far they have come."""

from collections.abc import Callable

from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.base import FORMAT, Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried
from peer_revenue.upgrade.steps import STEPS

UPGRADE = Key("meta", "upgrade")


class UpgradeProgress(Record):
    KEY = UPGRADE
    finished: list[str] = []
    # Within the first step that is not finished.
    place: str | None = None


def stored_format(store: Store) -> int:
    calendar = read_calendar(store)
    if calendar.revision:
        return calendar.format
    # With no listing yet, it holds a few accounts at most.
    return min((item.format for item in store.scan()), default=FORMAT)


@retried
def upgrade_store(store: Store, report: Callable[[str], None] = lambda _: None) -> bool:
    """Returns whether there was anything to do. A store that is being restored is upgraded afterwards."""
    found, calendar = stored_format(store), read_calendar(store)
    if found == FORMAT or calendar.restoring:
        return False
    report(f"Upgrading the store from format {found} to {FORMAT}.")
    progress = UpgradeProgress.get(store, UPGRADE) or UpgradeProgress()
    if not progress.revision:
        calendar.format = found
        # From this write on, the release before refuses the calendar, and so settles and trades nothing.
        progress.write(store, calendar.put())
    for step in STEPS:
        if step.format > found and step.name not in progress.finished:
            for place in step.run(store, progress.place):
                progress.place = place
                progress.write(store)
                report(f"{step.name}: {place}")
            progress.finished, progress.place = [*progress.finished, step.name], None
            progress.write(store)
    calendar = read_calendar(store)
    calendar.format = FORMAT
    store.write([calendar.put(), progress.delete()])
    report(f"The store is now in format {FORMAT}.")
    return True

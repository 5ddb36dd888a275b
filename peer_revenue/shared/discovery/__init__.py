"""Finds and lists new words, and keeps what rises and falls. See docs/words.md."""

from datetime import date

from peer_revenue.shared.store.base import Store


def after_settlement(store: Store, day: date) -> None:
    """Called at least once for each settled listing, before the next one settles."""
    # Imported here, so that a page that only reads this package does not start cold with the typesetter.
    from peer_revenue.shared.discovery.nightly import run_night

    run_night(store, day)

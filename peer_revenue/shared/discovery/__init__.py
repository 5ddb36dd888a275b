"""Finds and lists new words."""

from datetime import date

from peer_revenue.shared.store.base import Store


def after_settlement(store: Store, day: date) -> None:
    """Called at least once for each settled listing, before the next one settles."""

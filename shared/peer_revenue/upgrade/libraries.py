"""Format 1 kept an account's saved papers among its preferences. Format 2 has a library."""

from collections.abc import Iterator

from peer_revenue.accounts.account import ROSTER, read_account
from peer_revenue.accounts.preferences import read_preferences, replace_preferences
from peer_revenue.features.library.editing import replace_saved_ids
from peer_revenue.features.library.stored import read_summary
from peer_revenue.store.base import Store
from peer_revenue.store.record import each_item


def move_reading_lists(store: Store, after: str | None) -> Iterator[str]:
    for account_id in (item.key.sk for item in each_item(store, ROSTER) if item.key.sk > (after or "")):
        preferences = read_preferences(store, account_id)
        # An account whose deletion was cut short keeps nothing more.
        if preferences.format_1_saved and read_account(store, account_id).state != "closing":
            # The library's last write sets this.
            if not read_summary(store, account_id).last_number:
                replace_saved_ids(store, account_id, preferences.format_1_saved, None)
            replace_preferences(store, account_id, preferences)
            yield account_id

"""An account's interests, for its feed and its mail. A browser sends its own with each request."""

from peer_revenue.accounts.preferences import read_preferences
from peer_revenue.features.for_you.interests import Interests
from peer_revenue.features.library.stored import saved_ids
from peer_revenue.store.base import Store


def interests_of(store: Store, account_id: str) -> Interests:
    lists = read_preferences(store, account_id)
    return Interests(
        saved=saved_ids(store, account_id),
        dismissed=lists.dismissed,
        watch=lists.watch,
        keywords=lists.keywords,
        authors=lists.authors,
        searches=lists.searches,
    )

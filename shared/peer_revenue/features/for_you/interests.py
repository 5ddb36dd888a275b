"""What a reader cares for."""

from collections.abc import Sequence
from dataclasses import dataclass

# Of longer lists, the newest count.
SAVED_COUNTED, DISMISSED_COUNTED = 2000, 500


@dataclass(frozen=True)
class Interests:
    # Ids, newest first.
    saved: Sequence[str] = ()
    dismissed: Sequence[str] = ()
    # Categories and tickers.
    watch: Sequence[str] = ()
    keywords: Sequence[str] = ()
    authors: Sequence[str] = ()
    # As typed in the search box.
    searches: Sequence[str] = ()

    @property
    def is_empty(self) -> bool:
        """Dismissals alone say nothing of what to show."""
        return not (self.saved or self.watch or self.keywords or self.authors or self.searches)

"""What a store does, and the limits that both engines enforce alike. The limits are DynamoDB's."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from peer_revenue.errors import NotReady, TooLarge

# Raise it with any release that stores something which the release before would not keep. See upgrade/.
FORMAT = 3
MAX_ACTIONS = 100
# A little under 400 KB and 4 MB, which leaves room for keys and attribute names.
MAX_BODY_BYTES = 400_000
MAX_WRITE_BYTES = 4_000_000
# The write units that one partition takes in a second.
PARTITION_UNITS = 1000
# An item's attribute names and numbers.
ATTRIBUTE_BYTES = 60
# Only writes to this partition reach the pricer, so that its own writes never start it.
STREAMED_PARTITION = "seal"


class Key(NamedTuple):
    pk: str
    sk: str


class Item(NamedTuple):
    key: Key
    revision: int
    body: str
    expires: int | None = None
    format: int = FORMAT


@dataclass(frozen=True)
class Put:
    """Writes a JSON body, if the item is at revision `expect` (0: absent).

    With `expect=None` it writes regardless: use that only for items that no condition ever names.
    An item may be read for days after `expires` (Unix seconds), as on DynamoDB.
    """

    key: Key
    body: str
    expect: int | None
    expires: int | None = None
    # Only a restore writes a body in an older format.
    format: int = FORMAT

    @property
    def revision(self) -> int:
        return (self.expect or 0) + 1


@dataclass(frozen=True)
class Delete:
    key: Key
    expect: int | None = None
    # Also clears the engine's files of what this and all earlier writes have deleted or replaced.
    erase: bool = False


@dataclass(frozen=True)
class Check:
    key: Key
    expect: int


Action = Put | Delete | Check


class Conflict(Exception):
    """Nothing was written, because another writer came first. Read again and retry."""


class Unavailable(Exception):
    """The store did not answer. A write may or may not have been made."""


class Throttled(Unavailable):
    """The store went on refusing a call for want of capacity."""


class NewerFormat(NotReady):
    def __init__(self, found: int | None = None) -> None:
        origin = f"is in format {found}" if found else "was written by a later release"
        super().__init__(
            "newer_format",
            f"This data {origin}, and this Peer Revenue reads up to format {FORMAT}. "
            "Nothing was changed: upgrade to open it.",
        )


def readable(item: Item) -> Item:
    if item.format > FORMAT:
        raise NewerFormat(item.format)
    return item


class Store(Hashable, Protocol):
    scans_a_snapshot: bool

    def get(self, key: Key) -> Item | None: ...

    def get_many(self, keys: Iterable[Key]) -> dict[Key, Item]:
        """The items that exist, in the order asked for. DynamoDB takes one call for each 100 keys."""

    def query(
        self,
        pk: str,
        *,
        low: str | None = None,
        high: str | None = None,
        reverse: bool = False,
        limit: int | None = None,
    ) -> list[Item]:
        """One partition's items in sort-key order. Both bounds are inclusive."""

    def write(self, actions: Sequence[Action]) -> None:
        """All of the actions, or `Conflict` and none of them."""

    def scan(self) -> Iterator[Item]:
        """Every item. For backups only: never on a request's path."""


def size_of(action: Action) -> int:
    return len(action.body.encode()) if isinstance(action, Put) else 0


def check_limits(actions: Sequence[Action]) -> None:
    if len(actions) > MAX_ACTIONS or len({action.key for action in actions}) < len(actions):
        raise ValueError(f"A write takes up to {MAX_ACTIONS} actions, each on a different item.")
    sizes = [size_of(action) for action in actions]
    for action, size in zip(actions, sizes, strict=True):
        if size > MAX_BODY_BYTES:
            raise TooLarge(
                "too_large", f"{'/'.join(action.key)} is over the limit of {MAX_BODY_BYTES:,} bytes."
            )
    if sum(sizes) > MAX_WRITE_BYTES:
        raise ValueError(f"A write takes up to {MAX_WRITE_BYTES:,} bytes.")


def item_units(action: Action) -> int:
    """One write unit for each kilobyte begun. A delete or a check costs what the stored item does."""
    size = size_of(action) + len("".join(action.key).encode()) + ATTRIBUTE_BYTES
    return -(-size // 1024)

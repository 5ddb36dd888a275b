"""Places in a search's results. One by relevance names the papers shown so far, as their scores may yet change."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from peer_revenue.errors import Invalid

# By relevance. By date there is no limit.
DEEPEST = 10_000
# The last so many papers are named, and those before them only summed, so that an address stays short.
NAMED, SERIAL_BYTES = 200, 5
LONGEST_CURSOR = 1400
_BY_RELEVANCE = re.compile(r"r(\d{1,7})\.(\d{1,4})\.(\d{1,10})\.([\w-]*)", re.ASCII)


@dataclass(frozen=True)
class Shown:
    # The `when` of the newest paper that the first page could have had.
    reached: int
    earlier: int = 0
    checksum: int = 0
    # Each paper's `serial`.
    named: Sequence[int] = ()

    @property
    def count(self) -> int:
        return self.earlier + len(self.named)

    @property
    def cursor(self) -> str:
        named = urlsafe_b64encode(b"".join(one.to_bytes(SERIAL_BYTES) for one in self.named)).decode()
        return f"r{self.reached}.{self.earlier}.{self.checksum}.{named.rstrip('=')}"

    @classmethod
    def of(cls, cursor: str) -> "Shown":
        match = _BY_RELEVANCE.fullmatch(cursor[: LONGEST_CURSOR + 1])
        if not match or len(cursor) > LONGEST_CURSOR or len(match[4]) % 4 == 1:
            raise _damaged()
        data = urlsafe_b64decode(match[4] + "==")
        named = [int.from_bytes(data[at : at + SERIAL_BYTES]) for at in range(0, len(data), SERIAL_BYTES)]
        if len(data) % SERIAL_BYTES or int(match[2]) + len(named) >= DEEPEST:
            raise _damaged()
        return cls(int(match[1]), int(match[2]), int(match[3]), named)

    def turn(self, best: Sequence[int], limit: int) -> tuple[list[int], "Shown | None"]:
        """Given today's best papers, the places of the next page's among them, and how things stand if more follow."""
        named = set(self.named)
        others = [at for at, one in enumerate(best) if one not in named]
        if _summed(0, [best[at] for at in others[: self.earlier]]) != self.checksum:
            sentence = "The results have changed too much to go on from here. Start from the first page."
            raise Invalid("invalid_cursor", sentence, field="cursor")
        page, rest = others[self.earlier :][:limit], others[self.earlier + limit :]
        every = [*self.named, *(best[at] for at in page)]
        older = every[:-NAMED]
        then = Shown(self.reached, self.earlier + len(older), _summed(self.checksum, older), every[-NAMED:])
        return page, then if rest and then.count < DEEPEST else None


def _summed(start: int, serials: Sequence[int]) -> int:
    """The same in any order."""
    return (start + sum(crc32(one.to_bytes(SERIAL_BYTES)) for one in serials)) % 2**32


def place_by_date(cursor: str) -> int:
    if not re.fullmatch(r"d[0-9]{1,18}", cursor):
        raise _damaged()
    return int(cursor[1:])


def _damaged() -> Invalid:
    sentence = "This place in the results is damaged, or belongs to another order. Start from the first page."
    return Invalid("invalid_cursor", sentence, field="cursor")

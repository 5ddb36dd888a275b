"""An inverted index of a few hundred abstracts, by hashes of their words and of each pair of neighbours.

It tells which papers may use a phrase, so that only those need be read, and misses none that does.
A posting is two characters: 20 bits of the hash, then the paper's position. Six more bits choose the shard.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from peer_revenue.shared.words.terms import FUNCTION_WORDS, singular
from peer_revenue.shared.words.text import bare, plain

SHARDS = 64
# Hashes are in the astral planes and positions below them. JSON stores both as they are.
_FIRST_HASH, _FIRST_POSITION = 0x10000, 0x100
_EVERY_PAPER = 0


def _hashes(text: str) -> list[int]:
    return list(map(_hash, bare(plain(text)).split()))


@lru_cache(maxsize=1 << 15)
def _hash(token: str) -> int:
    # One stem for "VLA" and "VLAs", which `singular` keeps apart for the sake of "gas" and "bias".
    return _EVERY_PAPER if token in FUNCTION_WORDS else crc32(singular(token).rstrip("s").encode())


def _pairs(hashes: list[int]) -> set[int]:
    return {one * 31 + two for one, two in pairwise(hashes) if one and two}


def build(texts: Iterable[str]) -> list[str]:
    """The postings of each shard."""
    shards: list[list[str]] = [[] for _ in range(SHARDS)]
    for position, text in enumerate(texts, _FIRST_POSITION):
        paper, hashes = chr(position), _hashes(text)
        for code in _pairs(hashes).union(hashes, [_EVERY_PAPER]):
            shards[code % SHARDS].append(chr(_FIRST_HASH + (code >> 6 & 0xFFFFF)) + paper)
    return ["".join(shard) for shard in shards]


def codes_of(phrase: str) -> set[int]:
    """Codes that every paper using the phrase has. Each is looked up in shard `code % SHARDS`."""
    hashes = _hashes(phrase)
    return _pairs(hashes) or set(filter(None, hashes)) or {_EVERY_PAPER}


def positions(shard: str, code: int) -> set[int]:
    papers = re.findall(chr(_FIRST_HASH + (code >> 6 & 0xFFFFF)) + "(.)", shard)
    return {ord(paper) - _FIRST_POSITION for paper in papers}

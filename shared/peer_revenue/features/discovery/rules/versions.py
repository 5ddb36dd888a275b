"""One rule for the versions of a product, whether or not the product itself is a word.

A version is judged by its own papers, as any name is. Its sizes and editions are the same word again, and a
family gets three words in a year, the last of which is kept for a new whole number.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from peer_revenue.features.discovery.rules.evidence import Declined
from peer_revenue.market.word import Word
from peer_revenue.text.folding import matchable
from peer_revenue.text.terms import tokens_of

MOST_IN_A_YEAR = 3
# The number in "Otter-7", "Otter7.1", "Otter-V3" and "Otter-4o", but not in "Otter-7B", "Otter 3D" or "Sea2Sky".
_VERSIONED = re.compile(
    r"(.*?[A-Za-z]{2})(?:[- ][A-Za-z]?|[Vv])?(\d{1,2}(?:\.\d+)?)(?![BDKMbdkm])[a-z]?(?![^\W_]|\.\d)"
)
_SIZE = re.compile(r"[- ]\d+(?:\.\d+)?[BMbm]\b")


class ProductVersion(NamedTuple):
    product: str
    number: str

    @property
    def major(self) -> str:
        return self.number.partition(".")[0]

    def same_family(self, other: "ProductVersion") -> bool:
        """As "Otter 4", "SeaOtter 5" and "Otter Mini 5" are."""
        ours, theirs = (tokens_of(version.product.lower()) for version in (self, other))
        return any(one.endswith(two) or two.endswith(one) for one in ours for two in theirs)


def version_of(name: str) -> ProductVersion | None:
    match = _VERSIONED.match(matchable(name))
    if not match or match[1].islower():
        return None
    return ProductVersion(match[1], match[2].removesuffix(".0"))


def check_version(name: str, words: Iterable[Word], added_this_year: Iterable[Word]) -> None:
    """Raises `Declined` if the name is a size or an edition of a product, or its family has had its share."""
    if _SIZE.search(name):
        raise Declined("it is one size of a model", "duplicate_word")
    if not (version := version_of(name)):
        return
    if version.number in {other.number for other in _relatives(version, words)}:
        raise Declined("that version is already a word", "duplicate_word")
    recent = _relatives(version, added_this_year)
    is_point_release = version.major in {other.major for other in recent}
    if len(recent) + is_point_release >= MOST_IN_A_YEAR:
        raise Declined("its family has had its words for the year", "family_limit", limit=MOST_IN_A_YEAR)


def _relatives(version: ProductVersion, words: Iterable[Word]) -> list[ProductVersion]:
    versions = filter(None, (version_of(word.name) for word in words))
    return [other for other in versions if version.same_family(other)]

"""A paper's terms: its words, pairs of neighbouring words, and categories, each as a number."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from peer_revenue.papers.paper import Paper
from peer_revenue.search.text import analyse_chunk, without_tex
from peer_revenue.text.terms import FUNCTION_WORDS

# Raise it with any change to how terms are made. Stored ones are then made again.
VERSION = 1
# A term and its count share 32 bits.
COUNT_BITS = 4
MOST_COUNTED, LARGEST_TERM = 2**COUNT_BITS - 1, 2 ** (32 - COUNT_BITS) - 1
# Stands for a function word, a number, a link or punctuation. No pair reaches across one.
GAP = 0
# How often each is counted.
TITLE_TIMES, CATEGORY_TIMES = 2, 4
# More than arXiv's longest abstracts have. It bounds what is stored of a paper.
MOST_WORDS = 450

Terms = NDArray[np.uint32]


class TermCounts(NamedTuple):
    """Of several texts, one after another."""

    # Each term with its count, in order within each text.
    packed: Terms
    # How many each text has.
    lengths: Terms

    @property
    def terms(self) -> Terms:
        return (self.packed >> COUNT_BITS).astype(np.uint32)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        nothing = np.zeros(0, np.uint32)
        return cls(*(np.concatenate([nothing, *(part[field] for part in parts)]) for field in (0, 1)))


def term_of(token: str) -> int:
    if token in FUNCTION_WORDS or token.replace(".", "").isdigit():
        return GAP
    return crc32(token.encode()) & LARGEST_TERM or 1


def pairs_of(words: Terms) -> Terms:
    """The term of each word with the next, or `GAP`."""
    mixed = (words[:-1] * np.uint32(2_654_435_761) + words[1:]) * np.uint32(2_246_822_519) >> COUNT_BITS
    return np.where((words[:-1] != GAP) & (words[1:] != GAP), mixed, GAP).astype(np.uint32)


def is_link(chunk: str) -> bool:
    return "://" in chunk or "github." in chunk


@lru_cache(maxsize=1 << 17)
def words_of(chunk: str) -> tuple[int, ...]:
    """Of what stands between two spaces."""
    if is_link(chunk):
        return (GAP,)
    words = tuple(map(term_of, analyse_chunk(chunk)[0].split()))
    return (GAP,) * (not chunk[0].isalnum()) + words + (GAP,) * (not chunk[-1].isalnum())


def text_words(source: str) -> list[int]:
    return [*chain.from_iterable(map(words_of, without_tex(source).split())), GAP]


def _paper_words(paper: Paper) -> list[int]:
    categories = [word for name in paper.categories for word in (term_of(f"#{name}"), GAP)]
    return text_words(paper.title) * TITLE_TIMES + categories * CATEGORY_TIMES + text_words(paper.abstract)


def count_papers(papers: Iterable[Paper]) -> TermCounts:
    return count_texts([[*_paper_words(paper)[:MOST_WORDS], GAP] for paper in papers])


def count_texts(texts: Sequence[list[int]]) -> TermCounts:
    """Each text ends with a `GAP`."""
    words = np.fromiter(chain.from_iterable(texts), np.uint32)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64), list(map(len, texts))) << 32
    terms, rows = np.concatenate([words, pairs_of(words)]), np.concatenate([rows, rows[:-1]])
    found, counts = np.unique((rows | terms)[terms != GAP], return_counts=True)
    packed = found.astype(np.uint32) << COUNT_BITS | np.minimum(counts, MOST_COUNTED).astype(np.uint32)
    lengths = np.bincount((found >> 32).astype(np.intp), minlength=len(texts))
    return TermCounts(packed.astype(np.uint32), lengths.astype(np.uint32))

"""The ways in which a phrase may be written: "finetuning", "fine-tuning" and "fine tuning" are one.

The index holds words as they were written, so a search tries each way that the text at hand makes possible.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Protocol

from peer_revenue.search.query import Phrase
from peer_revenue.search.text import LONGEST_COMPOUND, is_solid, joined
from peer_revenue.text.plurals import singular

Tokens = tuple[str, ...]
MAX_WRITINGS = 32
LONGEST_SPLIT_WORD = 30


class Lexicon(Protocol):
    """What an index, or one paper, contains."""

    def has(self, tokens: Tokens) -> bool:
        """Whether these tokens stand together somewhere."""

    def compounds(self, token: str) -> list[str]:
        """Its hyphenations, as `text.analyse` writes them."""


class Writing(NamedTuple):
    tokens: Tokens
    # Compounds that the paper must also have.
    needs: Tokens = ()


def writings(phrase: Phrase, lexicon: Lexicon) -> list[Writing]:
    """The phrase as it was typed comes first."""
    reaching: list[list[Writing]] = [[Writing(())], *([] for _ in phrase.words)]
    for place, word in enumerate(phrase.words):
        starts = reaching[place][:MAX_WRITINGS]
        reaching[place + 1][:0] = [Writing((*one.tokens, singular(word)), one.needs) for one in starts]
        for used, other in _others(phrase, place, lexicon):
            if lexicon.has(other.tokens[:1]):
                longer = (Writing(one.tokens + other.tokens, one.needs + other.needs) for one in starts)
                reaching[place + used] += [one for one in longer if lexicon.has(one.tokens)]
    return list(dict.fromkeys(reaching[-1]))[:MAX_WRITINGS]


def _others(phrase: Phrase, place: int, lexicon: Lexicon) -> Iterator[tuple[int, Writing]]:
    """Other writings of the words from this place on, each with how many words it stands for."""
    yield from _split_or_joined(phrase, place)
    for compound in lexicon.compounds(singular(phrase.words[place])):
        yield 1, Writing(tuple(compound.partition("=")[2].split("-")), (compound,))


@lru_cache(maxsize=4096)
def _split_or_joined(phrase: Phrase, place: int) -> list[tuple[int, Writing]]:
    word, found = phrase.words[place], []
    for cut in range(3, len(word) - 2) if len(word) <= LONGEST_SPLIT_WORD else ():
        if is_solid(word[:cut]) and is_solid(word[cut:]):
            found.append((1, Writing((singular(word[:cut]), singular(word[cut:])))))
    for end in range(place + 2, min(place + LONGEST_COMPOUND, len(phrase.words)) + 1):
        words = phrase.words[place:end]
        tied = phrase.spaced.isdisjoint(range(place + 1, end))
        if (tied or (len(words) == 2 and all(map(is_solid, words)))) and (token := joined(words)):
            found.append((len(words), Writing((token,))))
    return found

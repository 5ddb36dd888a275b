"""Joins a term with the other ways of writing the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from peer_revenue.market.word import Word
from peer_revenue.text.terms import DEFINES, letters_of, term_of

# A variant or a definition counts once this many papers have written it.
MIN_PAPERS = 2
# An acronym joins only if this share of its definitions mean the term.
UNAMBIGUOUS = 0.7
MAX_TERMS = 8


@dataclass(frozen=True)
class Family:
    phrases: frozenset[str]
    acronyms: frozenset[str] = frozenset()

    @property
    def terms(self) -> list[str]:
        return sorted(self.phrases | self.acronyms)


class Thesaurus:
    """Built from how many recent papers put each term forward, and from the existing words."""

    def __init__(self, counts: Mapping[str, int], words: Iterable[Word]) -> None:
        self._common = {term for term, papers in counts.items() if papers >= MIN_PAPERS}
        self._meanings: dict[str, dict[str, int]] = {}
        self._acronyms: dict[str, list[str]] = {}
        for definition in [term for term in counts if DEFINES in term]:
            acronym, _, phrase = definition.partition(DEFINES)
            self._meanings.setdefault(acronym, {})[phrase] = counts[definition]
            if definition in self._common:
                self._common.remove(definition)
                self._common.add(phrase)
                self._acronyms.setdefault(phrase, []).append(acronym)
        self._by_ends: dict[str, list[str]] = defaultdict(list)
        for term in self._common:
            self._by_ends[_ends(term)].append(term)
        all_forms = ({term_of(form) for form in word.forms} for word in words)
        self._synonyms = {form: forms for forms in all_forms for form in forms}

    def family(self, term: str) -> Family | None:
        """None for an acronym that stands for several things."""
        meanings = self._meanings.get(term, {})
        if sum(meanings.values()) < MIN_PAPERS:
            return self._grow(term)
        family = self._grow(min(meanings, key=lambda meaning: (-meanings[meaning], meaning)))
        return family if term in family.acronyms else None

    def _grow(self, term: str) -> Family:
        phrases, acronyms = [term], set()
        for phrase in phrases:
            phrases += sorted(self._variants(phrase) - {*phrases})[: MAX_TERMS - len(phrases)]
        for acronym in {acronym for phrase in phrases for acronym in self._acronyms.get(phrase, ())}:
            meanings = self._meanings[acronym]
            agreeing = sum(
                papers for meaning, papers in meanings.items() if any(alike(meaning, one) for one in phrases)
            )
            if len(acronym) > 2 and agreeing >= UNAMBIGUOUS * sum(meanings.values()):
                acronyms.add(acronym)
        return Family(frozenset(phrases), frozenset(acronyms))

    def _variants(self, phrase: str) -> set[str]:
        # Spelt out alike for one acronym: "... with verifiable rewards" and "... from verifiable rewards".
        variants = {
            meaning
            for acronym in self._acronyms.get(phrase, ())
            for meaning, papers in self._meanings[acronym].items()
            if papers >= MIN_PAPERS and alike(meaning, phrase)
        }
        for other in self._by_ends.get(_ends(phrase), ()):
            # Written solid or apart, as "GPT5" and "GPT-5" are, or with one word more or fewer inside.
            if letters_of(other) == letters_of(phrase) or _pads(phrase, other):
                variants.add(other)
        # Another form of an existing word: "diffusion language model" and "diffusion LLM".
        words = phrase.split()
        for cut in range(1, len(words)):
            forms = self._synonyms.get(" ".join(words[cut:]), ())
            variants |= self._common.intersection(" ".join([*words[:cut], form]) for form in forms)
        return variants


def _ends(term: str) -> str:
    """What a term's close variants share with it."""
    letters = letters_of(term)
    return letters[:2] + letters[-2:]


def _pads(one: str, other: str) -> bool:
    """Of two words only the ends are left, which is too little to tell "graph network" from its kinds."""
    short, long = sorted((one.split(), other.split()), key=len)
    return len(short) > 2 and any(long[:gap] + long[gap + 1 :] == short for gap in range(1, len(long) - 1))


def alike(one: str, other: str) -> bool:
    first, second = set(one.split()), set(other.split())
    return len(first & second) >= 0.6 * max(len(first), len(second))

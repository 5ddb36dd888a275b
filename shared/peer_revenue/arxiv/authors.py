"""Author lines, which arXiv keeps as the submitter typed them: splitting them into names, and names into parts."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

ET_AL = "et al."
# /catchup stops here without a mark.
AUTHORS_SHOWN = 100
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)")
# A comma or an ampersand after a backslash is TeX.
_SEPARATOR = re.compile(r"(?<!\\)[,:;]|\s(?:and|&)\s")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_ET_AL = re.compile(r"(?:^|\s)et\.?[\s~]+al\.?\s*$")
_FILLER = re.compile(rf"^(?:and|for the|on behalf of the) |{_ET_AL.pattern}")
_GROUP = re.compile(
    r"(?i:\b(?:collaborations?|consortium|team|group|labs?|laboratory|initiative|contributors|institute"
    r"|university|foundation|project|inc|and)\b|^the\s|\sresearch\b)|\bAI\b"
)
# A name in its own script, a nickname or an affiliation.
_ASIDE = re.compile(r"\s*(?:[(（][^()（）]*[)）]|(?<=\s)[“‘\"][^“”‘’\"]+[”’\"](?=\s))")
_ENDING_SUFFIX = re.compile(r"(?<=\S),? ((?:Jr|Sr)\.?|II|III|IV)$")
# These begin a surname with or without a capital, unless they are the first word: Di Wang, but Ada Di Nemo.
_PARTICLES = re.compile(
    r"van|von|vom|vande[nr]?|d[aeiu]|d[ao]s|de[lmnrs]|del?la|dal|l[ae]|l[ao]s|te[nr]|[ae]l|ben|mac|san|st\.",
    re.IGNORECASE,
)
# With a capital, these are given names or initials.
_SMALL_PARTICLES = re.compile(r"do|te|zu|zur|af|av|bin|binti|ibn|ul|ur|ud|v\.|[‘’']t|van[‘’']t")
# These join two surnames: Ortega y Gasset.
_JOINERS = frozenset("eiy")
# In Portuguese, these are part of the surname before them.
_GENERATIONS = frozenset({"Filho", "Neto", "Junior", "Júnior", "Sobrinho"})


class NameParts(NamedTuple):
    """An author's name as arXiv splits it. Any part may hold TeX, and the last two may be empty."""

    surname: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return f"{self.given} {self.surname}".strip() + (f", {self.suffix}" if self.suffix else "")


def split_authors(line: str) -> list[str]:
    """The names in `The ZED Collaboration: A. Bo (Univ. X, Oslo), Al Roe, Jr.`, without affiliations.

    The list ends in `ET_AL` if the line says that there are more.
    """
    removed = 1
    while removed:
        line, removed = _INNERMOST_BRACKETS.subn(" ", line)
    parts = _SEPARATOR.split(line)
    return tidy_names(parts) + [ET_AL] * says_et_al(parts)


def says_et_al(parts: Iterable[str]) -> bool:
    return any(map(_ET_AL.search, parts))


def tidy_names(parts: Iterable[str]) -> list[str]:
    """Drops what is not a name, and gives a suffix back to its owner."""
    names: list[str] = []
    for part in parts:
        name = _FILLER.sub("", " ".join(part.split()))
        if names and _SUFFIX.fullmatch(name):
            names[-1] += f", {name}"
        elif any(map(str.isalpha, name)):
            names.append(name)
    return names


def fuller_list(known: list[str], known_cut: bool, names: list[str], cut: bool) -> tuple[list[str], bool]:
    """A paper's authors once a source has given `names`, and whether there are more than those."""
    if cut and len(known) > len(names):
        return known, known_cut
    if len(names) == AUTHORS_SHOWN:
        # A list of exactly this length may already be known to be whole.
        return names, cut and (known_cut or names != known)
    # Some sources drop an "et al." unsaid.
    return names, cut or (known_cut and len(names) == len(known))


def byline(shown: Sequence[str], others: int, *, cut: bool) -> str:
    """`A, B and C`, or `A, B, C et al. (+2 more)`. Nobody knows how many more a `cut` list has."""
    if cut or others:
        return f"{', '.join(shown)} {ET_AL}" + ("" if cut else f" (+{others:,} more)")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def is_group(name: str) -> bool:
    return bool(_GROUP.search(name))


def split_name(name: str) -> NameParts:
    """`Ada van der Nemo, Jr.` has the surname `van der Nemo`. A group, or a single name, is all surname."""
    name = " ".join((_ASIDE.sub("", name).strip() or name).split())
    suffix = _ENDING_SUFFIX.search(name)
    person = name[: suffix.start()] if suffix else name
    words = person.split()
    if len(words) < 2 or "," in person or is_group(name):
        return NameParts(name)
    start = _start_of_surname(words)
    return NameParts(" ".join(words[start:]), " ".join(words[:start]), suffix[1] if suffix else "")


def _start_of_surname(words: list[str]) -> int:
    start = len(words) - 1
    if start > 1 and words[start] in _GENERATIONS and not words[start - 1].endswith("."):
        start -= 1
    for position, word in enumerate(words[1:start], 1):
        if _PARTICLES.fullmatch(word) or _SMALL_PARTICLES.fullmatch(word):
            return position
        if word in _JOINERS and position > 1:
            return position - 1
    return start

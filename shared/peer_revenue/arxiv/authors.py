"""Author lines, which arXiv keeps as the submitter typed them."""

import re
from collections.abc import Iterable, Sequence

ET_AL = "et al."
# /catchup stops here without a mark.
AUTHORS_SHOWN = 100
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)")
# A comma or an ampersand after a backslash is TeX.
_SEPARATOR = re.compile(r"(?<!\\)[,:;]|\s(?:and|&)\s")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_ET_AL = re.compile(r"(?:^|\s)et\.?[\s~]+al\.?\s*$")
_FILLER = re.compile(rf"^(?:and|for the|on behalf of the) |{_ET_AL.pattern}")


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

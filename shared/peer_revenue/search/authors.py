"""Whether a name that someone typed is a name on a paper. Search, authors' pages and following all ask here."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from peer_revenue import typeset
from peer_revenue.text.folding import fold

# "initials": the paper's form is too short, or too different, to be sure that it is the same name.
AuthorMatch = Literal["exact", "initials"]
# The pieces of one word of a name: ("tai", "shun").
Part = tuple[str, ...]

_PARTS = re.compile(r"[^\W_]+(?:\.?-[^\W_]+)*")
_PIECES = re.compile(r"[^\W_]+")
_SUFFIX = re.compile(r"(?<=\S)(?:,\s*|\s+)(?:jr|sr|ii|iii|iv)\b\.?(?=\s*(?:,|$))")
_BRACKETS = re.compile(r"\([^()]*\)")
# arXiv's own form: Stoica_I, del_Maestro_A.
_INITIALS_LAST = re.compile(r"^(\w+?)((?:_[^\W_])+)$")


class Name(NamedTuple):
    """Folded, with the given names first."""

    parts: tuple[Part, ...]

    @property
    def pieces(self) -> list[str]:
        return [piece for part in self.parts for piece in part]

    @property
    def key(self) -> str:
        """What the index holds. The last word leads, so that a surname's bearers lie together."""
        last = self.parts[-1][-1]
        return f"{last} {' '.join(map('-'.join, self.parts)).removesuffix(last)}"

    @classmethod
    def of_key(cls, key: str) -> "Name":
        last, _, rest = key.partition(" ")
        return cls(tuple(tuple(part.split("-")) for part in (rest + last).split()))

    @property
    def words(self) -> set[str]:
        """What finds the name alone. You-Jin is no Jin, but either half of a double surname will do."""
        return {*map("".join, self.parts), *self.parts[-1]} if self.parts else set()


@lru_cache(maxsize=1 << 15)
def parse_name(text: str) -> Name:
    name = fold(typeset.plain_name(text))
    if name.replace(" ", "").isalpha():
        return Name(tuple(zip(name.split())))
    name = _SUFFIX.sub("", _BRACKETS.sub(" ", name).replace("'", "").strip())
    surname, _, given = _INITIALS_LAST.sub(r"\1,\2", name).partition(",")
    return Name(tuple(tuple(_PIECES.findall(part)) for part in _PARTS.findall(f"{given} {surname}")))


def match_author(typed: str, written: str) -> AuthorMatch | None:
    return match_names(parse_name(typed), parse_name(written))


def match_names(typed: Name, written: Name) -> AuthorMatch | None:
    if not (typed.parts and written.parts):
        return None
    if len(typed.parts) == 1:
        return "exact" if "".join(typed.parts[0]) in written.words else None
    ours, theirs = typed.pieces, written.pieces
    if ours[-1] != theirs[-1]:
        return None
    if ours[0][0] == theirs[0][0] and "".join(ours) == "".join(theirs):
        return "exact"
    if len(written.parts) > 1 and (found := _match_given(typed, written)):
        return found
    # A surname of several words, or a middle name that its bearer goes by.
    return "initials" if written.parts[-len(typed.parts) :] == typed.parts else None


def _match_given(typed: Name, written: Name) -> AuthorMatch | None:
    """Walks both names from the front. A piece that only one has must not be tied to its neighbour by a hyphen."""
    ours, theirs = _given(typed), _given(written)
    if not _agree(ours[0][0], theirs[0][0]):
        return None
    sure, abbreviated = True, len(theirs[0][0]) == 1
    for piece, tied in ours:
        while theirs and not _agree(piece, theirs[0][0]) and len(theirs[0][0]) == 1 < len(piece):
            theirs = theirs[1:]
        if theirs and _agree(piece, theirs[0][0]):
            sure &= len(theirs[0][0]) >= len(piece)
            theirs = theirs[1:]
        elif theirs or not (abbreviated if tied else len(piece) == 1):
            return None
        else:
            sure = False
    if any(tied for _, tied in theirs) and len(ours[0][0]) > 1 and not abbreviated:
        return None
    # Ada B. Nemo is Ada Nemo, but Wei Ming Zhang may well not be Wei Zhang.
    return (
        "exact" if sure and (len(ours[0][0]) == 1 or all(len(one) == 1 for one, _ in theirs)) else "initials"
    )


def _given(name: Name) -> list[tuple[str, bool]]:
    """Every piece but the last, and whether it continues the first name, as Shun does in Tai-Shun."""
    return [(piece, 0 < place < len(name.parts[0])) for place, piece in enumerate(name.pieces[:-1])]


def _agree(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and 1 in (len(one), len(other)))

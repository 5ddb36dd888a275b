"""A paper as a BibTeX entry. Authors' text is rewritten, so it can neither break the file nor run as TeX."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import unescape
from itertools import repeat
from urllib.parse import quote

from peer_revenue.arxiv.authors import NameParts, is_group, split_name
from peer_revenue.arxiv.ids import id_month
from peer_revenue.papers.paper import Paper
from peer_revenue.text.folding import fold
from peer_revenue.typeset import plain_name
from peer_revenue.web.tex.maths import formula_as_tex
from peer_revenue.web.tex.text import text_as_tex

# In one BibTeX file, shared evenly among its papers. Whole collaborations would pass what a Lambda can return.
MOST_AUTHORS = 50_000
# BibTeX splits a name at these, and takes "others" for "et al.".
_SPLITS = re.compile(r",|\b(?:and|others)\b", re.IGNORECASE)
_PIECE = re.compile(
    r"(?P<formula><math\b.*?</math>)|<(?P<shift>su[bp])>(?P<shifted>[^<]*)</su[bp]>|<[^>]*>|(?P<text>[^<]+)",
    re.DOTALL,
)
_SHIFTS = {"sub": r"\textsubscript", "sup": r"\textsuperscript"}


def bibtex_entry(paper: Paper, most_authors: int | None = None, keywords: Sequence[str] = ()) -> str:
    authors = list(map(_author, cited_names(paper, most_authors)))
    fields = {
        # The second pair of braces keeps the author's capitals.
        "title": f"{{{title_as_tex(paper.title_html)}}}",
        "author": " and ".join(authors + ["others"] * paper.has_more_authors(len(authors))),
        "year": str((id_month(paper.id) or paper.appeared.day).year),
        "note": text_as_tex(paper.journal_plain),
        # Styles read a DOI as they do an address, so it is not escaped as text is.
        "doi": quote(paper.dois[0], safe="/():;<>[]+") if paper.dois else "",
        "eprint": paper.id,
        "archivePrefix": "arXiv",
        "primaryClass": text_as_tex(paper.categories[0]),
        "url": f"https://arxiv.org/abs/{paper.id}",
        "keywords": text_as_tex(", ".join(keywords)),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{_key(paper)},\n{lines}}}\n"


@lru_cache(maxsize=16_384)
def _author(name: NameParts) -> str:
    surname, given, suffix = map(_name_part, name)
    if not given:
        return f"{{{surname}}}" if " " in surname and not _SPLITS.search(name.surname) else surname
    # Left to itself, BibTeX takes the last word for the surname, and any word without a capital for a particle.
    if suffix or " " in surname or not all(word[0].isupper() for word in name.given.split()):
        return ", ".join(filter(None, (surname, suffix, given)))
    return f"{given} {surname}"


def _name_part(text: str) -> str:
    return f"{{{text_as_tex(text)}}}" if _SPLITS.search(text) else text_as_tex(text)


def _key(paper: Paper) -> str:
    """Such as `nemo2507.06261`: readable, and never another paper's."""
    surname = "".join(split_name(name).surname.rpartition(" ")[2] for name in paper.names[:1])
    return re.sub(r"[^a-z]", "", fold(surname)) + paper.id.replace("/", "")


def cited_names(paper: Paper, most: int | None = None) -> list[NameParts]:
    return list(map(_parts, paper.names[:most], paper.name_parts or repeat(None)))


# A collaboration's papers repeat the same few thousand names.
@lru_cache(maxsize=16_384)
def _parts(name: str, from_arxiv: NameParts | None) -> NameParts:
    """arXiv's own split where there is one, except that it takes a group's last word for a surname."""
    return NameParts(*map(plain_name, from_arxiv)) if from_arxiv and not is_group(name) else split_name(name)


def title_as_tex(html: str) -> str:
    return " ".join("".join(map(_piece, _PIECE.finditer(html))).split())


def _piece(piece: re.Match[str]) -> str:
    if piece["formula"]:
        return formula_as_tex(piece["formula"])
    if piece["shift"]:
        return f"{_SHIFTS[piece['shift']]}{{{text_as_tex(unescape(piece['shifted']))}}}"
    return text_as_tex(unescape(piece["text"] or ""))

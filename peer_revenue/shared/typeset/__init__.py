"""Turns what authors typed into HTML with MathML, and into plain Unicode."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape

from pylatexenc.latex2text import LatexNodes2Text

VERSION = 1

Finder = Callable[[str], Iterable[tuple[int, int, str]]]


@dataclass(frozen=True)
class Typeset:
    html: str
    counts: dict[str, int]


def typeset(source: str, find: Finder | None = None) -> Typeset:
    text = prose(source)
    mentions = sorted(find(text), key=lambda m: (m[0], -m[1])) if find else []
    formulas = iter(re.findall(r"\$[^$]+\$", source))
    html, at = "", 0
    for start, end, ticker in mentions:
        if start >= at:
            html += f'{escape(text[at:start])}<mark data-ticker="{ticker}">{escape(text[start:end])}</mark>'
            at = end
    html = re.sub("\ufffc", lambda _: escape(next(formulas, "")), html + escape(text[at:]))
    return Typeset(html, dict(Counter(ticker for _, _, ticker in mentions)))


def prose(source: str) -> str:
    return unicodedata.normalize("NFC", " ".join(re.sub(r"\$[^$]+\$", "\ufffc", source).split()))


def plain(source: str) -> str:
    return " ".join((LatexNodes2Text().latex_to_text(source) if "\\" in source else source).split())


def plain_name(source: str) -> str:
    return plain(source)

"""Judges typeset HTML from the outside, with none of the typesetter's own code."""

import re
import unicodedata
from collections import Counter
from html import unescape

_TAG = re.compile(r"<[^>]*>")
_MONEY = re.compile(r"\$ ?\.?\d|\d ?\$")
# Arguments that tell TeX what to do and are not the author's words.
_SETTINGS = re.compile(
    r"\\(?:begin\{(?:sub)?array\}|begin|end|label|color|textcolor|colorbox|[hv]space\*?|unicode|hypersetup"
    r"|hyperlink|raisebox|fontfamily)\s*(?:\[\w*\])?\{[^{}]*\}"
    r"|(?<=\\texorpdfstring)(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})\s*\{[^{}]*\}"
)


def visible(html: str) -> str:
    return unescape(_TAG.sub("", html))


def shows_tex(html: str) -> bool:
    """Any backslash counts, even one that the author asked for, and any dollar that is not beside a figure."""
    text = visible(html)
    return "\\" in text or "$" in _MONEY.sub("", text) or 'class="tex-source"' in html


def lost_words(source: str, html: str) -> list[str]:
    """The words of three letters or more that are in `source` more often than on show or in a link."""
    source = re.sub(r"\\(?:[a-zA-Z]+|.)", " ", _SETTINGS.sub(r" \1 ", source))
    shown = _folded(" ".join([visible(html), *map(unescape, re.findall(r'href="([^"]*)"', html))]))
    words = Counter(re.findall(r"[a-z]{3,}", _folded(source)))
    return [word for word, count in words.items() if shown.count(word) < count]


def _folded(text: str) -> str:
    return re.sub("[\u0300-\u036f\ufe00\ufe01]", "", unicodedata.normalize("NFKD", text)).lower()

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
    source = re.sub(r"\\(?:\\(?:emph|text\w\w|href|url)\{|[a-zA-Z]+|.)", " ", _SETTINGS.sub(r" \1 ", source))
    shown = _folded(" ".join([visible(html), *map(unescape, re.findall(r'href="([^"]*)"', html))]))
    words = Counter(re.findall(r"[a-z]{3,}", _folded(source)))
    return [word for word, count in words.items() if shown.count(word) < count]


def _folded(text: str) -> str:
    return re.sub("[\u0300-\u036f\ufe00\ufe01]", "", unicodedata.normalize("NFKD", text)).lower()


def hostile(size: int) -> dict[str, str]:
    """Texts of about `size` characters, each built to be slow, deep or both."""

    def repeated(unit: str, closer: str = "") -> str:
        count = size // len(unit + closer)
        return unit * count + "x" + closer * count

    def formulas(tex: str) -> str:
        """Each is different, so that none is answered from a cache."""
        return " ".join(f"${tex}{number:04}$" for number in range(size // (len(tex) + 7)))

    return {
        "nested groups": repeated("{", "}"),
        "nested emphasis": repeated(r"\emph{", "}"),
        "nested links": repeated(r"\href{https://a.org}{", "}"),
        "nested lists": repeated(r"\begin{itemize}\item ", r"\end{itemize}"),
        "one deep formula": "$" + repeated(r"\frac{", "}{y}") + "$",
        "deep formulas": formulas("x^{" * 400 + "}" * 400),
        "chains of commands": formulas(r"\sqrt" * 199),
        "chains of signs": formulas("¬" * 1900),
        "unclosed brackets": formulas("([" * 40),
        "brackets lost to scripts": formulas("(x^)" * 40),
        "brackets just under the limit": formulas("(" * 8 + "x" * 1900),
        "doubling macros": formulas(r"\def\a#1{#1#1}" + r"\a{" * 18 + "x" + "}" * 18),
        "unclosed groups": repeated(r"\textbf{"),
        "unclosed delimiters": repeated(r"\(\[\begin{align}"),
        "dollars": repeated("$"),
        "prices": repeated("$5 and "),
        "backslashes": repeated("\\"),
        "stars and quotes": repeated("**a `b ''"),
        "one long address": "https://a.org/" + repeated("(", "."),
        "addresses": repeated("www.a."),
        "accents": "a" + repeated("\u0301\u0316"),
        "paragraphs": repeated("A.\n  "),
    }

"""A typeset formula as TeX. It is written from the MathML, so an author's slips and macros never reach it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

from peer_revenue.typeset.mathml import INVISIBLE, SCRIPT_SIGNS, is_gap
from peer_revenue.web.tex.text import SYMBOLS, text_as_tex

_ENDS_IN_A_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_FUNCTIONS = re.compile(
    "(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|log|ln|exp|min|max|lim|sup|inf|det|dim|deg|gcd|ker"
)
# TeX spaces a function's name by itself.
_BESIDE_A_FUNCTION = re.compile(rf"(?:\\,)?(\\(?:{_FUNCTIONS.pattern}))\\,")
_ACCENTS = {
    "¯": "bar", "‾": "overline", "ˆ": "hat", "^": "widehat", "˜": "tilde", "~": "widetilde", "\u20d7": "vec",
    "→": "overrightarrow", "←": "overleftarrow", "˙": "dot", "¨": "ddot", "ˇ": "check", "˘": "breve",
    "´": "acute", "`": "grave", "˚": "mathring", "\u0302": "widehat", "\u030c": "check",
}  # fmt: skip
# By a word in a letter's Unicode name. The first that fits is taken.
_FONTS = {
    "DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak",
    "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt", "BOLD ITALIC": "boldsymbol", "BOLD": "mathbf",
    "ITALIC": "mathit",
}  # fmt: skip


@lru_cache(maxsize=1024)
def formula_as_tex(mathml: str) -> str:
    tex = _BESIDE_A_FUNCTION.sub(r" \1 ", _element(fromstring(mathml))).strip()
    return f"${tex}$" if tex else ""


def _joined(parts: Iterable[str]) -> str:
    tex = ""
    for part in parts:
        runs_on = part[:1].isalnum() and _ENDS_IN_A_COMMAND.search(tex)
        tex += f" {part}" if runs_on else part
    return tex


def _element(element: Element) -> str:
    tag = element.tag
    if tag in ("mi", "mn", "mo", "mtext"):
        return _token(element, INVISIBLE.sub("", "".join(element.itertext())))
    if tag in ("mspace", "mphantom"):
        return r"\," if element.get("width") == "0.17em" else r"\;" * is_gap(element)
    parts = [_element(child) for child in element]
    if tag in SCRIPT_SIGNS:
        return _scripted(element, parts)
    if tag == "mfrac":
        command = r"\genfrac{}{}{0pt}{}" if element.get("linethickness") == "0" else r"\frac"
        return command + "".join(f"{{{part}}}" for part in parts)
    if tag in ("msqrt", "mroot"):
        index = f"[{{{parts.pop()}}}]" if tag == "mroot" else ""
        return rf"\sqrt{index}{{{_joined(parts)}}}"
    if tag == "mtable":
        return r"\begin{smallmatrix}" + r"\\{}".join(parts) + r"\end{smallmatrix}"
    return "&".join(parts) if tag == "mtr" else _joined(parts)


def _token(element: Element, text: str) -> str:
    if element.tag == "mtext":
        return rf"\text{{{text_as_tex(text)}}}" if text.strip() else "~"
    if not text and element.get("lspace"):
        return r"\,"
    if element.tag == "mi" and text.isascii() and text.isalnum():
        if _FUNCTIONS.fullmatch(text):
            return f"\\{text}"
        return rf"\mathrm{{{text}}}" if len(text) > 1 or element.get("mathvariant") else text
    characters = re.findall(".\u0338?", text)
    return _joined(_in_font(font, list(run)) for font, run in groupby(characters, _font))


def _font(character: str) -> str:
    name = "" if character[0] in SYMBOLS else unicodedata.name(character[0], "")
    is_styled = name.startswith(("MATHEMATICAL", "DOUBLE-STRUCK", "SCRIPT", "BLACK-LETTER"))
    return next((font for word, font in _FONTS.items() if is_styled and word in name), "")


def _in_font(font: str, characters: list[str]) -> str:
    if not font:
        return _joined(map(_symbol, characters))
    letters = unicodedata.normalize("NFKC", "".join(characters))
    # These two fonts have only capitals, and print other signs in place of the rest.
    if font in ("mathbb", "mathcal") and not re.fullmatch("[A-Z]+", letters):
        font = "mathbf" if font == "mathbb" else "mathit"
    if font == "mathbf" and not letters.isascii():
        font = "boldsymbol"
    return f"\\{font}{{{_joined(map(_symbol, letters))}}}"


def _symbol(character: str) -> str:
    if character in SYMBOLS:
        return SYMBOLS[character]
    base, *marks = list(unicodedata.normalize("NFD", character))
    if "\u0338" in marks:
        return _joined([r"\not", _symbol(base)])
    if character.isascii() and character.isprintable() and character not in "'\"":
        return character
    return rf"\text{{{text_as_tex(character)}}}"


def _scripted(element: Element, parts: list[str]) -> str:
    base, *scripts = parts
    if element.get("accentunder"):
        return rf"\underline{{{base}}}"
    if element.get("accent") and (accent := _ACCENTS.get(element[1].text or "")):
        return f"\\{accent}{{{base}}}"
    if element.tag == "mover":
        return rf"\overset{{{scripts[0]}}}{{{base}}}"
    # A base that has a script of its own needs braces, or TeX finds two.
    if not re.fullmatch(r"[^\\\s]|\\[a-zA-Z]+(?:\{[^{}]*\})?", base):
        base = f"{{{base}}}"
    return base + "".join(
        mark + (script if len(script) == 1 and script.isalnum() else f"{{{script}}}")
        for mark, script in zip(SCRIPT_SIGNS[element.tag], scripts, strict=False)
    )

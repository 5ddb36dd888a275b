"""Writes blocks as one line of plain Unicode."""

import re
import unicodedata
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from peer_revenue.typeset.mathml import INVISIBLE, SCRIPT_SIGNS, is_gap, mathml
from peer_revenue.typeset.pieces import Block, Formula, Inline, Text
from peer_revenue.typeset.source import composed

_RELATIONS = frozenset("=≔<>≤≥≈≡≠→↦∈⊂⊆")
_ACCENTS = {"¯": "\u0304", "ˆ": "\u0302", "˜": "\u0303", "~": "\u0303", "˙": "\u0307"}
_ACCENTS |= {"¨": "\u0308", "ˇ": "\u030c", "˘": "\u0306", "→": "\u20d7", "‾": "\u0305"}


def line(blocks: list[Block]) -> str:
    text = " ".join(_pieces(block.pieces) for block in blocks)
    return composed(" ".join(text.split()))


def _pieces(pieces: list[Inline]) -> str:
    return "".join(map(_inline, pieces))


def _inline(piece: Inline) -> str:
    if isinstance(piece, Text):
        mark = "^" if "sup" in piece.tags else "_" if "sub" in piece.tags else ""
        return (mark and _shifted(piece.text, mark)) or piece.text
    if not isinstance(piece, Formula):
        return _pieces(piece.label)
    converted = mathml(piece.tex, False)
    text = INVISIBLE.sub("", _element(fromstring(converted))) if converted else piece.written
    return f" {text} " if piece.display else text


def _element(element: Element) -> str:
    tag = element.tag
    if tag in ("mi", "mn", "mtext"):
        return "".join(map(_letter, "".join(element.itertext())))
    if tag == "mo":
        return _operator(element)
    if tag in ("mspace", "mphantom"):
        return " " * is_gap(element)
    parts = [_element(child) for child in element]
    if tag in SCRIPT_SIGNS:
        return _scripted(element, parts)
    if tag == "mfrac":
        return " ".join(parts) if element.get("linethickness") == "0" else "/".join(map(_bracketed, parts))
    if tag in ("msqrt", "mroot"):
        index = _script(parts.pop(), "^") if tag == "mroot" else ""
        return f"{index}√{_bracketed(''.join(parts))}"
    return {"mtable": "; ", "mtr": " "}.get(tag, "").join(parts)


def _operator(element: Element) -> str:
    text = element.text or ""
    if text in _RELATIONS and "0" not in (element.get("lspace"), element.get("rspace")):
        return f" {text} "
    return " " if text == "\u2061" and element.get("lspace") else text


def _scripted(element: Element, parts: list[str]) -> str:
    base, *scripts = parts
    if element.get("accent") or element.get("accentunder"):
        accent = "" if element.get("accentunder") else _ACCENTS.get(scripts[0], scripts[0])
        return base + accent if accent and unicodedata.combining(accent[0]) else base
    marks = SCRIPT_SIGNS[element.tag]
    return base + "".join(_script(script, mark) for script, mark in zip(scripts, marks, strict=False))


def _script(text: str, mark: str) -> str:
    text = INVISIBLE.sub("", text).replace(" ", "")
    if mark == "^" and not text.strip("′″‴∗*†∘"):
        return text.replace("∘", "°").replace("∗", "*")
    return text if text in "⊙⊕" else _shifted(text, mark) or mark + _bracketed(text)


def _shifted(text: str, mark: str) -> str:
    """`text` in Unicode's raised or lowered characters, if it has them all."""
    table = _shifts("<super>" if mark == "^" else "<sub>")
    return "".join(table[character] for character in text) if set(text) <= table.keys() else ""


@cache
def _shifts(kind: str) -> dict[str, str]:
    codes = (*range(0x2B0, 0x2E5), *range(0x1D2C, 0x1DC0), 0x2C7C, 0xB2, 0xB3, 0xB9, *range(0x2070, 0x209D))
    shifted = [chr(code) for code in codes if unicodedata.decomposition(chr(code)).startswith(kind)]
    return {unicodedata.normalize("NFKC", character): character for character in shifted}


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if len(text) == 1 or text.replace(".", "").isalnum() else f"({text})"


def _letter(character: str) -> str:
    """Bold, italic, sans-serif and typewriter letters lose their font, so that a search finds them."""
    name = unicodedata.name(character, "")
    is_styled = name.startswith("MATHEMATICAL") and not re.search("SCRIPT|FRAKTUR|DOUBLE", name)
    return unicodedata.normalize("NFKC", character) if is_styled or character == "ℎ" else character

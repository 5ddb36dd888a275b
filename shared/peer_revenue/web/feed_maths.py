"""Formulas for feeds, which read correctly whether a feed reader keeps MathML or strips its tags.

Stripped, (a+b)/c would read "a+bc". So the signs of one-line notation are added where MathML hides them.
"""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

_FORMULA = re.compile(r"<math\b.*?</math>", re.DOTALL)
_HIGHLIGHT = re.compile(r"</?mark\b[^>]*>")
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_SEPARATORS = {"mtable": "; ", "mtr": " "}


def feed_html(html: str) -> str:
    """Typeset HTML without the market's highlights, which mean nothing away from the site."""
    return _FORMULA.sub(lambda formula: _formula(formula[0]), _HIGHLIGHT.sub("", html))


@lru_cache(maxsize=4096)
def _formula(mathml: str) -> str:
    math = fromstring(mathml)
    for element in reversed(list(math.iter())):
        _add_signs(element)
    math.set("xmlns", "http://www.w3.org/1998/Math/MathML")
    # feedparser takes <mspace/> for an opening tag, and so hides what follows it.
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _add_signs(element: Element) -> None:
    tag = element.tag
    if tag in _SCRIPTS and not (element.get("accent") or element.get("accentunder")):
        for script, sign in zip(element[1:], _SCRIPTS[tag], strict=False):
            if _text(script).strip("′″‴"):
                _operand(script, sign)
    elif tag == "mfrac":
        _operand(element[0])
        _operand(element[1], " choose " if element.get("linethickness") == "0" else "/")
    elif tag == "msqrt":
        _operand(element, "√", inside=True)
    elif tag == "mroot":
        _operand(element[0])
        _surround(element[1], "^(1/", ")")
    elif tag in _SEPARATORS:
        for later in element[1:]:
            _surround(later[0] if tag == "mtable" and len(later) else later, _SEPARATORS[tag], inside=True)
    else:
        _add_spaces(element)


def _add_spaces(row: Element) -> None:
    """Where MathML leaves room, as in "n log n", and after a fraction or a script, lest it seem to run on."""
    for position, child in reversed(list(enumerate(row))):
        following = _text(row[position + 1]) if position + 1 < len(row) else ""
        is_gap = child.get("width", "0").strip("0.em") or (child.text == "\u2061" and child.get("lspace"))
        runs_on = child.tag in (*_SCRIPTS, "mfrac", "msqrt") and _text(child)[-1:].isalnum()
        if is_gap or (runs_on and following[:1].isalnum()):
            row.insert(position + 1, _hidden(" "))


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _operand(element: Element, sign: str = "", *, inside: bool = False) -> None:
    text = _text(element)
    is_one_piece = len(text) == 1 or text.replace(".", "").isdigit()
    _surround(element, *((sign, "") if is_one_piece else (f"{sign}(", ")")), inside=inside)


def _surround(element: Element, before: str, after: str = "", *, inside: bool = False) -> None:
    if not (before or after):
        return
    if not inside:
        # A fraction or a script counts its children, so the signs share a row with this one.
        original = Element(element.tag, element.attrib)
        original.text, original[:] = element.text, list(element)
        element.clear()
        element.tag = "mrow"
        element.append(original)
    element[:] = [*map(_hidden, filter(None, [before])), *element, *map(_hidden, filter(None, [after]))]


def _hidden(text: str) -> Element:
    """Neither seen nor spoken, and it takes no room."""
    box = Element("mpadded", width="0", height="0", depth="0")
    SubElement(SubElement(box, "mphantom"), "mtext").text = text
    return box

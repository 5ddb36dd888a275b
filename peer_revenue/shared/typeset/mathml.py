"""Turns a formula into MathML that holds only listed tags and attributes, and no inline style."""

import re
import unicodedata
from functools import lru_cache
from html import escape, unescape

from math_core import LatexError

from peer_revenue.shared.typeset.habits import loosened
from peer_revenue.shared.typeset.macros import convert
from peer_revenue.shared.typeset.nesting import escaped, nested
from peer_revenue.shared.typeset.pieces import Text
from peer_revenue.shared.typeset.repair import Refused, Repair
from peer_revenue.shared.typeset.tables import listed

_TAGS = listed(
    "mi mn mo mtext mspace mrow msub msup msubsup munder mover munderover mmultiscripts mprescripts mfrac "
    "msqrt mroot mtable mtr mtd mpadded mphantom mstyle menclose"
)
_ATTRIBUTES = listed(
    "accent accentunder class depth displaystyle form height largeop linethickness lspace mathvariant "
    "maxsize minsize movablelimits notation rspace scriptlevel stretchy symmetric voffset width"
)
# typeset.css has a rule for each. Any other declaration is dropped.
_CLASSES = {
    r"text-align: ?left": "left",
    r"text-align: ?right": "right",
    r"padding-left: ?0(?:;|$)": "flush-left",
    r"padding-right: ?0(?:;|$)": "flush-right",
    r"padding-left: ?0\.": "pad-left",
    r"padding-right: ?0\.": "pad-right",
    r"padding-left: ?1em": "indent",
    r"padding-top: ?0(?:;|$)": "tight",
    r"margin-left: ?-0\.[0-3]": "back",
    r"margin-left: ?-0\.[4-9]": "far-back",
    r"border: ": "boxed",
    r"border-left": "rule-left",
    r"border-right": "rule-right",
    r"border-top": "rule-top",
    r"border-bottom": "rule-bottom",
}
# What Chromium draws badly, marked for typeset.css to draw instead.
_FOR_CSS = {
    '<mo stretchy="true">\u0332</mo>': '<mo class="bar">\u203e</mo>',
    **{f">{prime}</mo>": f' class="prime">{prime}</mo>' for prime in "′″‴"},
}
_TAG = re.compile(r"(<[^<>]*>)")
_PARTS = re.compile(r'</?([a-z]+)((?: [a-z]+="[^"]*")*) ?(/?)>')
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;)\w+;")
_WORDS = re.compile(r"<mtext>@(\d+)</mtext>")
_ONLY_WORDS = re.compile(r"(?:<mrow>)*(?:<mtext>@\d+</mtext>)+(?:</mrow>)*")
_OPERATOR = re.compile(r"<mo(?: [^>]*)?>([^<]*)</mo>")
_BREAKS_AFTER = frozenset("=≔<>≤≥⩽⩾≪≫≲≳≈≃≅∼≡≠∝→↦⟶⇒⟹⟺⊂⊆+−±×⊕⊗,;") | {"&lt;", "&gt;"}
# Formulas with fewer elements than this fit on a phone's line, and are kept whole.
_ELEMENTS_TO_A_LINE = 18


@lru_cache(maxsize=8192)
def mathml(tex: str, display: bool) -> str | None:
    """The <math> element, or None for a formula that cannot be converted."""
    try:
        repair = Repair(tex)
        body = _converted(repair, display)
        items = _items(body[body.index(">") + 1 : -len("</math>")])
    except (Refused, LatexError):
        return None
    body = "".join(items)
    attributes = ' display="block"' * display
    is_words = bool(repair.words and _ONLY_WORDS.fullmatch(body))
    if is_words:
        attributes += ' class="words"'
    elif body.count("</m") > _ELEMENTS_TO_A_LINE and len(lines := _breakable(items)) > 1:
        attributes += ' class="long"'
        body = "".join(f"<mrow>{line}</mrow>" for line in lines)
    if repair.words:
        body = _WORDS.sub(lambda match: _words(repair.words[int(match[1])], is_words), body)
    # After a tag, this accent would combine with the bracket.
    body = unicodedata.normalize("NFC", body.replace(">\u0338", ">&#x338;"))
    return f'<math{attributes} alttext="{escape(tex.strip())}">{body}</math>'


def _converted(repair: Repair, display: bool) -> str:
    tex = repair.tex
    if display and "\\\\" in tex and "\\begin" not in tex and "\\substack" not in tex:
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    try:
        return convert(tex, display)
    except LatexError:
        return convert(loosened(tex), display)


def _words(words: list[Text], may_wrap: bool) -> str:
    html = nested((word.tags, escaped(word.text)) for word in words)
    if not may_wrap:
        html = re.sub(" (?![^<]*>)", "\u00a0", html)
    return f"<mtext>{html}</mtext>"


def _items(body: str) -> list[str]:
    """The top-level elements of `body`, with their tags rewritten."""
    if "<msqrt>" in body:
        # Without a strut, the root sign of a short letter hangs below the line.
        body = body.replace("<msqrt>", '<msqrt><mspace height="0.65em"/>')
    if not body.isascii():
        for written, fixed in _FOR_CSS.items():
            body = body.replace(written, fixed)
    if "&" in body:
        body = _ENTITY.sub(lambda entity: unescape(entity[0]), body)
    parts = _TAG.split(body)
    items = []
    depth = start = 0
    for index in range(1, len(parts), 2):
        parts[index], step = _tag(parts[index])
        depth += step
        if depth == 0:
            items.append("".join(parts[start : index + 1]))
            start = index + 1
        elif not 0 < depth < 100:
            raise Refused
    if depth or body.count("<") != len(parts) // 2:
        raise Refused
    return items


@lru_cache(maxsize=2048)
def _tag(tag: str) -> tuple[str, int]:
    """A tag as it is published, and the change in depth that it makes."""
    match = _PARTS.fullmatch(tag)
    if not match or match[1] not in _TAGS:
        raise Refused
    if tag[1] == "/":
        return tag, -1
    written = dict(re.findall(r'(\w+)="([^"]*)"', match[2]))
    if "minsize" in written:
        # Chromium's dictionary would not stretch a bar that stands between two terms.
        written |= {"stretchy": "true", "symmetric": "true"}
    if classes := [name for rule, name in _CLASSES.items() if re.search(rule, written.get("style", ""))]:
        written["class"] = " ".join(classes)
    kept = "".join(f' {name}="{value}"' for name, value in written.items() if name in _ATTRIBUTES)
    kept = re.sub(r"\d\.\d{3,}", lambda length: f"{float(length[0]):.2f}", kept)
    return f"<{match[1]}{kept}{match[3]}>", 0 if match[3] else 1


def _breakable(items: list[str]) -> list[str]:
    """`items` joined into runs that end where TeX would allow a new line. Chromium finds none by itself."""
    runs = [""]
    brackets = 0
    for item in items:
        runs[-1] += item
        operator = match[1] if (match := _OPERATOR.fullmatch(item)) else ""
        brackets += (operator in ("(", "[", "⟨")) - (operator in (")", "]", "⟩"))
        is_wide_space = item.startswith(('<mspace width="1em"', '<mspace width="2em"'))
        is_break = is_wide_space or (operator in _BREAKS_AFTER and 'rspace="0"' not in item)
        if is_break and runs[-1] != item and (brackets <= 0 or runs[-1].count("<m") > 30):
            runs.append("")
    return [run for run in runs if run]

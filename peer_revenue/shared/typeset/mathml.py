"""Turns a formula into MathML that holds only listed tags and attributes, and no inline style."""

import re
import unicodedata
from functools import lru_cache
from html import escape, unescape
from itertools import accumulate, pairwise

from math_core import LatexError

from peer_revenue.shared.typeset.habits import loosened
from peer_revenue.shared.typeset.limits import Refused
from peer_revenue.shared.typeset.macros import convert
from peer_revenue.shared.typeset.nesting import escaped, nested
from peer_revenue.shared.typeset.pieces import OBJECT, Text
from peer_revenue.shared.typeset.repair import Repair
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
_SIZED_BASE = re.compile(r"(<msu[a-z]+>)(<mo [^<>]*minsize[^<>]*>[^<>]*</mo>)")
_HUGE_LENGTH = re.compile(r'"-?(?:\d{2,}[\d.]*r?e[mx]|\d{3,}[\d.]*[a-z]*)"')
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;)(?:\w+;)?")
_WORDS = re.compile(rf"<mtext>{OBJECT}(\d+)</mtext>")
_ONLY_WORDS = re.compile(rf"(?:<mrow>)*(?:<mtext>{OBJECT}\d+</mtext>)+(?:</mrow>)*")
_OPERATOR = re.compile(r"<mo(?: [^>]*)?>([^<]*)</mo>")
_BREAKS_AFTER = frozenset("=≔<>≤≥⩽⩾≪≫≲≳≈≃≅∼≡≠∝→↦⟶⇒⟹⟺⊂⊆+−±×⊕⊗,;") | {"&lt;", "&gt;"}
# Formulas with fewer elements than this fit on a phone's line, and are kept whole.
_ELEMENTS_TO_A_LINE = 18
# Browsers flatten a page that is nested a few hundred deep.
_DEEPEST_ELEMENT = 100


@lru_cache(maxsize=8192)
def mathml(tex: str, display: bool) -> str | None:
    """The <math> element, or None for a formula that cannot be converted."""
    try:
        repair = Repair(tex)
        body = _converted(repair, display)
        parts, depths = _published(body[body.index(">") + 1 : -len("</math>")])
    except (Refused, LatexError):
        return None
    body = "".join(parts)
    attributes = ' display="block"' * display
    is_words = bool(repair.words and _ONLY_WORDS.fullmatch(body))
    if is_words:
        attributes += ' class="words"'
    elif body.count("</m") > _ELEMENTS_TO_A_LINE and len(lines := _breakable(_items(parts, depths))) > 1:
        attributes += ' class="long"'
        body = "".join(f"<mrow>{line}</mrow>" for line in lines)
    if repair.words:
        body = _WORDS.sub(lambda match: _words(repair.words[int(match[1])], is_words), body)
        if OBJECT in body:
            return None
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


def _published(body: str) -> tuple[list[str], list[int]]:
    """`body` as text and tags by turns, with the tags rewritten; and the depth after each tag."""
    if "<msqrt>" in body:
        # Without a strut, the root sign of a short letter hangs below the line.
        body = body.replace("<msqrt>", '<msqrt><mspace height="0.65em"/>')
    if "minsize" in body:
        # Chromium sizes a \\big bracket only as the child of a row, and not as the base of a script.
        body = _SIZED_BASE.sub(r"\1<mrow>\2</mrow>", body)
    if "\\" in body:
        # As in MathJax, \\backslash is the mathematical sign, which cannot be mistaken for leftover TeX.
        body = body.replace("<mo>\\<", '<mo lspace="0" rspace="0">∖<').replace(">\\<", ">∖<")
    if not body.isascii():
        for written, fixed in _FOR_CSS.items():
            body = body.replace(written, fixed)
    if "&" in body:
        body = _ENTITY.sub(lambda entity: escaped(unescape(entity[0])), body)
    parts = _TAG.split(body)
    if len(parts) == 1 and "<" not in body:
        return parts, []
    if body.count("<") != len(parts) // 2:
        raise Refused
    if not unicodedata.is_normalized("NFC", body):
        parts = [unicodedata.normalize("NFC", part) for part in parts]
    parts[1::2], steps = zip(*map(_tag, parts[1::2]), strict=True)
    depths = list(accumulate(steps))
    if depths[-1] or min(depths) < 0 or max(depths) > _DEEPEST_ELEMENT:
        raise Refused
    return parts, depths


def _items(parts: list[str], depths: list[int]) -> list[str]:
    """The top-level elements."""
    ends = [2 * index + 2 for index, depth in enumerate(depths) if not depth]
    return ["".join(parts[start:end]) for start, end in pairwise([0, *ends])]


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
    # One author's \\hspace must not push the page apart.
    kept = _HUGE_LENGTH.sub('"2em"', kept)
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
    # A row of only words and one operator would count as that operator, and lose the space around it.
    return [run + "<mi></mi>" * run.startswith("<mtext") for run in runs if run]

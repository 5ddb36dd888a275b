"""Turns a formula into a <math> element, and says where a line may break inside it or beside it."""

import re
from functools import lru_cache
from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element

from math_core import LatexError

from peer_revenue.typeset.converter import Refused, convert
from peer_revenue.typeset.elements import published
from peer_revenue.typeset.pieces import OBJECT, Text, escaped, nested
from peer_revenue.typeset.repair import Repair, loosened

# For whatever writes MathML on one line.
INVISIBLE = re.compile("[\u2061-\u2064\ufe00\ufe01]")
SCRIPT_SIGNS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_WORDS = re.compile(rf"<mtext>{OBJECT}(\d+)</mtext>")
_ONLY_WORDS = re.compile(rf"(?:<mrow>)*(?:<mtext>{OBJECT}\d+</mtext>)+(?:</mrow>)*")
# Formulas with fewer elements than this fit on a phone's line, and are kept whole.
_ELEMENTS_TO_A_LINE = 18
# Stands on both sides of a short formula until `unbroken` has run. No source holds it.
EDGE = "\0"
_WORD_BEFORE = re.compile(r"(?<![^ >/–—-])[^ >/–—-]{1,12}$")
_WORD_AFTER = re.compile(r"[^ </–—-]{0,12}(?:[/–—-](?=[\w ])|(?![^ <]))")
_OPERATOR = re.compile(r"<mo(?: [^>]*)?>([^<]*)</mo>")
_CLOSER = re.compile(r"(?:<msu[a-z]+>)?<mo[^>]*>[)\]⟩]<")
_BREAKS_AFTER = frozenset("=≔<>≤≥⩽⩾≪≫≲≳≈≃≅∼≡≠∝→↦⟶⇒⟹⟺⊂⊆+−±×⊕⊗,;") | {"&lt;", "&gt;"}


@lru_cache(maxsize=8192)
def mathml(tex: str, display: bool) -> str | None:
    """The <math> element, or None for a formula that cannot be converted."""
    try:
        repair = Repair(tex)
        body = _converted(repair, display)
        parts, depths = published(body[body.index(">") + 1 : -len("</math>")])
    except (Refused, LatexError):
        return None
    body = "".join(parts)
    attributes = ' display="block"' * display
    is_words = bool(repair.words and _ONLY_WORDS.fullmatch(body))
    if is_words:
        attributes += ' class="words"'
    elif body.count("</m") > _ELEMENTS_TO_A_LINE and len(lines := runs(_top_level(parts, depths))) > 1:
        attributes += ' class="long"'
        body = "".join(f"<mrow>{line}</mrow>" for line in lines)
    if repair.words:
        body = _WORDS.sub(lambda match: _words(repair.words[int(match[1])], is_words), body)
        if OBJECT in body:
            return None
    return f'<math{attributes} alttext="{escape(tex.strip())}">{body}</math>'


def is_gap(element: Element) -> bool:
    """Whether it is a space that takes room."""
    width = element.get("width", "0")
    return bool(width.strip("0.em")) and "-" not in width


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


def _top_level(parts: list[str], depths: list[int]) -> list[str]:
    ends = [2 * index + 2 for index, depth in enumerate(depths) if not depth]
    return ["".join(parts[start:end]) for start, end in pairwise([0, *ends])]


def runs(items: list[str]) -> list[str]:
    """`items` joined into runs that end where TeX would allow a new line. Chromium finds none by itself."""
    joined = [""]
    brackets = 0
    for item in items:
        joined[-1] += item
        operator = match[1] if (match := _OPERATOR.fullmatch(item)) else ""
        brackets += (operator in ("(", "[", "⟨")) - bool(_CLOSER.match(item))
        is_wide_space = item.startswith(('<mspace width="1em"', '<mspace width="2em"'))
        is_break = is_wide_space or (operator in _BREAKS_AFTER and 'rspace="0"' not in item)
        if is_break and joined[-1] != item and (brackets <= 0 or joined[-1].count("<m") > 30):
            joined.append("")
    # A row of only words and one operator would count as that operator, and lose the space around it.
    return [run + "<mi></mi>" * run.startswith("<mtext") for run in joined if run]


def unbroken(line: str) -> str:
    """Browsers break a line on either side of any formula, even before its comma or inside H₂O."""
    parts = line.split(EDGE)
    for index in range(1, len(parts), 2):
        before, formula, after = parts[index - 1 : index + 2]
        if before[-1:] == " " == after[:1]:
            continue
        match = before[-1:] != " " and _WORD_BEFORE.search(before, len(before) - 12)
        lead = match[0] if match else ""
        trail = match[0] if (match := _WORD_AFTER.match(after)) else ""
        if index > 1 and not before and parts[index - 2].endswith("</span>"):
            parts[index - 2] = parts[index - 2].removesuffix("</span>")
            parts[index] = f"{formula}{trail}</span>"
        elif lead or trail:
            parts[index] = f'<span class="nobr">{lead}{formula}{trail}</span>'
        parts[index - 1], parts[index + 1] = before.removesuffix(lead), after.removeprefix(trail)
    return "".join(parts)

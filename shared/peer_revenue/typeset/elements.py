"""Lets through only listed MathML tags and attributes, with classes in place of inline style."""

import re
import unicodedata
from functools import lru_cache
from html import unescape
from itertools import accumulate

from peer_revenue.typeset.converter import Refused
from peer_revenue.typeset.pieces import escaped, listed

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
    '<mo stretchy="true">\u0332</mo>': '<mo class="overline">\u203e</mo>',
    **{f">{prime}</mo>": f' class="prime">{prime}</mo>' for prime in "′″‴"},
}
_TAG = re.compile(r"(<[^<>]*>)")
_PARTS = re.compile(r'</?([a-z]+)((?: [a-z]+="[^"]*")*) ?(/?)>')
_SIZED_BASE = re.compile(r"(<msu[a-z]+>)(<mo [^<>]*minsize[^<>]*>[^<>]*</mo>)")
_HUGE_LENGTH = re.compile(r'"-?(?:\d{2,}[\d.]*r?e[mx]|\d{3,}[\d.]*[a-z]*)"')
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;)(?:\w+;)?")
# Browsers flatten a page that is nested a few hundred deep.
_DEEPEST_ELEMENT = 100


def published(body: str) -> tuple[list[str], list[int]]:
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

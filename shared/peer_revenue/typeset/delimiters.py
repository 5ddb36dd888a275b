"""Decides where a formula starts and ends, and which dollars are money."""

import re

from peer_revenue.typeset.converter import LONGEST_FORMULA
from peer_revenue.typeset.source import Source

# Most formulas, which need none of the judgement below: no spaces, no figure first and no word after.
SURELY_MATHS = re.compile(
    r"\$(?![\d.])((?:[^\s$\\{]|\\(?!text|[mh]box|emph|href|url)[a-zA-Z]|\{){1,80})\$(?![\w\\{])"
)

_DOLLAR = re.compile(r"\\.|\$", re.DOTALL)
_BOX = re.compile(r"\\(?:text[a-z]*|[mh]box|emph) ?\{[^{}]*$")
_TEX = re.compile(r"[\\^_{]")
_SURE_TEX = re.compile(r"\\(?!%)|[\^_]\{")
_NOT_WORDS = re.compile(r"\\(?:text|math|[mh]box|emph|operatorname)[a-z]* ?\{[^{}]*|\{\\[^{}]*|\\[a-zA-Z]+")
_PROSE = re.compile(
    r"(?<![^\s(])(?:(?:and|the|of|to|per|with|for|from|or|is|are|vs|while|than|each|that|but|we)\b(?![(_^])"
    r"|[a-z]{4,},?\s[a-z]{3,}\b)|[a-z%)]\.\s[A-Z][a-z]"
)
_MATHS_AFTER = re.compile(r"\\(?!sim|approx|text|emph)[a-zA-Z]{2}|[α-ω]|[a-zA-Z](?:\^|_[{\\])")
_MATHS_BEFORE = re.compile(r"(?:\\(?!sim|approx)[a-zA-Z]{2,}|[α-ω]|[\^_]\{[^{}]*\}|\d\^-?\d+)$")
_AFTER_PERCENT = re.compile(r"(?<=%)\$(?! ?\d)")
_CURRENCY = re.compile(r"(?<=\b(?:US|AU|CA|HK|NZ)\$) ?\d")
_AMOUNT = re.compile(r" ?\.?\d")
_PRICE = re.compile(r"[\d.,]+\+? ?(?:[kKMBT]\b|[a-z]{3,}|USD|/[a-zA-Z\d]+).*[\s(~]$|.*\b(?:US|AU|CA|HK|NZ)$")
_VARIABLE = re.compile(r"[A-Za-z]\w+[^\\^]*[\s/:(]$|\{\w+\}\W*$")


def closing_dollar(source: Source, start: int, end: int) -> int | None:
    """Where the formula that the dollar before `start` opens is closed, if it opens one."""
    text = source.text
    close = _next_dollar(text, start, end)
    if close is None:
        return None
    if _CURRENCY.match(text, start):
        return None
    close = _past_boxes(source, start, close, end)
    inside = text[start:close]
    return close if inside.strip() and _is_maths(inside, text[close + 1 : close + 3]) else None


def lost_its_partner(text: str, at: int) -> bool:
    """Whether the unpaired dollar at `at` touches what can only be maths, and so is neither money nor code."""
    before = _MATHS_BEFORE.search(text, max(0, at - 20), at) or _AFTER_PERCENT.match(text, at)
    return bool(before or _MATHS_AFTER.match(text, at + 1))


def closing(text: str, delimiter: str, start: int, end: int) -> int | None:
    close = text.find(delimiter, start, min(end, start + LONGEST_FORMULA))
    return close if close >= 0 else None


def is_display(inside: str) -> bool:
    """Whether what lies between two `$$` is a formula, and not the words between two price ratings."""
    return bool(inside.strip(" $\n")) and bool(_TEX.search(inside) or not _is_prose(inside))


def _next_dollar(text: str, start: int, end: int) -> int | None:
    close = closing(text, "$", start, end)
    if close is None or text[close - 1] != "\\":
        return close
    matches = _DOLLAR.finditer(text, start, min(end, start + LONGEST_FORMULA))
    return next((match.start() for match in matches if match[0] == "$"), None)


def _past_boxes(source: Source, start: int, close: int, end: int) -> int:
    """Skips the dollars of a formula within the formula, as in $x \\text{ if $y$}$."""
    at = start
    while "{" in source.text[at:close] and (box := _BOX.search(source.text, at, close)):
        at = source.partners.get(source.text.index("{", box.start()), end)
        further = _next_dollar(source.text, at, min(end, start + LONGEST_FORMULA))
        if further is None or source.text.count("$", close, at) % 2:
            break
        close = further
    return close


def _is_prose(inside: str) -> bool:
    return " " in inside and bool(_PROSE.search(_NOT_WORDS.sub("#", inside)))


def _is_maths(inside: str, after: str) -> bool:
    opens_another = after[:1].isalnum() or after[:1] in ("\\", "{")
    is_amount = _AMOUNT.match(inside)
    if _is_prose(inside):
        if inside[0] in " ,.)-" or inside[-1] in " (~":
            return not opens_another and not is_amount and bool(_SURE_TEX.search(inside))
        return not (after[:1].isdigit() or (is_amount and not _TEX.search(inside)))
    if is_amount and not _TEX.search(inside.replace("\\%", "")):
        next_amount = after[:1].isdigit() and inside[-1] not in "<>=+0123456789"
        next_formula = opens_another and inside.endswith(" ") and inside.rstrip()[-1] not in "<>=+-0123456789"
        return not (next_amount or next_formula or _PRICE.match(inside))
    return not (opens_another and _VARIABLE.match(inside))

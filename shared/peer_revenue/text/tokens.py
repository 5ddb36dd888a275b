"""How running text divides into words, for the matcher and for discovery alike."""

import re
import unicodedata
from functools import lru_cache

HYPHENS = "\u2010\u2011\u2012\u2013\u2212"

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_STEP = re.compile(r"(-\s*|\s+)?([^\W_]+|\S)")
# Translating UTF-8 bytes is several times quicker than translating a string.
_MARKS_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in HYPHENS:
        return "-"
    if character in "\u2019\u02bc":
        return "'"
    if character.isspace():
        return " "
    if not character.isalnum():
        return "|"
    unaccented = unicodedata.normalize("NFD", character)[0]
    return unaccented if unaccented.isascii() else character


def plain(text: str) -> str:
    """`text` without accents or typography, at the same offsets. What is left beyond ASCII is a letter."""
    return text if text.isascii() else _BEYOND_ASCII.sub(lambda match: _plain(match[0]), text)


def bare(text: str) -> str:
    """A plain text in lower case with a space for each mark, at the same offsets."""
    return text.encode().translate(_MARKS_TO_SPACES).decode().lower()


def step(text: str, position: int) -> tuple[str, int] | None:
    """The next word or mark of a plain text, and its end. A hyphen or any space before it becomes " "."""
    match = _STEP.match(text, position)
    return match and ((" " + match[2] if match[1] else match[2]), match.end())


def steps(form: str) -> tuple[str, ...]:
    """A form as the steps that spell it: "Qwen2.5-VL" is "Qwen2", ".", "5", " VL"."""
    return tuple(" " + token if gap else token for gap, token in _STEP.findall(plain(form)))


def spelling(form: str) -> str:
    """What two forms share when they match the same text, letter case aside."""
    return "".join(steps(form)).lower()

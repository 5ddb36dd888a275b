"""How running text divides into words, for the matcher and for discovery alike."""

import re

from peer_revenue.text.folding import matchable

_STEP = re.compile(r"(-\s*|\s+)?([^\W_]+|\S)")
# Translating UTF-8 bytes is several times quicker than translating a string.
_MARKS_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


def bare(text: str) -> str:
    """A matchable text in lower case with a space for each mark, at the same offsets."""
    return text.encode().translate(_MARKS_TO_SPACES).decode().lower()


def step(text: str, position: int) -> tuple[str, int] | None:
    """The next word or mark of a matchable text, and its end. A hyphen or any space before it becomes " "."""
    match = _STEP.match(text, position)
    return match and ((" " + match[2] if match[1] else match[2]), match.end())


def steps(form: str) -> tuple[str, ...]:
    """A form as the steps that spell it: "Qwen2.5-VL" is "Qwen2", ".", "5", " VL"."""
    return tuple(" " + token if gap else token for gap, token in _STEP.findall(matchable(form)))


def spelling(form: str) -> str:
    """What two forms share when they match the same text, letter case aside."""
    return "".join(steps(form)).lower()

"""Text without its letter case, accents and typography, so that what is typed meets what was published."""

import re
import unicodedata
from functools import lru_cache

_HYPHENS = "\u2010\u2011\u2012\u2013\u2212"
# Letters that Unicode does not take apart, and the many hyphens and apostrophes.
_LATIN = dict(zip("øłđðıħŧ", "olddiht", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th", "\u00ad": ""}
_MARKS = dict.fromkeys(_HYPHENS, "-") | dict.fromkeys("’‘ʼʻ", "'")
_FOLDS = str.maketrans(_LATIN | _MARKS)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def fold(text: str) -> str:
    """Lower case, without accents. The search index and For you store text in this form."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text).casefold().translate(_FOLDS)
    return "".join(character for character in apart if not unicodedata.combining(character))


def matchable(text: str) -> str:
    """Text as the market counts in it: without accents or typography, but with its capitals, at the same offsets.

    What is left beyond ASCII is a letter. A change here would change what existing words count.
    """
    return text if text.isascii() else _BEYOND_ASCII.sub(lambda match: _matchable(match[0]), text)


@lru_cache(maxsize=4096)
def _matchable(character: str) -> str:
    if character in _HYPHENS:
        return "-"
    if character in "\u2019\u02bc":
        return "'"
    if character.isspace():
        return " "
    if not character.isalnum():
        return "|"
    unaccented = unicodedata.normalize("NFD", character)[0]
    return unaccented if unaccented.isascii() else character

"""A word as an operator or a player types it."""

import re
import unicodedata
from collections.abc import Iterable

from peer_revenue.errors import Invalid
from peer_revenue.market.matcher import spelling
from peer_revenue.text.folding import matchable
from peer_revenue.text.terms import FUNCTION_WORDS

MAX_FORMS = 20
MAX_LENGTH = 60
MAX_COMPARED = 5
_PLAIN_PHRASE = re.compile(r"[^\W_]+(?:(?:[- ']|\.(?=\d))[^\W_]+)*")


def clean_ticker(text: str) -> str:
    ticker = text.strip().removeprefix("$").upper()
    if not re.fullmatch("[A-Z][A-Z0-9]{1,4}", ticker):
        raise Invalid(
            "invalid_ticker",
            f"A ticker is 2 to 5 letters or digits and starts with a letter, such as RSNG or GPT5. "
            f"{text[:20]!r} is not one.",
        )
    return ticker


def compared_tickers(text: str, *, may_be_none: bool = False) -> list[str]:
    """Those in a text such as `RSNG, $mem lang`, in that order and each once."""
    tickers = list(dict.fromkeys(re.findall(r"[^\s,;+$]+", text.upper())))
    if len(tickers) > MAX_COMPARED or not (tickers or may_be_none):
        raise Invalid(
            "invalid_words",
            f"Name 1 to {MAX_COMPARED} tickers, such as RSNG,MEM. You named {len(tickers)}.",
            field="words",
            limit=MAX_COMPARED,
        )
    return tickers


def clean_forms(texts: Iterable[str]) -> tuple[str, ...]:
    """Each form once. Commas separate forms too."""
    forms: dict[str, str] = {}
    for form in filter(None, (clean_text(part) for text in texts for part in text.split(","))):
        if not form[0].isalnum() or re.search(r"[$\\{}|]|\(e?s\)", matchable(form)):
            raise Invalid(
                "invalid_form",
                f"No abstract could match {form!r}. A form is plain text that starts with a letter or digit: "
                "no TeX or patterns, and a plural is a form of its own.",
            )
        forms.setdefault(spelling(form), form)
    if not 1 <= len(forms) <= MAX_FORMS:
        raise Invalid(
            "invalid_form", f"A word needs 1 to {MAX_FORMS} forms that are not empty, not {len(forms)}."
        )
    return tuple(forms.values())


def clean_phrase(text: str) -> str:
    """A few plain words, as they might be copied from a search box or a paper."""
    phrase = " ".join(text.replace("\ufeff", "").split()).strip("\"“”'‘’ .,;")
    phrase = unicodedata.normalize("NFC", phrase)
    if len(phrase) > MAX_LENGTH or not _PLAIN_PHRASE.fullmatch(matchable(phrase)) or "OR" in phrase.split():
        raise Invalid(
            "invalid_phrase",
            f"A word is a plain phrase of up to {MAX_LENGTH} characters: letters, digits and hyphens, "
            "with no formulas or search operators.",
            field="phrase",
            limit=MAX_LENGTH,
        )
    # "Off-peak pricing" starts with one word, and "Crohn's" ends with one.
    words = phrase.lower().split()
    if words[0] in FUNCTION_WORDS or words[-1] in FUNCTION_WORDS or not any(map(str.isalpha, phrase)):
        raise Invalid(
            "invalid_phrase",
            f"“{phrase}” is not the name of a subject. Leave out a word such as “the” or “of” at either end.",
            field="phrase",
        )
    return phrase


def proposable(text: str) -> str | None:
    """The phrase, if the text is plain enough to be proposed."""
    try:
        return clean_phrase(text)
    except Invalid:
        return None


def clean_text(text: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split()).strip('"“”')
    if len(cleaned) > MAX_LENGTH or not cleaned.isprintable():
        raise Invalid(
            "invalid_form", f"A name or form is up to {MAX_LENGTH} printable characters: {text[:70]!r}."
        )
    return cleaned

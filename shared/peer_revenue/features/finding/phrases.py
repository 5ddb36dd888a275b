"""The list of searches that a curve compares, as typed with commas between them."""

import re

from peer_revenue.errors import Invalid

MOST_COMPARED = 5
_QUOTED = r'["“][^"“”]*["”]'
_TERM = re.compile(rf"(?:{_QUOTED}|[^,])+")
_PLAIN_WORDS = re.compile(r"(?!.*\b(?:OR|AND|NOT)\b)\w[\w'’-]*(?: \w[\w'’-]*){1,4}")


def split_terms(text: str) -> list[str]:
    """A comma inside quotation marks separates nothing."""
    terms = list(dict.fromkeys(filter(None, map(str.strip, _TERM.findall(text)))))
    if len(terms) > MOST_COMPARED:
        raise Invalid(
            "too_many_phrases",
            f"A chart compares up to {MOST_COMPARED} phrases, not {len(terms)}.",
            field="q",
            limit=MOST_COMPARED,
        )
    return terms


def as_one_term(text: str) -> str:
    """A search without the commas at which a curve would split it."""
    return " ".join(" ".join(_TERM.findall(text)).split())


def as_phrase(text: str) -> str | None:
    """A few plain words, in quotation marks. None for anything else."""
    return f'"{text}"' if _PLAIN_WORDS.fullmatch(text) else None

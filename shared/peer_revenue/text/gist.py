"""Chooses the sentence of an abstract in which its authors say what the paper does."""

import re
from functools import lru_cache

from peer_revenue.text.sentences import sentence_spans, words_of

_THIS_PAPER = (
    r"\b(?:this|the present|the current|our|these(?= notes| lec| proc)) (?:\w+ ){0,2}?(?:paper|work|study"
    r"|article|note|letter|manuscript|survey|review|thesis|dissertation|report|chapter|research|contribution"
    r"|tutorial|perspective|talk|essay|project|proceeding|lecture|book|monograph|document)s?\b"
)
_WE = r"\b(?:we|i(?= [a-z])|the authors?)\b"
_MAKES = (
    r"(?:propos|introduc|present|develop|design|prove[sd]?\b|construct|establish|deriv|report|build|devis"
    r"|releas|contribut|formulat|creat|unveil)"
)
_IS_DONE = (
    r"\b(?:is|are) (?:\w+ly |here )?(?:shown|given|(?:propos|introduc|present|develop|report|investigat|studi"
    r"|deriv|prov|obtain|analy[sz]|examin|describ|measur|perform|consider|discuss|construct|review|calculat"
    r"|explor)ed)\b"
)
# The first that fits gives a sentence its worth.
_CUES = {
    10: re.compile(rf"(?:{_WE}|{_THIS_PAPER}) (?:[\w,-]+ ){{0,3}}?{_MAKES}"),
    9: re.compile(rf"\bhere(?:in)?,? {_WE}|{_THIS_PAPER}|\bour (?:main )?(?:aim|goal|purpose|objective)\b"),
    8: re.compile(rf"{_WE} \w"),
    6: re.compile(_IS_DONE),
    4: re.compile(r"\b(?:our|proposed|here)\b|^(?:an?|the) (?:new|novel) "),
}
# What is said on the way to the point or after it, or leans on a sentence that the reader is not shown.
_ASIDE = re.compile(
    r"^(?:further(?:more)?|moreover|additionally|in addition|finally|lastly|also|second(?:ly)?|third|next|then"
    r"|besides|as an? (?:application|corollary|consequence)|to (?:evaluate|validate|further))\b"
    r"|^(?:(?!\bwe\b).)*(?<!which )\bwe (?:also|further|then|additionally|next|hope|believe|know"
    r"|have(?! \w+(?:ed|ly)\b)|can|need|note|notice|evaluate (?:our|the proposed|it)|validate"
    r"|hypothesi[sz]e|ask|call|say|denote|refer|assume|recently|previously)\b"
    r"|\b(?:can|do|should|could|how) we\b|https?://|\?$"
    r"|\b(?:our|in an?) (?:previous|earlier|prior|recent|companion) (?:paper|work|article|stud)"
    r"|\b(?:address|tackle|bridge|fill|close|solve|answer|overcome|explore|investigate|study|examine)e?s? "
    r"(?:this|these|that|both)(?: [\w-]+){0,3}\.$"
)
SHORTEST, LONGEST = 45, 450


# Most requests are for the same few days of papers.
@lru_cache(maxsize=1024)
def gist_span(abstract_html: str) -> slice:
    """Where no sentence says so, the first: short abstracts open with their result."""
    best, most = slice(0, 0), -99.0
    for place, span in enumerate(sentence_spans(abstract_html)):
        # Earlier is better: what comes later is detail.
        if (lateness := 0.7 * place) + most >= max(_CUES):
            break
        if (worth := _worth(words_of(abstract_html[span]).lower()) - lateness) > most:
            best, most = span, worth
    return best


def _worth(words: str) -> int:
    worth = next((worth for worth, cue in _CUES.items() if cue.search(words)), 0)
    worth -= 9 * bool(_ASIDE.search(words))
    return worth - 2 * (not SHORTEST <= len(words) <= LONGEST) - 3 * words.endswith(":")

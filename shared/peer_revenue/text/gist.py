"""Chooses the sentence of an abstract in which its authors say what the paper does."""

import re

from peer_revenue.text.sentences import sentences, words_of

_PAPER = (
    r"(?:paper|work|study|article|note|letter|manuscript|survey|review|thesis|dissertation|report|chapter"
    r"|research"
    r"|contribution|tutorial|perspective|talk|essay|project|proceedings?|lectures?|book|monograph|document)s?"
)
_THIS_PAPER = rf"(?:this|these|the present|the current|our) (?:[\w-]+ ){{0,2}}?{_PAPER}\b"
_MAKES = (
    r"(?:propos|introduc|present|develop|design|prov(?=e[sd]?\b)|construct|establish|deriv|report|build"
    r"|devis|releas"
    r"|contribut|formulat|creat|unveil)"
)
_WE = r"\b(?:we|i(?= [a-z])|the authors?)\b"
# The first that fits gives a sentence its worth.
_CUES = [
    (10, re.compile(rf"(?:{_WE}|\b{_THIS_PAPER}) (?:[\w,-]+ ){{0,3}}?{_MAKES}")),
    (
        9,
        re.compile(
            rf"\bhere(?:in)?,? {_WE}|\b{_THIS_PAPER}|\bour (?:main )?(?:aim|goal|purpose|objective)\b"
        ),
    ),
    (8, re.compile(rf"{_WE} \w")),
    (
        6,
        re.compile(
            r"\b(?:is|are) (?:\w+ly |here )?(?:propos|introduc|present|develop|report|investigat|studi"
            r"|deriv|prov|obtain|analy[sz]|examin|describ|measur|perform|consider|discuss|construct|review"
            r"|calculat|explor)ed\b|\b(?:is|are) (?:shown|given)\b"
        ),
    ),
    (4, re.compile(r"\bour\b|\bproposed\b|\bhere\b")),
]
# What is said on the way to the point, or after it.
_ASIDE = re.compile(
    r"^(?:further(?:more)?|moreover|additionally|in addition|finally|lastly|also|second(?:ly)?|third|next"
    r"|then|besides"
    r"|as an? (?:application|corollary|consequence|by-?product)|to (?:evaluate|validate|further|support"
    r"|facilitate))\b"
    r"|\bwe (?:also|further|then|additionally|next|hope|believe|know|have|can|need|observe|note|notice"
    r"|evaluate (?:our|the proposed|it)"
    r"|validate|hypothesi[sz]e|ask|call|say|denote|refer|assume|recently|previously)\b"
    r"|\b(?:previous|earlier|prior|recent|companion) (?:paper|work|article)s?,? we\b|\b(?:can|do|should"
    r"|could|how) we\b"
    r"|\bour (?:previous|earlier|prior|recent)\b|https?://|\?$"
)
# Leans on a sentence that the reader is not shown.
_POINTS_BACK = re.compile(
    r"\b(?:address|tackle|bridge|fill|close|solve|answer|overcome|explore|investigate|study|examine)e?s? "
    r"(?:this|these|that|both)(?: [\w-]+){0,3}\.$"
)
SHORTEST = 45
LONGEST = 450


def gist_of(abstract_html: str) -> str | None:
    """As HTML. Where no sentence says so, the first: short abstracts open with their result."""
    best, most = None, -99.0
    for place, sentence in enumerate(sentences(abstract_html)):
        # Earlier is better: what comes later is detail.
        if (head_start := -0.7 * place) + _CUES[0][0] <= most:
            break
        if (worth := _worth(words_of(sentence).lower()) + head_start) > most:
            best, most = sentence, worth
    return best


def _worth(words: str) -> int:
    worth = next((worth for worth, cue in _CUES if cue.search(words)), 0)
    worth -= 5 * bool(_ASIDE.search(words)) + 6 * bool(_POINTS_BACK.search(words))
    return worth - 2 * (not SHORTEST <= len(words) <= LONGEST) - 3 * words.endswith(":")

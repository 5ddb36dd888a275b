"""Whether a term is only a part of a longer one, by the words that stand beside it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from peer_revenue.features.discovery.rules.evidence import Mention
from peer_revenue.text.plurals import singular
from peer_revenue.text.terms import FUNCTION_WORDS

# The shares of the mentions that make a fragment, with one neighbour and with either of two. Titles must agree.
USUALLY = 0.55
NEARLY_ALWAYS = 0.8
IN_TITLES_TOO = 0.4

_WORD = r"[^\W_]+(?:\.\d+)*"
_TWO_AFTER = re.compile(rf"[- ]({_WORD})(?:[- ]({_WORD}))?")
_TWO_BEFORE = re.compile(rf"(?:({_WORD})[- ])?({_WORD})[- ]$")


def is_fragment(term: str, in_abstracts: Sequence[Mention], in_titles: Sequence[Mention]) -> bool:
    """For a term that ends in a digit, only the word before it is checked: "Otter 2" may be mostly "Otter 2 Pro"."""
    sides = [_before] if term[-1].isdigit() else [_before, _after]
    return _continues_a_compound(in_abstracts) or any(
        _has_a_fixed_neighbour(side, in_abstracts, in_titles) for side in sides
    )


def _continues_a_compound(mentions: Sequence[Mention]) -> bool:
    """As "time scaling" does, in "test-time scaling", "inference-time scaling" and "train-time scaling"."""
    return sum(one.text.endswith("-", 0, one.start) for one in mentions) > USUALLY * len(mentions)


def _has_a_fixed_neighbour(
    side: Callable[[Mention], Sequence[str]], in_abstracts: Sequence[Mention], in_titles: Sequence[Mention]
) -> bool:
    # Without titles to confirm it, a word beyond "on" or "with" is only the usual verb.
    abstracts, titles = (
        Counter(_neighbour(side(mention), reach=2 if in_titles else 1) for mention in mentions)
        for mentions in (in_abstracts, in_titles)
    )
    commonest = [word for word, count in abstracts.most_common(3) if word and count > 1]
    return any(
        sum(map(abstracts.__getitem__, words)) > share * len(in_abstracts)
        and sum(map(titles.__getitem__, words)) >= IN_TITLES_TOO * len(in_titles)
        for words, share in ((commonest[:1], USUALLY), (commonest[:2], NEARLY_ALWAYS))
    )


def _before(mention: Mention) -> Sequence[str]:
    match = _TWO_BEFORE.search(mention.text, max(0, mention.start - 50), mention.start)
    return match.groups("")[::-1] if match else ()


def _after(mention: Mention) -> Sequence[str]:
    match = _TWO_AFTER.match(mention.text, mention.end)
    # A size or a version leaves a name whole.
    return match.groups("") if match and not match[1][0].isdigit() else ()


def _neighbour(nearest_first: Sequence[str], reach: int) -> str:
    """It can look past a function word, as "tidal rewards" may always follow "learning with"."""
    words = [word.lower() for word in nearest_first[:reach]]
    return next((singular(word) for word in words if word not in FUNCTION_WORDS), "")

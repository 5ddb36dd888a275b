"""arXiv's listings carry no flag for a withdrawal: it is a new version whose comments or abstract say so.

The word alone proves little. Papers are withdrawn from conferences, drop one theorem, replace a withdrawn
version, and study withdrawal symptoms. So it must be this paper that the words withdraw.
"""

import re

_PAPER = r"(?:paper|article|submission|manuscript|preprint|work|draft|note|study|report|version)s?"
_THIS = rf"(?:this|the|our|my) (?:(?:current|present|entire|whole|arxiv) )?{_PAPER}"
_IS = r"(?:(?:has|have|is|was|being|been|be|to|will|should|must|needs?|now|hereby|therefore|\w+ly) )*"
_GONE = r"(?:withdrawn|retracted)"
_REASON = r"(?: ?[.,;:!)\]-]| ?$| (?:by|due|because|since|as|for|pending|owing|to|at|and|in|until|from)\b)"
_START = r"(?:^|[.;:!,(\[] ?|\b(?:and|so|therefore|hence) )"
# What is said of a journal or a conference, not of arXiv.
_ELSEWHERE = r"(?! (?:from (?!(?:the )?arxiv)|before (?:the )?(?:present|conference|review)))"

_NOTICE = (
    rf"(?:\bthis {_PAPER}|{_START}(?:{_THIS}|{_PAPER}|this))(?: and (?:its |the )?abstract)? {_IS}{_GONE}"
    rf"|{_START}(?:\w+ly )?{_GONE}(?={_REASON})"
    rf"|\b(?:withdraw(?:s|n|ing)?|retract(?:s|ing)?|withdrawal of) {_THIS}(?! of\b)"
)
_IN_ABSTRACT = re.compile(rf"(?:{_NOTICE})\b{_ELSEWHERE}")
_IN_COMMENTS = re.compile(
    rf"(?:{_NOTICE}"
    rf"|\bit (?!was){_IS}{_GONE}"
    rf"|\b(?:withdraw(?:n|ing)?|retract) it"
    rf"|(?:{_START}|\b(?:to|we|i) )withdraw(?:al|ing)?(?={_REASON})"
    rf"|\b(?:request\w*|reasons? for|apply(?:ing)? for) (?:a |the |its |for )?withdrawal|\bwithdrawal request\w*"
    rf")\b{_ELSEWHERE}"
)
# A notice comes first in an abstract. Further in, the word is the paper's subject.
ABSTRACT_OPENING = 120


def is_withdrawn(comments: str | None, abstract: str, *, replaced: bool) -> bool:
    if not replaced:
        return False
    notice = _IN_ABSTRACT.search(_plain(abstract[: 2 * ABSTRACT_OPENING]))
    return bool((notice and notice.start() < ABSTRACT_OPENING) or _IN_COMMENTS.search(_plain(comments or "")))


def _plain(text: str) -> str:
    return " ".join(text.lower().split())

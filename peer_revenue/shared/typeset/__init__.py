"""Turns what authors typed into HTML with MathML, and into plain Unicode. See docs/typesetting.md."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from peer_revenue.shared.typeset import markup, unicode
from peer_revenue.shared.typeset.control import read_blocks
from peer_revenue.shared.typeset.highlights import Mention, highlights
from peer_revenue.shared.typeset.pieces import OBJECT

# Stored with each paper. Raise it with any change that old papers should be typeset again for.
VERSION = 1

# Takes a text's `prose`, and gives (start, end, ticker) for every mention. Different tickers may overlap.
Finder = Callable[[str], Iterable[Mention]]

_TEX_IN_NAME = re.compile(r"""[\\{}$~"'`]|--|  """)
_BARE_UMLAUT = re.compile(r'(?<=[^\W\d_])"(?=[aou][a-z])')


@dataclass(frozen=True)
class Typeset:
    html: str
    counts: dict[str, int]  # mentions of each ticker, in order of first mention


def typeset(source: str, find: Finder | None = None) -> Typeset:
    """An abstract, a title or a comment as an HTML fragment, with what `find` finds highlighted."""
    blocks = read_blocks(source)
    text = markup.running_text(blocks) if find else ""
    mentions = sorted(
        (mention for mention in (find(text) if find else ()) if OBJECT not in text[mention[0] : mention[1]]),
        key=lambda mention: (mention[0], -mention[1]),
    )
    html = markup.html(blocks, highlights(mentions, len(text)))
    return Typeset(html, dict(Counter(ticker for _, _, ticker in mentions)))


def prose(source: str) -> str:
    """The text that a finder is given: a line to a paragraph, and U+FFFC for each formula or link."""
    return markup.running_text(read_blocks(source))


def plain(source: str) -> str:
    """One line of Unicode, for page titles and feeds."""
    return unicode.line(read_blocks(source))


def plain_name(source: str) -> str:
    """An author's name in Unicode."""
    if source.isascii() and source.isprintable() and not _TEX_IN_NAME.search(source):
        return source.strip()
    # Submission forms lose the backslash of G\"odel often enough to matter, and a name has no other use for it.
    return plain(_BARE_UMLAUT.sub(r'\\"', source)).replace("{", "").replace("}", "")

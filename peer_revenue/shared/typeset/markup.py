"""Writes blocks as HTML, with their highlights."""

import re
from collections import deque
from functools import reduce
from html import escape
from itertools import groupby

from peer_revenue.shared.typeset.highlights import Highlight
from peer_revenue.shared.typeset.mathml import mathml
from peer_revenue.shared.typeset.nesting import nested, shared
from peer_revenue.shared.typeset.pieces import OBJECT, Block, Formula, Inline, Tags, Text

_BETWEEN_BLOCKS = "\n"
_UNBROKEN = 'span class="nobr"'
_WORD_START = re.compile(r"[^\s/–—-]{0,12}(?:-(?=\w))?")
_WORD_END = re.compile(r"(?<![^\s/–—-])[^\s/–—-]{1,12}$")
_PUNCTUATION = ".,;:"


def running_text(blocks: list[Block]) -> str:
    return _BETWEEN_BLOCKS.join(_text(block) for block in blocks)


def html(blocks: list[Block], highlights: list[Highlight]) -> str:
    """`highlights` are placed by their offsets in `running_text`."""
    waiting = deque(highlights)
    bodies = []
    offset = 0
    for block in blocks:
        pieces, offset = _highlighted(block.pieces, offset, waiting)
        bodies.append((block.list_tag, _line(pieces)))
        offset += len(_BETWEEN_BLOCKS)
    if len(bodies) == 1 and not bodies[0][0]:
        return bodies[0][1]
    parts = []
    for list_tag, group in groupby(bodies, key=lambda body: body[0]):
        tag = "li" if list_tag else "p"
        joined = "\n".join(f"<{tag}>{body}</{tag}>" for _, body in group)
        parts.append(f"<{list_tag}>{joined}</{list_tag}>" if list_tag else joined)
    return "\n".join(parts)


def _text(block: Block) -> str:
    return "".join([piece.text if isinstance(piece, Text) else OBJECT for piece in block.pieces])


def _highlighted(pieces: list[Inline], at: int, waiting: deque[Highlight]) -> tuple[list[Inline], int]:
    """`pieces`, which start at offset `at`, with their marks; and the offset after them."""
    done: list[Inline] = []
    inside: list[Text] = []
    for piece in pieces:
        if not isinstance(piece, Text):
            done.append(piece)
            at += 1
            continue
        start, end = at, at + len(piece.text)
        while waiting and waiting[0].start < end and at < end:
            first, last = max(waiting[0].start, at), min(waiting[0].end, end)
            if first > at:
                done.append(Text(piece.text[at - start : first - start], piece.tags))
            inside.append(Text(piece.text[first - start : last - start], piece.tags))
            at = last
            if last == waiting[0].end:
                done += _marked(inside, waiting.popleft())
                inside = []
        if at < end:
            done.append(Text(piece.text[at - start :], piece.tags))
        at = end
    if inside:
        # A mark cannot span paragraphs, so it holds the part of its phrase that is in the first.
        done += _marked(inside, waiting.popleft())
    return done, at


def _marked(phrase: list[Text], highlight: Highlight) -> list[Text]:
    """One mark for the whole phrase: emphasis that covers only part of it is closed and opened again."""
    outer = reduce(shared, (word.tags for word in phrase))
    marked = [Text(word.text, (*outer, highlight.tag, *word.tags[len(outer) :])) for word in phrase]
    return [*marked, Text("", outer)]


def _line(pieces: list[Inline]) -> str:
    fragments: list[tuple[Tags, str]] = []
    pieces = list(pieces)
    for index, piece in enumerate(pieces):
        if isinstance(piece, Text):
            fragments.append((piece.tags, escape(piece.text, quote=False)))
        elif isinstance(piece, Formula):
            fragments.append((piece.tags, _formula(piece)))
        elif piece.url:
            link = f'<a href="{escape(piece.url)}" rel="nofollow">{_line(piece.label)}</a>'
            fragments.append((piece.tags, link))
        else:
            fragments.append((piece.tags, _line(piece.label)))
    return nested(fragments)


def _formula(formula: Formula) -> str:
    converted = mathml(formula.tex, formula.display)
    return converted or f'<code class="tex-source">{escape(formula.written, quote=False)}</code>'

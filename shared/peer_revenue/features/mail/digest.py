"""What one mail says."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Self

from peer_revenue import typeset
from peer_revenue.features.results.looks import Seen
from peer_revenue.features.results.wording import Sentence
from peer_revenue.papers.paper import Paper

NAMED_AUTHORS = 3
LONGEST_TITLE, LONGEST_OPENING = 300, 280


class MailedPaper(NamedTuple):
    """In plain Unicode, as mail clients draw no MathML."""

    id: str
    title: str
    byline: str
    opening: str = ""
    note: str = ""

    @classmethod
    def of(cls, paper: Paper) -> Self:
        names = ", ".join(paper.names[:NAMED_AUTHORS]) + (
            " et al." if len(paper.authors) > NAMED_AUTHORS else ""
        )
        return cls(
            paper.id,
            _cut(paper.title_plain, LONGEST_TITLE),
            _cut(names, LONGEST_TITLE),
            _cut(typeset.plain(paper.abstract), LONGEST_OPENING),
        )


class Section(NamedTuple):
    heading: str
    papers: list[MailedPaper]
    # The words and the path of a link to the rest.
    more: tuple[str, str] | None = None


@dataclass(frozen=True)
class Digest:
    since: date
    until: date
    sections: list[Section] = field(default_factory=list)
    # The player's result and standing, and where the next mail's should start.
    result: list[Sentence] = field(default_factory=list)
    seen: Seen | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.sections or self.result)


def _cut(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most].rpartition(' ')[0] or line[:most]} …"

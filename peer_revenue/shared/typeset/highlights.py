"""Chooses which mentions are highlighted, so that the marks account for every one that is counted."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape

Mention = tuple[int, int, str]


@dataclass
class Highlight:
    start: int
    end: int
    ticker: str
    also: list[str] = field(default_factory=list)  # one entry for each mention that this one displaced

    @property
    def tag(self) -> str:
        also = f' data-also="{escape(" ".join(self.also))}"' if self.also else ""
        return f'mark data-ticker="{escape(self.ticker)}"{also}'


def highlights(mentions: Iterable[Mention], length: int) -> list[Highlight]:
    """In order, and never overlapping: the longer mention wins, and then the earlier."""
    chosen = []
    owners: list[Highlight | None] = [None] * length
    for start, end, ticker in sorted(mentions, key=lambda mention: (mention[0] - mention[1], mention)):
        # An owner is at least as long as this mention, so any that overlaps it covers one of its ends.
        if owner := owners[start] or owners[end - 1]:
            owner.also.append(ticker)
        else:
            chosen.append(Highlight(start, end, ticker))
            owners[start:end] = [chosen[-1]] * (end - start)
    return sorted(chosen, key=lambda highlight: highlight.start)

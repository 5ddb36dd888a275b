"""Whether a would-be word is one that the market already has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from peer_revenue.features.discovery.rules.evidence import Mention
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import Word
from peer_revenue.text.folding import fold
from peer_revenue.text.plurals import singular
from peer_revenue.text.terms import tokens_of


class ExistingWords:
    def __init__(self, indexes: Mapping[Word, float], added_this_year: Iterable[Word] = ()) -> None:
        self.added_this_year = list(added_this_year)
        self.words = {word.ticker: word for word in indexes}
        self._indexes = indexes
        self._matcher = Matcher(self.words.values())
        self._owners = {_key(form): word.ticker for word in self.words.values() for form in word.forms}

    def and_also(self, indexes: Mapping[Word, float]) -> "ExistingWords":
        """As if these had been added today."""
        return ExistingWords({**self._indexes, **indexes}, [*self.added_this_year, *indexes])

    def owner(self, phrase: str) -> str | None:
        """The ticker that has this form, whatever the case, accents, number and hyphens."""
        return self._owners.get(_key(phrase))

    def spell(self, tokens: Sequence[str]) -> bool:
        """Whether existing words, end to end, make the whole phrase: "LLM agents"."""
        return not tokens or any(
            self.owner(" ".join(tokens[:cut])) and self.spell(tokens[cut:])
            for cut in range(1, len(tokens) + 1)
        )

    def twin(self, mentions: Sequence[Mention], per_thousand: float) -> str | None:
        """The existing word that most of these mentions are part of, or that they are a fifth of.

        "Machine unlearning" is UNLRN again, but "diffusion language model" is a small part of LANG.
        """
        inside, overlapped = Counter[str](), Counter[str]()
        for mention in mentions:
            offset = max(0, mention.start - 80)
            start, end = mention.start - offset, mention.end - offset
            nearby = self._matcher.find(mention.text[offset : mention.end + 80])
            inside.update({ticker for low, high, ticker in nearby if low <= start and end <= high})
            overlapped.update({ticker for low, high, ticker in nearby if low < end and start < high})
        for ticker in sorted(ticker for ticker, count in overlapped.items() if count > len(mentions) / 2):
            if inside[ticker] > len(mentions) / 2 or per_thousand > self._indexes[self.words[ticker]] / 5:
                return ticker
        return None


def _key(phrase: str) -> str:
    return "".join(map(singular, tokens_of(fold(phrase))))

"""How much one request may look for. Work is counted in ordinary words, so a limit holds for an archive of any size."""

from collections.abc import Iterator

from peer_revenue.errors import Invalid
from peer_revenue.search.query import ByAuthor, CloseTo, Phrase, Query, Starred, Term, Typed
from peer_revenue.search.translation import IndexLexicon
from peer_revenue.text.plurals import singular

# For what is typed in one box, for all that a reader watches, and for that with their keywords.
A_SEARCH, WATCHED, INTERESTS = 400, 800, 2500
# What a word counts for besides if every paper has it: alone, and in a phrase, where its places must be read.
EVERYWHERE_ALONE, EVERYWHERE_IN_A_PHRASE = 2, 12
# A start of fewer letters than this is shared by thousands of words.
SHORT_START, FOR_A_SHORT_START, FOR_A_START, FOR_AN_AUTHOR = 4, 20, 3, 2
FOR_A_QUESTION, FOR_PASTED_TEXT = 30, 5
# In an index of fewer papers, no word is costly.
FEW_PAPERS = 50_000


class Allowance:
    def __init__(self, limit: int, lexicon: IndexLexicon) -> None:
        self._limit, self._lexicon, self.spent = limit, lexicon, 0.0
        self._paid: set[Term] = set()

    def spend(self, term: Term) -> None:
        """Refuses before the work is done. What is asked for again is free."""
        if isinstance(term, Query):
            for group in (*term.groups, term.excluded):
                for one in group:
                    self.spend(one)
        if term not in self._paid:
            for effort in self._efforts(term):
                self.spent += effort
                if self.spent > self._limit:
                    sentence = (
                        f"That is too much to look for at once. The limit is {self._limit:,} words, where a star "
                        "or a phrase of very common words counts as 20 or more. Leave some out."
                    )
                    raise Invalid("query_too_costly", sentence, limit=self._limit)
            self._paid.add(term)

    def spend_apart(self, term: Term, *, or_skip: bool = False) -> bool:
        """For one that is searched by itself, so nothing in it is free. Returns whether there was enough left."""
        before, self._paid = self.spent, set()
        try:
            self.spend(term)
        except Invalid:
            if not or_skip:
                raise
            self.spent = before
            return False
        return True

    def _efforts(self, term: Term) -> Iterator[float]:
        match term:
            case Phrase(words):
                yield len(words)
                papers = min(self._lexicon.papers_with((singular(word),)) for word in words)
                share = papers / max(self._lexicon.searcher.num_docs, FEW_PAPERS)
                yield share * (EVERYWHERE_IN_A_PHRASE * len(words) if words[1:] else EVERYWHERE_ALONE)
            case Starred():
                for star in term.stars:
                    yield FOR_A_SHORT_START if star.index("*") < SHORT_START else FOR_A_START
                for phrase in term.phrases(self._lexicon.words_like):
                    yield from self._efforts(phrase)
            case Typed():
                yield FOR_PASTED_TEXT
            case CloseTo():
                yield FOR_A_QUESTION
            case ByAuthor(name):
                yield max(len(name.parts), FOR_AN_AUTHOR)

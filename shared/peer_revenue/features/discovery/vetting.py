"""Puts a proposed phrase through discovery's tests, all but that of a burst."""

from collections.abc import Sequence
from decimal import Decimal

from peer_revenue.errors import Rejected
from peer_revenue.features.discovery.proposals import Proposal
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules import opening
from peer_revenue.features.discovery.rules.evidence import Declined
from peer_revenue.features.discovery.rules.nomination import check_size
from peer_revenue.features.discovery.rules.review import review_proposal
from peer_revenue.features.discovery.rules.subject import new_family
from peer_revenue.market.bursts import RECENT_LISTINGS
from peer_revenue.market.money import four_places
from peer_revenue.market.quote import DORMANT_BELOW
from peer_revenue.market.word import Word
from peer_revenue.text.folding import matchable
from peer_revenue.text.terms import term_of


def vet(window: RecentPapers, phrase: str, waiting: Sequence[Proposal] = ()) -> tuple[Word, Decimal]:
    """The word that the phrase would be, and about where it would open. Raises `Rejected` with the reason."""
    try:
        return _vet(window, phrase, waiting)
    except Declined as reason:
        sentence = f"“{phrase}” cannot be added: {reason}."
        raise Rejected(reason.code, sentence, field="phrase", **reason.figures) from reason


def _vet(window: RecentPapers, phrase: str, waiting: Sequence[Proposal]) -> tuple[Word, Decimal]:
    existing = window.existing.and_also({proposal.word: float(proposal.index) for proposal in waiting})
    family = new_family(term_of(matchable(phrase)), window.thesaurus, existing)
    # A term has lost its apostrophes, which the index reads in its own way.
    phrases = [phrase, *family.terms]
    check_size(window.count(phrases))
    word = review_proposal(family, window.texts(phrases, RECENT_LISTINGS), window.totals, existing)
    index = opening.for_proposal(window.count(word.forms), window.totals)
    if index < DORMANT_BELOW:
        raise Declined(f"it would be dormant, with an index under {DORMANT_BELOW}", "word_dormant")
    return word, four_places(Decimal(index))

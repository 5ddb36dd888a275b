"""A player proposes a word. It is judged at once, and waits for the next settlement."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import islice

from peer_revenue.accounts import throttle
from peer_revenue.accounts.account import Account, read_account
from peer_revenue.clock import must_wait
from peer_revenue.errors import Forbidden, Rejected, TooMany
from peer_revenue.features.discovery.new_words import (
    OwnProposal,
    OwnProposals,
    Proposal,
    WaitingProposals,
    read_own_proposals,
    read_waiting,
)
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules import opening
from peer_revenue.features.discovery.rules.evidence import Declined
from peer_revenue.features.discovery.rules.naming import is_name, mentions_of
from peer_revenue.features.discovery.rules.review import check_not_too_common, new_family, review_proposal
from peer_revenue.market.bursts import RECENT_LISTINGS
from peer_revenue.market.money import four_places
from peer_revenue.market.quote import DORMANT_BELOW
from peer_revenue.market.typed import clean_phrase
from peer_revenue.market.word import Word
from peer_revenue.papers.calendar import Calendar, read_calendar
from peer_revenue.store.base import Action, Store
from peer_revenue.store.files import Files
from peer_revenue.store.retry import retried
from peer_revenue.text.folding import matchable
from peer_revenue.text.terms import term_of

WAIT = timedelta(days=7)
A_NIGHT = 3
# Every word is settled every night, even a dormant or a hidden one. Discovery has a few more places of its own.
MOST_WORDS = 2000
# A refusal costs the player nothing, and the site up to a few thousand reads.
TRIES = throttle.Limit("proposals", "tries at proposing", 20, 3600)
PREVIEWS = throttle.Limit("previews", "previews of words", 40, 3600)
# When to ask again, while the time of the next settlement is not known.
RETRY_SECONDS = 3600


def propose(
    store: Store, files: Files | None, account_id: str, text: str, now: datetime
) -> tuple[Proposal, bool]:
    """Also returns whether it is new. A request that is repeated after a lost reply gets the same proposal."""
    phrase = clean_phrase(text)
    read_calendar(store).require_writable()
    throttle.spend(store, TRIES, account_id, now)
    return _propose(store, files, account_id, phrase, now)


def preview(store: Store, files: Files | None, account_id: str, text: str, now: datetime) -> Word:
    """The word that `propose` would add, or its refusal."""
    phrase = clean_phrase(text)
    read_calendar(store).require_writable()
    throttle.spend(store, PREVIEWS, account_id, now)
    return _judge(store, files, account_id, phrase, now)[0].word


@retried
def _propose(
    store: Store, files: Files | None, account_id: str, phrase: str, now: datetime
) -> tuple[Proposal, bool]:
    proposal, writes = _judge(store, files, account_id, phrase, now)
    if writes:
        store.write(writes)
    return proposal, bool(writes)


def _judge(
    store: Store, files: Files | None, account_id: str, phrase: str, now: datetime
) -> tuple[Proposal, list[Action]]:
    """The proposal, and the writes that make it unless it is waiting already."""
    account, own = read_account(store, account_id), read_own_proposals(store, account_id)
    calendar, waiting = read_calendar(store), read_waiting(store)
    if repeated := _repeated(phrase, own, waiting):
        return repeated, []
    _check_account(account, own, now)
    if not calendar.settled:
        raise Rejected("no_history", "No listing has settled yet, so no paper has used any phrase.")
    window = RecentPapers(store, files, calendar)
    _check_room(calendar, len(window.stocks), len(waiting.proposals), now)
    word, index = vet(window, phrase, waiting.proposals)
    waiting.proposals.append(Proposal(word=word, account_id=account_id, after=calendar.settled, index=index))
    own.proposals.append(OwnProposal(phrase=phrase, proposed=now))
    return waiting.proposals[-1], [waiting.put(), own.put(), account.unchanged(), calendar.unchanged()]


def _repeated(phrase: str, own: OwnProposals, waiting: WaitingProposals) -> Proposal | None:
    if not own.proposals or term_of(own.proposals[-1].phrase) != term_of(phrase):
        return None
    return next((one for one in reversed(waiting.proposals) if one.account_id == own.account_id), None)


def _check_account(account: Account, own: OwnProposals, now: datetime) -> None:
    if account.state != "active":
        raise Forbidden(
            f"account_{account.state}", f"This account is {account.state}, and cannot propose a word."
        )
    if own.proposals and must_wait(allowed := own.proposals[-1].proposed + WAIT, now, WAIT):
        raise TooMany(
            "weekly_limit",
            f"You can propose one word a week. Your next can come on {allowed.day} {allowed:%B at %H:%M %Z}.",
            int((allowed - now).total_seconds()) + 1,
            limit=1,
        )


def _check_room(calendar: Calendar, words: int, waiting: int, now: datetime) -> None:
    if words + waiting >= MOST_WORDS:
        raise Rejected(
            "market_full",
            f"The market has {MOST_WORDS:,} words, and takes no more proposals.",
            limit=MOST_WORDS,
        )
    if waiting >= A_NIGHT:
        until_close = int((calendar.open_until - now).total_seconds()) if calendar.open_until else 0
        raise TooMany(
            "nightly_limit",
            f"{A_NIGHT} words can be proposed for each settlement, and the next has them. Try again after it.",
            max(0, until_close) + RETRY_SECONDS,
            limit=A_NIGHT,
        )


def vet(window: RecentPapers, phrase: str, waiting: Sequence[Proposal] = ()) -> tuple[Word, Decimal]:
    """Puts it through discovery's tests, all but that of a burst. Raises `Rejected` with the reason.

    Returns the word that the phrase would be, and about where it would open.
    """
    existing = window.existing.and_also({proposal.word: float(proposal.index) for proposal in waiting})
    term, judged = term_of(matchable(phrase)), f"“{phrase}”"
    meant = window.thesaurus.family(term)
    is_phrase = bool(meant and term in meant.phrases) or _is_an_ordinary_word(window, term)
    if meant and not is_phrase:
        judged += f", taken as “{max(sorted(meant.phrases), key=window.recent_terms.__getitem__)}”,"
    try:
        family = new_family(term, window.thesaurus, existing, is_phrase=is_phrase)
        # A term has lost its apostrophes, which the index reads in its own way.
        phrases = [phrase, *family.terms]
        check_not_too_common(window.count(phrases))
        word = review_proposal(family, window.texts(phrases, RECENT_LISTINGS), window.totals, existing, term)
        index = opening.for_proposal(window.count(word.forms), window.totals)
        if index < DORMANT_BELOW:
            raise Declined(f"it would be dormant, with an index under {DORMANT_BELOW}", "word_dormant")
    except Declined as reason:
        raise Rejected(
            reason.code, f"{judged} cannot be added: {reason}.", field="phrase", **reason.figures
        ) from reason
    return word, four_places(Decimal(index))


def _is_an_ordinary_word(window: RecentPapers, term: str) -> bool:
    """As "drift" is, though a few papers call their method DRIFT."""
    mentions = mentions_of(term, (paper.abstract for paper in islice(window.papers([term]), 100)))
    papers = {one.text: is_name(one.written) for one in mentions}
    return sum(papers.values()) < len(papers) / 2

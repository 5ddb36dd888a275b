"""The words added since launch, each with the reason for it, and the proposals that wait to be added."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from pydantic import Field

from peer_revenue.accounts.account import Account, personal_key
from peer_revenue.market.bursts import Share
from peer_revenue.market.word import Word
from peer_revenue.model import Model
from peer_revenue.papers.stocks import Stock
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record

NEW_WORDS = "new-listing"


class Cause(Model):
    id: str
    # Plain Unicode, as it stood on the day that the word was added.
    title: str
    announced: date


class NewWord(Record):
    KEY = Key(NEW_WORDS, "{day}.{ticker}")
    day: date
    ticker: str
    name: str
    by_hand: bool
    opening_index: Decimal
    # The rate that was expected of it, before any correction. None for a word added by hand.
    forecast: float | None = None
    # Its papers in the 20 listings up to `day`, and in up to 100 before those.
    recent: Share
    before: Share
    # How many independent author groups wrote the recent papers.
    groups: int
    causes: list[Cause]
    # Whether its history and its earlier papers are all in place.
    filled: bool = False
    # The id of the account that proposed it. Its handle is looked up on reading, so it goes with the account.
    proposer: str | None = None
    proposed_by: str | None = Field(default=None, exclude=True)
    hidden: bool = False

    @property
    def discovered(self) -> bool:
        return not (self.by_hand or self.proposer)


def read_new_words(
    store: Store, limit: int = 20, cursor: str | None = None
) -> tuple[list[NewWord], str | None]:
    """Newest first, without hidden words, and the cursor of the next page."""
    items = store.query(NEW_WORDS, high=cursor or None, reverse=True, limit=limit + 1)
    shown = [word for word in map(NewWord.of, items[:limit]) if not word.hidden]
    return _with_handles(store, shown), items[limit].key.sk if items[limit:] else None


def why_added(store: Store, stock: Stock) -> NewWord | None:
    word = NewWord.find(store, stock.listed, stock.ticker) if stock.listed else None
    return _with_handles(store, [word])[0] if word else None


def _handles_of(store: Store, account_ids: Iterable[str]) -> dict[str, str]:
    """By id, for the accounts that are neither deleted nor suspended."""
    keys = set(map(Account.key_of, account_ids))
    accounts = Account.get_many(store, keys).values() if keys else ()
    return {account.id: account.handle for account in accounts if account.state == "active"}


def _with_handles(store: Store, words: list[NewWord]) -> list[NewWord]:
    handles = _handles_of(store, [word.proposer for word in words if word.proposer])
    for word in words:
        word.proposed_by = handles.get(word.proposer or "")
    return words


class Proposal(Model):
    word: Word
    account_id: str
    # The listing that had last settled. The word is added after the next.
    after: date
    # As its papers gave it then.
    index: Decimal
    # The operator has hidden it already. It is added all the same, so that nobody proposes it again.
    hidden: bool = False


class WaitingProposals(Record):
    KEY = Key("discovery", "proposals")
    # Oldest first.
    proposals: list[Proposal] = []

    def announced(self, store: Store) -> list[tuple[Word, str | None]]:
        """Each with its proposer's handle. They are public, so that the proposer knows no more than anyone."""
        shown = [proposal for proposal in self.proposals if not proposal.hidden]
        handles = _handles_of(store, [proposal.account_id for proposal in shown])
        return [(proposal.word, handles.get(proposal.account_id)) for proposal in shown]


class OwnProposal(Model):
    phrase: str
    proposed: datetime


class OwnProposals(Record):
    KEY = personal_key("{account_id}", "proposals")
    account_id: str
    # Oldest first.
    proposals: list[OwnProposal] = []


def read_waiting(store: Store) -> WaitingProposals:
    return WaitingProposals().load(store)


def read_own_proposals(store: Store, account_id: str) -> OwnProposals:
    return OwnProposals(account_id=account_id).load(store)

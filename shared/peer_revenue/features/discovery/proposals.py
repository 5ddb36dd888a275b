"""Players' proposals: those that wait for the next settlement, and each account's own."""

from datetime import date, datetime
from decimal import Decimal

from peer_revenue.accounts.account import personal_key
from peer_revenue.features.discovery.new_words import handles_of
from peer_revenue.market.word import Word
from peer_revenue.model import Model
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record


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
        handles = handles_of(store, [proposal.account_id for proposal in shown])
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

"""Proposing a word, and the proposals that wait for the next settlement."""

from typing import Annotated

from pydantic import Field

from peer_revenue.features.discovery.new_words import read_waiting
from peer_revenue.features.discovery.proposing import A_NIGHT, propose
from peer_revenue.runtime import current
from peer_revenue.web.api import ANY_ORIGIN, Body, Reply, View
from peer_revenue.web.auth import caller


class ProposalRequest(Body):
    phrase: Annotated[str, Field(max_length=200)]


class ProposalView(View):
    ticker: str = Field(description="It changes only if another word takes it first.")
    name: str
    forms: list[str]
    field: str
    proposed_by: str | None = Field(description="Null once the account is deleted or suspended.")


class ProposalsView(View):
    proposals: list[ProposalView]
    places_left: int = Field(description="How many more the next settlement can take.")


def propose_word(body: ProposalRequest) -> Reply[ProposalView]:
    """Propose a word, to be added at the next settlement."""
    account, runtime = caller().account, current()
    proposal, is_new = propose(runtime.store, runtime.files, account.id, body.phrase, runtime.clock())
    return Reply(ProposalView.of(proposal.word, proposed_by=account.handle), 201 if is_new else 200)


def list_proposals() -> Reply[ProposalsView]:
    """The words that the next settlement will add."""
    store = current().store
    waiting = read_waiting(store)
    views = [ProposalView.of(word, proposed_by=handle) for word, handle in waiting.announced(store)]
    places_left = A_NIGHT - len(waiting.proposals)
    return Reply(ProposalsView(proposals=views, places_left=places_left), headers=ANY_ORIGIN)

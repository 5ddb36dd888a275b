from dataclasses import dataclass

import pytest

from peer_revenue.accounts.account import Account
from peer_revenue.accounts.tokens import new_session
from peer_revenue.features.trading.membership import open_account
from peer_revenue.market.portfolio import Portfolio
from tests.support.world import World, entry, few_words, listing

PAPER, OTHER_PAPER = "2508.00001", "hep-th/9711200"


def player(world, handle):
    """A signed-in account without a password, whose hash would be most of these tests' time."""
    account = Account(id=f"id-{handle}", handle=handle, portfolio=Portfolio())
    token, session = new_session(account, world.now)
    open_account(world.store, account, world.now, session)
    return token


@dataclass
class Club:
    world: World
    id: str
    invite: str
    owner: str

    def join(self, handle, token=None):
        token = token or player(self.world, handle)
        assert self.world.api("POST", "/labs/joins", {"invite": self.invite}, token).status == 201
        return token

    def send(self, token, method, path="", **body):
        return self.world.api(method, f"/labs/{self.id}{path}", body or None, token)

    def read(self, token=None):
        return self.world.get(f"/labs/{self.id}", token or self.owner)


@pytest.fixture
def lab(world, monkeypatch):
    """Ada's, on a market with $RSNG at 120 and $MEM at 200."""
    few_words(monkeypatch)
    known = [entry(id=PAPER, title="Gossip in $O(n)$ rounds"), entry(id=OTHER_PAPER, title="Large N")]
    world.settle([*listing(world.next_day, 23, reasoning=3, memory=5), *known])
    owner = player(world, "ada")
    made = world.api("POST", "/labs", {"name": "Kelp Group"}, owner).json
    return Club(world, made["id"], made["invite"], owner)

"""For a long run:

PEER_REVENUE_SIMULATE=100000 make test ARGS="tests/features/trading/simulation/test_community.py -s"
"""

import logging
import os
import random
from collections import Counter
from dataclasses import replace

import pytest

from peer_revenue.features.discovery.new_words import WaitingProposals
from peer_revenue.features.labs import membership
from peer_revenue.features.labs.lab import Lab
from peer_revenue.features.library.stored import LibrarySummary
from peer_revenue.features.mail.subscription import Subscription
from peer_revenue.store.base import Check
from peer_revenue.store.record import Record
from tests.features.trading.simulation.community import Community
from tests.features.trading.simulation.referee import Breach
from tests.support.world import few_words

NIGHTS, A_NIGHT = 4, 400
SEEDS = range(int(os.environ.get("PEER_REVENUE_SIMULATE", 3200)) // (NIGHTS * A_NIGHT))


@pytest.fixture(autouse=True)
def _quick(monkeypatch, caplog):
    few_words(monkeypatch, "RSNG")
    monkeypatch.setattr("peer_revenue.store.retry.time.sleep", lambda _: None)
    # Labs are walked in the order of their ids, which must repeat too.
    ids = random.Random(0)
    monkeypatch.setattr("secrets.token_hex", lambda size: ids.randbytes(size).hex())
    caplog.set_level(logging.CRITICAL, "peer_revenue")


def test_nothing_is_lost_doubled_or_left_behind_through_faults_and_races():
    events = Counter()
    for seed in SEEDS:
        try:
            events += Community(seed).run(NIGHTS, A_NIGHT)
        except Breach as breach:
            raise AssertionError(f"seed {seed}: {breach}") from breach
    print(dict(events))
    assert {"digests", "words added", "papers listed", "accounts deleted", "Killed after"} <= set(events)


def ignores_a_race_on_a_library(patch):
    patch.setattr(LibrarySummary, "put", lambda self: replace(Record.put(self), expect=None))


def forgets_proposals(patch):
    patch.setattr(WaitingProposals, "put", WaitingProposals.delete)


def ignores_a_removal(patch):
    patch.setattr(Lab, "unchanged", lambda self: Check(self.key._replace(sk="absent"), 0))


def forgets_keys(patch):
    patch.setattr(membership, "digest_of", lambda _: membership.new_secret())


def ignores_a_claim(patch):
    patch.setattr(Subscription, "is_due", lambda self, day: self.covered < day)


@pytest.mark.parametrize(
    ("plant", "actors", "breach"),
    [
        (ignores_a_race_on_a_library, "save unsave", "library"),
        (forgets_proposals, "propose order", "propos"),
        (ignores_a_removal, "make_lab join_lab use_list remove_member", "outsider"),
        (forgets_keys, "make_lab remove_member", "two labs"),
        (ignores_a_claim, "subscribe confirm mail price", "twice"),
    ],
)
def test_a_planted_bug_is_found(plant, actors, breach, monkeypatch):
    """Among fewer actors, where that is quick."""
    plant(monkeypatch)
    with pytest.raises(Breach, match=breach):
        for seed in range(4):
            Community(seed, actors.split()).run(NIGHTS, A_NIGHT // 2)

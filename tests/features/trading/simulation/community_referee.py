"""What must hold of libraries, labs, proposals and mail: at each write, and once all has come to rest."""

from collections import Counter, defaultdict

from peer_revenue.features.discovery.new_words import read_new_words
from peer_revenue.features.labs.journal_club import Suggestion
from peer_revenue.features.labs.lab import LABS, Lab, find_lab, read_own_labs
from peer_revenue.features.labs.league import read_honours
from peer_revenue.features.library.stored import read_summary, saved_ids
from peer_revenue.features.mail.subscription import Subscription
from peer_revenue.features.trading.audit import run_audit
from peer_revenue.papers.calendar import read_calendar
from tests.features.trading.simulation.referee import require, written


def people_in(suggestion):
    return {suggestion.added_by, *suggestion.votes} - {None}


class CommunityReferee:
    def __init__(self, memory):
        self.memory, self.events = memory, Counter()
        self.saved, self.proposals, self.people = defaultdict(list), {}, defaultdict(set)
        self.deleted, self.confirmed, self.digests = set(), set(), set()

    def committed(self, actions):
        for one in written(actions, Suggestion, "lab#", "paper#"):
            lab, new = find_lab(self.memory, one.lab_id), people_in(one) - self.people[one.key]
            require(lab and new <= lab.members.keys(), "an outsider wrote on a lab's list")
            self.people[one.key] = people_in(one)
        for lab in written(actions, Lab, "lab#", "-"):
            if any(action.key.pk == LABS for action in actions):
                owned = [
                    one.name for one in read_own_labs(self.memory, lab.owner)[1] if one.owner == lab.owner
                ]
                require(owned.count(lab.name) == 1, "one request made two labs")

    def proposed(self, proposal):
        require(
            self.proposals.setdefault(proposal.word.name, proposal) == proposal, "a word has two proposers"
        )

    def mailed(self, email, day):
        require(email in self.confirmed, "a digest went to an unconfirmed address")
        require((digest := (email.partition("-")[0], day)) not in self.digests, "a digest was sent twice")
        self.digests.add(digest)
        self.events["digests"] += 1

    def check_the_end(self):
        items, settled = list(self.memory.scan()), read_calendar(self.memory).settled
        for item in items:
            if item.key.pk.removeprefix("personal#") in self.deleted:
                require(False, f"a deleted account kept {item.key.sk}")
            if item.key.sk == "digest" and (subscription := Subscription.of(item)).state == "on":
                require(subscription.covered == settled, "a subscriber was passed over")
        for player in self.saved.keys() - self.deleted:
            ids, parts = saved_ids(self.memory, player), read_summary(self.memory, player).parts.values()
            require(sorted(ids) == sorted(self.saved[player]), "a library differs")
            require(len(ids) == sum(part.papers for part in parts), "a library is miscounted")
        for lab_id in {item.key.pk[4:] for item in items if item.key.pk.startswith("lab#")}:
            self._check_lab(lab_id, settled)
        self._check_proposals()
        require(not run_audit(self.memory).differences, "the audit found a difference")
        self.events.update({"accounts deleted": len(self.deleted), "words added": len(self.proposals)})

    def _check_lab(self, lab_id, settled):
        require(lab := find_lab(self.memory, lab_id), "a deleted lab left something")
        require(lab.owner in lab.members and self.deleted.isdisjoint(lab.members), "a lab has a ghost")
        for member in lab.members:
            require(lab in read_own_labs(self.memory, member)[1], "a member cannot find their lab")
        listed = list(map(Suggestion.of, self.memory.query(lab.key.pk, low="paper#")))
        require(
            sorted(lab.papers + lab.taken_off) == [one.paper_id for one in listed], "a lab's list differs"
        )
        require(all(people_in(one) <= lab.members.keys() for one in listed), "a former member left a trace")
        require(read_honours(self.memory, lab_id).day == settled, "a lab was passed over")
        self.events["papers listed"] += len(listed)

    def _check_proposals(self):
        added = [word for word in read_new_words(self.memory, 100)[0] if word.proposer]
        asked = sorted((name, one.account_id) for name, one in self.proposals.items())
        require(
            sorted((word.name, word.proposer) for word in added) == asked, "a proposal was not added once"
        )
        require(all(word.day > self.proposals[word.name].after for word in added), "a word came early")
        nights = Counter(one.after for one in self.proposals.values())
        require(max(nights.values(), default=0) <= 3, "a night took too many proposals")

"""Libraries, labs, proposals and mail, among settlements, deleted accounts, races and faults."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import count

from peer_revenue.accounts.account import Account
from peer_revenue.accounts.preferences import Change
from peer_revenue.arxiv.schedule import announcement
from peer_revenue.errors import Refusal
from peer_revenue.features.discovery.proposing import propose
from peer_revenue.features.labs import journal_club, membership
from peer_revenue.features.labs.lab import read_own_labs
from peer_revenue.features.library.editing import change_library
from peer_revenue.features.mail import subscription
from peer_revenue.features.mail.mailer import Mailer
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.trading.membership import delete_account, open_account
from peer_revenue.features.trading.trading import Broker
from peer_revenue.market.portfolio import Portfolio
from peer_revenue.market.trade import Terms
from peer_revenue.papers.intake import record_listing
from peer_revenue.pipeline.steps import catch_up
from tests.features.trading.simulation.community_referee import CommunityReferee
from tests.features.trading.simulation.post_office import PostOffice
from tests.support.interleaving import FAULTS, Interleaving
from tests.support.mail import SENDER, SITE
from tests.support.memory import MemoryStore
from tests.support.world import World, entry, listing

PHRASES = ("reef codes", "dune maps", "tide tables", "kelp routing", "squid caching", "moss graphs")
ONE_SHARE = Terms(ticker="RSNG", side="buy", shares=1)
WEIGHTS = {
    **{"save": 80, "unsave": 30, "order": 30, "propose": 8},
    **{"make_lab": 15, "join_lab": 60, "use_list": 120, "remove_member": 40, "run_lab": 6},
    **{"subscribe": 30, "confirm": 40, "unsubscribe": 2, "mail": 15},
    **{"price": 8, "replace_player": 4},
}


def papers_on_each_phrase(day):
    return [
        entry(day, title=phrase.title(), abstract=f"On {phrase}.", authors=[f"Author {day} {phrase} {n}"])
        for phrase in PHRASES
        for n in range(3)
    ]


class Community(Interleaving):
    def __init__(self, seed, actors=WEIGHTS):
        super().__init__(seed, MemoryStore(), {name: WEIGHTS[name] for name in actors})
        self.world, self.numbers, self.players = World(self.memory), count(), []
        self.referee = CommunityReferee(self.memory)
        self.broker = Broker(self.store, lambda: self.world.now, offline=False)
        self.papers, self.invites, self.links, self.last = [], [], [], None

    def run(self, nights, operations_a_night):
        for _ in range(3):
            self._come_to_rest()
        for _ in range(8):
            self._sign_up()
        for night in range(1, nights + 1):
            self._announce()
            self.act_until(night * operations_a_night)
        self._come_to_rest()
        self.referee.check_the_end()
        return self.events + self.referee.events

    def committed(self, actions):
        self.referee.committed(actions)

    def _announce(self):
        world = self.world
        world.day = world.next_day
        world.now = announcement(world.day) + timedelta(hours=3)
        entries = [
            *listing(world.day, 8, reasoning=self.random.randint(1, 4)),
            *papers_on_each_phrase(world.day),
        ]
        record_listing(self.memory, world.day, entries, "import")
        self.papers = self.papers or [one.id for one in entries[:5]]

    def _come_to_rest(self):
        self._announce()
        self.world.index()
        self.price()
        self.mail()

    def _sign_up(self):
        name = f"{next(self.numbers):016x}"
        open_account(self.memory, Account(id=name, handle=name, portfolio=Portfolio()), self.world.now)
        # So that their mail always has something to say.
        Broker.of(self.world.runtime).place(name, ONE_SHARE, "first")
        self.players.append(name)

    def _ask(self, step, *arguments, **options):
        """As a browser does, it sends the same again until there is an answer. None if that is a refusal."""
        while True:
            with suppress(*FAULTS):
                try:
                    return step(*arguments, **options) or True
                except Refusal:
                    return None

    def _anyone(self):
        """Often whoever acted last, who may be in the middle of something."""
        if self.last not in self.players or self.random.random() < 0.5:
            self.last = self.random.choice(self.players)
        return self.last

    def _in_a_lab(self):
        """Its members as they are now, who may have gone by the time that they act."""
        labs = read_own_labs(self.memory, player := self._anyone())[1]
        return player, labs and self.random.choice([*labs, *labs[-1:] * 5])

    def price(self):
        catch_up(self.broker, lambda: not self.chance(0.02), self.world.runtime.files)

    def order(self):
        self._ask(self.broker.place, self._anyone(), ONE_SHARE, f"key-{next(self.numbers)}")

    def replace_player(self):
        self._sign_up()
        player = self.players.pop(self.random.randrange(len(self.players)))
        self._ask(delete_account, self.broker, player, membership.leave_every_lab)
        self.referee.deleted.add(player)

    def save(self):
        player, paper = self._anyone(), f"2501.{next(self.numbers):05}"
        if self._ask(
            change_library, self.store, player, [Change(kind="paper", key=paper, value=True)], self.world.now
        ):
            self.referee.saved[player].append(paper)

    def unsave(self):
        if saved := self.referee.saved[player := self._anyone()]:
            change = Change(kind="paper", key=saved.pop(0), value=None)
            self._ask(change_library, self.store, player, [change], self.world.now)

    def propose(self):
        phrase, world = self.random.choice(PHRASES), self.world
        if answer := self._ask(propose, self.store, world.runtime.files, self._anyone(), phrase, world.now):
            self.referee.proposed(answer[0])

    def make_lab(self):
        name = f"Lab {next(self.numbers)}"
        if lab := self._ask(
            membership.create_lab, self.store, self._anyone(), name, self.world.now, key=name
        ):
            self.invites.append(lab.invite)

    def join_lab(self):
        if invites := self.invites[-4:]:
            self._ask(
                membership.join_lab, self.store, self._anyone(), self.random.choice(invites), self.world.now
            )

    def use_list(self):
        (player, lab), paper = self._in_a_lab(), self.random.choice(self.papers)
        step, *more = self.random.choice(
            [(journal_club.suggest, f"Says {player}", self.world.now)] * 3
            + [
                (journal_club.set_discussed, self.world.now),
                (partial(journal_club.set_removed, removed=self.chance(0.8)),),
            ]
        )
        if lab:
            self._ask(step, self.store, lab.id, player, paper, *more)

    def remove_member(self):
        """The sender may give up, as the page shows that the member has gone."""
        player, lab = self._in_a_lab()
        with suppress(Refusal):
            if lab:
                membership.remove_member(self.store, lab.id, self.random.choice([player, lab.owner]), player)

    def run_lab(self):
        player, lab = self._in_a_lab()
        if lab and self.chance(0.5):
            self._ask(membership.hand_on, self.store, lab.id, lab.owner, player)
        elif lab:
            self._ask(membership.delete_lab, self.store, lab.id, lab.owner)

    def subscribe(self):
        email = f"{(player := self._anyone())}-{self.random.choice('aaaaaaab')}@example.org"
        self._ask(subscription.subscribe, self.store, player, email, "day", player, self.world.now)

    def confirm(self):
        if self.links:
            email, token = self.links.pop()
            self.referee.confirmed.add(email)
            self._ask(subscription.confirm_address, self.store, token, self.world.now)

    def unsubscribe(self):
        self._ask(subscription.unsubscribe, self.store, self._anyone())

    def mail(self):
        self.world.now += timedelta(minutes=1)
        mailer = Mailer(PostOffice(self), Sender(SENDER, SITE))
        mailer.run(replace(self.world.runtime, store=self.store), lambda: not self.chance(0.02))

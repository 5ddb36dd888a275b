"""Players, ingest, pricers, the clock and faults, interleaved by one seed."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from itertools import count

from peer_revenue.accounts.account import Account
from peer_revenue.arxiv.schedule import announcement, newest_announced, next_listing_day
from peer_revenue.errors import Refusal, Rejected
from peer_revenue.features.calls.call import CALLS, OPEN, erase_calls, make_call, read_record
from peer_revenue.features.trading.audit import run_audit
from peer_revenue.features.trading.membership import delete_account, open_account
from peer_revenue.features.trading.trading import Broker
from peer_revenue.market.portfolio import Portfolio
from peer_revenue.market.trade import Terms
from peer_revenue.papers.calendar import expect_days, read_calendar, seal_without_listing
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.stocks import read_stocks
from peer_revenue.pipeline.steps import catch_up
from tests.features.trading.simulation.referee import CALL_LISTINGS, Referee, require
from tests.support.interleaving import Interleaving
from tests.support.memory import MemoryStore
from tests.support.world import MONDAY, listing

FORMS = {"RSNG": "reasoning", "MEM": "memory", "PRMT": "prompt"}
WEIGHTS = {
    "order": 700,
    "retry": 80,
    "cancel": 50,
    "call": 25,
    "wait": 50,
    "ingest": 35,
    "price": 70,
    "join": 10,
    "leave": 4,
    "audit": 1,
}


class Simulator(Interleaving):
    def __init__(self, seed):
        super().__init__(seed, MemoryStore(), WEIGHTS)
        self.referee, self.numbers = Referee(), count()
        self.now = announcement(MONDAY) + timedelta(days=1)
        self.broker = Broker(self.store, lambda: self.now, offline=False)
        # Listings that are announced but not yet sealed; a holiday's is empty.
        self.due, self.announced = {}, MONDAY - timedelta(days=3)
        self.rates = dict.fromkeys(FORMS, 0.1)
        self.players, self.sent, self.answers = [], [], {}

    def run(self, operations):
        self.come_to_rest()
        for _ in range(8):
            self.join()
        self.act_until(operations)
        self.come_to_rest()
        self._check_the_end()
        return self.referee.events + self.events + Counter(operations=self.operations)

    def committed(self, actions):
        self.referee.committed(actions)

    def order(self):
        player, ticker = self.random.choice(self.players), self.random.choice(list(FORMS))
        held, word = self.referee.players[player].shares[ticker], self.referee.words[ticker]
        likely = ("buy", "sell") if held > 0 else ("short", "cover") if held else ("buy", "short")
        side = self.random.choice([*likely * 8, "buy", "sell", "short", "cover"])
        sizes = [
            {"shares": abs(held) or 1},
            {"shares": self.random.randint(1, 30)},
            {"amount": self.random.randint(1, 500_000)},
        ]
        limit = round(word.index * word.hype.exp() * Decimal(self.random.uniform(0.9, 1.1)), 4)
        terms = Terms(
            ticker=ticker,
            side=side,
            limit_price=limit if self.chance(0.2) else None,
            **self.random.choice(sizes),
        )
        self.sent.append((player, terms, f"key-{next(self.numbers)}"))
        self._send(*self.sent[-1])

    def retry(self):
        if self.sent:
            self._send(*self.random.choice(self.sent[-10:]))

    def _send(self, player, terms, key):
        started = self.operations
        try:
            order = self.broker.place(player, terms, key)
        except Refusal as refusal:
            if (
                isinstance(refusal, Rejected)
                and self.operations == started
                and refusal.code != "too_many_queued"
            ):
                require(key not in self.answers, "a key that was answered is now refused")
                require(not self.referee.would_take(player, terms, self.now), "a sound order was refused")
            return
        require(self.answers.setdefault(key, order.id) == order.id, "a key got two answers")
        require(order.id in self.referee.orders, "an acknowledged order was never written")

    def cancel(self):
        if queue := self.referee.words[self.random.choice(list(FORMS))].queue:
            order = self.referee.orders[self.random.choice(queue)]
            with suppress(Refusal):
                self.broker.cancel(order.account_id, order.id)
                require(self.referee.orders[order.id].status == "cancelled", "a cancelled order lives on")

    def call(self):
        player, ticker = self.random.choice(self.players), self.random.choice(list(FORMS))
        with suppress(Refusal):
            call = make_call(self.broker, player, ticker, "Why not?", "", f"key-{next(self.numbers)}")
            require(call.id in self.referee.calls, "an acknowledged call was never written")

    def wait(self):
        self.now += timedelta(minutes=self.random.choice([0, 1, 60, 240, 720]))
        while self.announced < newest_announced(self.now):
            self.announced = day = next_listing_day(self.announced)
            self.due[day] = [] if self.chance(0.08) else self._invent_listing(day)

    def _invent_listing(self, day):
        # Rates jump, so that shorts fail. The first day's ratios are unlike any other's, so no index is a round number.
        for ticker in self.rates:
            if self.chance(0.1):
                self.rates[ticker] = self.random.choice([0, 0.05, 0.1, 0.9])
        total = self.random.randint(7, 12) if self.referee.listings else 13
        using = {
            ticker: sum(self.random.random() < rate for _ in range(total))
            for ticker, rate in self.rates.items()
        }
        using = using if self.referee.listings else dict.fromkeys(FORMS, 1)
        self.referee.listings[day] = total, using
        return listing(day, total, **{FORMS[ticker]: papers for ticker, papers in using.items()})

    def ingest(self):
        expect_days(self.store, list(self.due), "arxiv")
        for day, entries in self.random.sample(list(self.due.items()), len(self.due)):
            expect_days(self.store, [other for other in self.due if other <= day], "arxiv")
            if entries:
                record_listing(self.store, day, entries, "arxiv")
            else:
                seal_without_listing(self.store, day, "empty", "A holiday.")
            self.due.pop(day, None)

    def price(self):
        """A pricer takes nothing from its event, so a late or repeated stream record is just this at any moment."""
        catch_up(self.broker, lambda: not self.chance(0.02))

    def join(self):
        account = Account(id=(name := f"player{next(self.numbers)}"), handle=name, portfolio=Portfolio())
        with suppress(Rejected):
            open_account(self.store, account, self.now)
            self.players.append(name)

    def leave(self):
        if len(self.players) > 5:
            player = self.random.choice(self.players[:3])
            self.referee.leaving.add(player)
            with suppress(Refusal):
                delete_account(self.broker, player, erase_calls)
            self.players = [other for other in self.players if other != player]

    def audit(self):
        require(not run_audit(self.store).differences, "the audit found a difference")

    def come_to_rest(self):
        self.wait()
        self.ingest()
        self.price()

    def _check_the_end(self):
        referee = self.referee
        require(
            read_calendar(self.memory).market_is_open(self.now, offline=False), "the market did not reopen"
        )
        for stock in read_stocks(self.memory):
            referee.compare_stock(stock)
            word = referee.words[stock.ticker]
            require(
                stock.is_open(self.now, offline=False) and referee.is_current(word, self.now),
                "a word stayed closed",
            )
        for player in self.players:
            referee.compare_account(Account.find(self.memory, player))
            if player not in referee.leaving:
                referee.compare_record(read_record(self.memory, player))
        stored = {item.key.sk for item in self.memory.scan() if item.key.pk.startswith(CALLS)}
        require(stored == set(referee.calls), "a call was lost or left behind")
        waiting = {call.id for call in referee.calls.values() if not referee.course(call)[CALL_LISTINGS:]}
        require({item.key.sk for item in self.memory.query(OPEN)} == waiting, "a call is overdue")
        self.audit()

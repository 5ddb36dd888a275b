"""Watches every write that commits, plays the same event on the model, and objects if the two part."""

from collections import Counter, defaultdict
from contextlib import suppress

from peer_revenue.accounts.account import Account
from peer_revenue.arxiv.schedule import newest_announced
from peer_revenue.features.calls.call import CALLS, Call
from peer_revenue.features.trading.ledger import LedgerEntry
from peer_revenue.features.trading.orders import Order
from peer_revenue.market.trade import Terms
from peer_revenue.papers.stocks import HistoryPoint, Stock
from peer_revenue.store.base import Delete, Put
from tests.features.trading.simulation import model

# Not 20, so that calls fall due many times in a run.
CALL_LISTINGS = 2


class Breach(BaseException):
    """Not an `Exception`, so that nothing in the product can swallow it."""


def require(condition, message):
    if not condition:
        raise Breach(message)


def written(actions, kind, pk="", sk=""):
    puts = (action for action in actions if isinstance(action, Put))
    return [
        kind.model_validate_json(put.body)
        for put in puts
        if put.key.pk.startswith(pk) and put.key.sk.startswith(sk)
    ]


class Referee:
    def __init__(self):
        # What arXiv announced: by day, the number of papers and how many use each word.
        self.listings = {}
        self.words = defaultdict(model.Word)
        self.players = defaultdict(model.Player)
        self.leaving = set()
        self.orders, self.keys, self.calls = {}, {}, {}
        self.indexes = defaultdict(dict)
        self.events = Counter()

    def committed(self, actions):
        entries = written(actions, LedgerEntry, "ledger#")
        require(
            all(put.expect == 0 for put in actions if put.key.pk.startswith("ledger#")),
            "an entry was rewritten",
        )
        for point in written(actions, HistoryPoint, "history#"):
            self._settled(point)
        try:
            for order in written(actions, Order, "personal#", "order#"):
                self._ordered(order)
            for entry in entries:
                self._posted(entry)
        except model.Refused:
            raise Breach("the rules forbid this order") from None
        for account in written(actions, Account, "account#"):
            self.compare_account(account)
        for stock in written(actions, Stock, "stock"):
            self.compare_stock(stock)
        for action in (action for action in actions if action.key.pk == CALLS):
            if not isinstance(action, Delete):
                self._called(Call.model_validate_json(action.body))
            elif call := self.calls.pop(action.key.sk, None):
                require(call.account_id in self.leaving, "a call was erased")

    def course(self, call):
        """The index with every listing that had been announced when it was made, and all that have settled since."""
        start = max(day for day in self.listings if day <= newest_announced(call.made))
        return [index for day, index in self.indexes[call.ticker].items() if day >= start]

    def _called(self, call):
        was, self.calls[call.id] = self.calls.get(call.id), call
        self.events[f"call {call.status}"] += 1
        if was:
            require(
                not was.result and len(course := self.course(call)) > CALL_LISTINGS,
                "a call ended early, or twice",
            )
            change = round(course[CALL_LISTINGS], 4) / round(course[0], 4) - 1
            require(abs(call.result.change - change) < 1e-9, "a call was judged on other indexes")
            require(
                (call.status == "right") == (change > 0 if call.direction == "up" else change < 0),
                "a wrong verdict",
            )
            return
        held = self.players[call.account_id].shares[call.ticker]
        require(held > 0 if call.direction == "up" else held < 0, "a call without its position")
        twins = [
            one for one in self._calls_of(call.account_id) if one.ticker == call.ticker and not one.result
        ]
        require(len(twins) == 1, "two open calls on one word")

    def _calls_of(self, account_id):
        return [call for call in self.calls.values() if call.account_id == account_id]

    def compare_record(self, record):
        counted = Counter(right=record.right, wrong=record.wrong, open=len(record.open))
        require(
            counted == Counter(call.status for call in self._calls_of(record.account_id)), "a record differs"
        )

    def compare_account(self, account):
        player, portfolio = self.players[account.id], account.portfolio
        positions = {ticker: (held.shares, held.collateral) for ticker, held in portfolio.positions.items()}
        expected = {
            ticker: (held, player.collateral[ticker]) for ticker, held in player.shares.items() if held
        }
        holds = {order: (hold.ticker, hold.cash, hold.shares) for order, hold in portfolio.holds.items()}
        require(
            (portfolio.cash, positions, holds) == (player.cash, expected, player.holds), "an account differs"
        )

    def compare_stock(self, stock):
        word = self.words[stock.ticker]
        gap = abs(stock.quote.hype - word.hype) + abs(stock.quote.used - word.used)
        require(gap < 1e-15 and stock.queued == len(word.queue), "a quote differs")
        if stock.open_until:
            failed = any(player.has_failed(stock.ticker, word) for player in self.players.values())
            require(not failed, "a word reopened with a failed short")

    def is_current(self, word, now):
        return word.days[-1] == max(day for day in self.listings if day <= newest_announced(now))

    def would_take(self, account_id, terms, now):
        player, word = self.players[account_id], self.words[terms.ticker]
        with suppress(model.Refused):
            model.deal_for(player, word, terms, within_limit=self.is_current(word, now) and not word.queue)
            return True
        return False

    def _settled(self, point):
        word = self.words[point.ticker]
        require(
            [*word.days, point.day] == sorted(self.listings)[: len(word.days) + 1],
            "a day settled out of turn",
        )
        total, using = self.listings[point.day]
        word.settle(point.day, using[point.ticker], total)
        self.indexes[point.ticker][point.day] = word.index
        self.events["word settled"] += 1

    def _ordered(self, order):
        player, word = self.players[order.account_id], self.words[order.terms.ticker]
        was, self.orders[order.id] = self.orders.get(order.id), order
        self.events[f"{order.status}{' from the queue' if was else ''}"] += 1
        require(not was or was.status == "queued", "an order ended twice")
        # An order's id ends in its key's digest.
        first = self.keys.setdefault((order.account_id, order.id[-8:]), order.id)
        require(first == order.id, "a key placed two orders")
        if order.status == "queued":
            return model.reserve(player, word, order.terms, order.id)
        if order.status != "cancelled":
            self._require_turn(word, order.ended, [order.id] if was else [])
        if was:
            model.release(player, word, order.id)
        if order.status == "filled":
            deal = model.strike(player, word, order.terms)
            require(
                (order.shares, order.value, order.fee) == (abs(deal.shares), deal.value, deal.fee),
                "a fill differs",
            )
            self.events[order.terms.side] += 1
        if order.status == "rejected" and order.account_id not in self.leaving:
            with suppress(model.Refused):
                model.deal_for(player, word, order.terms)
                raise Breach("a queued order that could fill was rejected")
        return None

    def _require_turn(self, word, now, first_in_queue):
        require(self.is_current(word, now), "a trade on an index that lacks an announced listing")
        require(word.queue[:1] == first_in_queue, "an order jumped the queue")

    def _posted(self, entry):
        moved, player = entry.movement, self.players[entry.account_id]
        leaving = entry.account_id in self.leaving
        if moved.kind == "forfeit":
            require(
                leaving or player.has_failed(moved.ticker, self.words[moved.ticker]),
                "a sound position was taken",
            )
            player.shares[moved.ticker] = player.collateral[moved.ticker] = 0
            self.events["left behind" if leaving else "short failed"] += 1
        elif moved.kind == "leave":
            require(
                leaving and not any(player.shares.values()) and not player.holds, "an account left too soon"
            )
            require(not self._calls_of(entry.account_id), "a call outlived its account")
            player.cash = 0
            self.events["account deleted"] += 1
        elif moved.shares and not entry.order_id:
            require(leaving, "a trade that nobody ordered")
            self._require_turn(word := self.words[moved.ticker], entry.at, [])
            model.strike(player, word, Terms(ticker=moved.ticker, side=moved.kind, shares=abs(moved.shares)))

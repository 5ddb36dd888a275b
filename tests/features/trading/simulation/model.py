"""The market's rules once more, as plainly as they can be put. It shares no code with the product."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from math import ceil, floor

DEPTH = 200_000


class Refused(Exception):
    pass


@dataclass
class Word:
    used: Decimal = Decimal(0)
    total: Decimal = Decimal(0)
    all_papers: Decimal = Decimal(0)
    hype: Decimal = Decimal(0)
    days: list = field(default_factory=list)
    queue: list = field(default_factory=list)

    @property
    def index(self):
        return 1000 * self.used / self.total

    def settle(self, day, papers, total):
        held = self.used and self.index / 1000 * self.all_papers
        half_life = 20 if held >= 100 else 80 if held <= 25 else 2000 / held
        self.used = self.used * 2 ** (Decimal(-1) / half_life) + papers
        self.total = self.total * 2 ** (Decimal(-1) / half_life) + total
        self.all_papers = self.all_papers * 2 ** Decimal("-0.05") + total
        self.hype *= 2 ** Decimal("-0.1")
        self.days.append(day)


@dataclass
class Player:
    cash: int = 1_000_000
    shares: Counter = field(default_factory=Counter)
    collateral: Counter = field(default_factory=Counter)
    # By order: ticker, cash and shares.
    holds: dict = field(default_factory=dict)

    def has_failed(self, ticker, word):
        return self.shares[ticker] < 0 and -self.shares[ticker] * word.index * 100 >= self.collateral[ticker]


@dataclass
class Deal:
    shares: int
    value: int
    fee: int
    hype: Decimal
    cash: int = 0
    collateral: int = 0


def _on_the_curve(word, side, count):
    shares = count if side in ("buy", "cover") else -count
    hype = word.hype + shares * word.index / DEPTH
    cents = 100 * DEPTH * abs(hype.exp() - word.hype.exp())
    value = ceil(cents) if shares > 0 else floor(cents)
    return Deal(shares, value, -(-value // 200), hype)


def _shares_for(word, side, amount):
    def takes(count):
        deal = _on_the_curve(word, side, count)
        return {"sell": deal.value, "short": ceil(100 * count * word.index) + deal.fee}.get(
            side, deal.value + deal.fee
        )

    fits, too_many = 0, 1
    while takes(too_many) <= amount:
        fits, too_many = too_many, 2 * too_many
    while too_many - fits > 1:
        middle = (fits + too_many) // 2
        fits, too_many = (middle, too_many) if takes(middle) <= amount else (fits, middle)
    return fits


def deal_for(player, word, terms, *, within_limit=True):
    """What the order would do now, or `Refused`."""
    side, held = terms.side, player.shares[terms.ticker]
    count = terms.shares or _shares_for(word, side, terms.amount)
    deal = _on_the_curve(word, side, count)
    reserved = sum(shares for ticker, _, shares in player.holds.values() if ticker == terms.ticker)
    allowed = {
        "buy": held >= 0 and word.index >= 0.5,
        "short": held <= 0 and word.index >= 0.5,
        "sell": count <= held - reserved,
        "cover": count <= -held - reserved,
    }
    if not (count and allowed[side]):
        raise Refused
    if side == "short":
        deal.collateral = deal.value + ceil(100 * count * word.index)
    if side == "cover":
        deal.collateral = -(player.collateral[terms.ticker] * count // -held)
    deal.cash = (-deal.value if deal.shares > 0 else deal.value) - deal.fee - deal.collateral
    limit = terms.limit_price if within_limit else None
    if player.cash + deal.cash < 0 or (limit and (deal.value - 100 * count * limit) * deal.shares > 0):
        raise Refused
    return deal


def strike(player, word, terms):
    deal = deal_for(player, word, terms)
    player.cash += deal.cash
    player.shares[terms.ticker] += deal.shares
    player.collateral[terms.ticker] += deal.collateral
    word.hype = deal.hype
    return deal


def reserve(player, word, terms, order_id):
    deal = deal_for(player, word, terms, within_limit=False)
    closing = abs(deal.shares) if terms.side in ("sell", "cover") else 0
    cash = min(terms.amount, player.cash) if terms.amount and not closing else max(0, -deal.cash)
    player.holds[order_id] = (terms.ticker, cash, closing)
    player.cash -= cash
    word.queue.append(order_id)


def release(player, word, order_id):
    player.cash += player.holds.pop(order_id)[1]
    word.queue.remove(order_id)

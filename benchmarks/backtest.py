"""One player's strategies on real listings, through the market's own rules, on every word that can be traded."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from statistics import mean, median

from benchmarks.support import new_papers
from peer_revenue.errors import Rejected
from peer_revenue.market.matcher import Matcher
from peer_revenue.market.portfolio import STARTING_CASH, Portfolio, capital_of, daily_return
from peer_revenue.market.quote import DORMANT_BELOW, HALF_LIFE, Quote
from peer_revenue.market.trade import Terms, movement, price
from peer_revenue.market.word import launch_words
from peer_revenue.typeset import prose

HISTORY = 40
HELD = 5
MONTH = 20
ACCOUNTS = 60
SHUFFLES = 10
BANDS = {"0.5 to 2": (0, 2), "2 to 5": (2, 5), "5 to 20": (5, 20), "20 and over": (20, 1001)}
Listing = tuple[int, Counter[str]]


class Market:
    """Every word's quote after each listing, with nobody trading. A half-life, if given, is that of all words."""

    def __init__(self, listings: Sequence[Listing], half_life: Decimal | None) -> None:
        self.listings, self.half_life = listings, half_life
        quotes = {ticker: Quote() for _, using in listings for ticker in sorted(using)}
        self.quotes = [quotes := self.settled(quotes, today) for today in range(len(listings))]
        self.indexes = [{ticker: quote.index for ticker, quote in day.items()} for day in self.quotes]

    def settled(self, quotes: dict[str, Quote], today: int) -> dict[str, Quote]:
        total, using = self.listings[today]
        return {
            ticker: quote.settled(using[ticker], total, self.half_life) for ticker, quote in quotes.items()
        }

    def tradable(self, today: int, band: tuple[int, int] = (0, 1001)) -> list[str]:
        least = max(DORMANT_BELOW, Decimal(band[0]))
        return [ticker for ticker, index in self.indexes[today].items() if least <= index < band[1]]


Choice = Callable[[Market, int], list[str]]


@dataclass(frozen=True)
class Strategy:
    # Listings between two changes of holdings.
    every: int
    # Given today's place among the listings, the words to hold.
    choose: Choice


def by_change(start: int, end: int) -> Choice:
    """The words that gain most between two listings counted from today."""

    def choose(market: Market, today: int) -> list[str]:
        first, last = market.indexes[today + start], market.indexes[min(today + end, len(market.indexes) - 1)]
        change = {
            ticker: last[ticker] / first[ticker] - 1 for ticker in market.tradable(today) if first[ticker]
        }
        return sorted((ticker for ticker in change if change[ticker] > 0.01), key=lambda t: -change[t])[:HELD]

    return choose


def dipped(market: Market, today: int) -> list[str]:
    """Furthest below their own mean of the last 20 listings."""
    past, now = market.indexes[today - MONTH : today], market.indexes[today]
    return sorted(market.tradable(today), key=lambda t: -sum(day[t] for day in past) / now[t])[:HELD]


def under_its_rate(market: Market, today: int) -> list[str]:
    """Furthest below their share of all papers so far, which is the best forecast if only chance moves a word."""
    using = sum((using for _, using in market.listings[: today + 1]), Counter[str]())
    return sorted(market.tradable(today), key=lambda t: -using[t] / market.indexes[today][t])[:HELD]


def at_random(seed: int, band: tuple[int, int] = (0, 1001), every: int = 5) -> Strategy:
    return Strategy(
        every,
        lambda market, today: random.Random(f"{seed} {today}").sample(market.tradable(today, band), HELD),
    )


WITHOUT_READING = {
    "Buy whatever dipped, weekly": Strategy(5, dipped),
    "Buy whatever dipped, monthly": Strategy(MONTH, dipped),
    "Buy what is under its long-run rate, monthly": Strategy(MONTH, under_its_rate),
    "Follow the trend, weekly": Strategy(5, by_change(-MONTH, 0)),
}
OTHERS = {
    "Random, weekly (median of 25)": [at_random(seed) for seed in range(25)],
    "Hold everything": [Strategy(10**6, Market.tradable)],
    "Knows next month": [Strategy(MONTH, by_change(0, MONTH))],
    "Reads tonight's listing first, were the market open": [Strategy(1, by_change(0, 1))],
}


def count_words() -> list[Listing]:
    find = Matcher(launch_words()).find
    return [
        (len(papers), Counter(t for paper in papers for t in {t for *_, t in find(prose(paper["abstract"]))}))
        for _, papers in new_papers()
    ]


def rebalance(portfolio: Portfolio, traded: dict[str, Quote], wanted: list[str]) -> None:
    def trade(terms: Terms) -> None:
        # Too little for one share.
        with suppress(Rejected):
            quote = traded[terms.ticker]
            deal = price(terms, quote)
            portfolio.apply(movement(deal, portfolio, quote, halted=False))
            portfolio.turnover += deal.at_index
            traded[terms.ticker] = quote.with_hype(deal.hype)

    for ticker, position in list(portfolio.positions.items()):
        if ticker not in wanted:
            trade(Terms(ticker=ticker, side="sell", shares=position.shares))
    new = [ticker for ticker in wanted if ticker not in portfolio.positions]
    for place, ticker in enumerate(new):
        trade(Terms(ticker=ticker, side="buy", amount=portfolio.cash // (len(new) - place)))


def play(strategy: Strategy, market: Market, first: int = HISTORY, listings: int | None = None) -> float:
    """The Foresight of an account that opens once `first` listings have settled."""
    portfolio, growth, capital = Portfolio(cash=STARTING_CASH), Decimal(1), STARTING_CASH
    traded: dict[str, Quote] = {}
    for step, today in enumerate(range(first - 1, len(market.listings) - 1)[:listings]):
        portfolio.turnover = 0
        if step % strategy.every == 0:
            wanted = strategy.choose(market, today)
            traded = {t: traded.get(t) or market.quotes[today][t] for t in (*portfolio.positions, *wanted)}
            rebalance(portfolio, traded, wanted)
        traded = market.settled(traded, today + 1)
        before, after = market.indexes[today : today + 2]
        growth *= 1 + daily_return(portfolio, before, after, portfolio.turnover, capital)
        capital = round(capital_of(portfolio, after))
    return float(growth) - 1


def luckiest(market: Market, band: tuple[int, int]) -> float:
    """The best of 60 accounts that hold five random words for a month, averaged over the months."""
    accounts = [at_random(seed, band, MONTH) for seed in range(ACCOUNTS)]
    months = range(HISTORY, len(market.listings) - MONTH + 1, MONTH)
    return mean(max(play(account, market, first, MONTH) for account in accounts) for first in months)


def results(listings: list[Listing], half_life: Decimal | None) -> dict[str, float]:
    market = Market(listings, half_life)
    found = {name: play(strategy, market) for name, strategy in WITHOUT_READING.items()}
    shuffled = (
        Market(random.Random(seed).sample(listings, len(listings)), half_life) for seed in range(SHUFFLES)
    )
    by_chance = [[play(strategy, one) for strategy in WITHOUT_READING.values()] for one in shuffled]
    for name, returns in zip(WITHOUT_READING, zip(*by_chance, strict=True), strict=True):
        found[f"{name}, days shuffled (mean of {SHUFFLES})"] = mean(returns)
    found |= {name: median(play(one, market) for one in strategies) for name, strategies in OTHERS.items()}
    for name, band in BANDS.items():
        words = len(market.tradable(HISTORY - 1, band))
        print(f"Half-life {half_life or 'as used'}: {words} words start with an index of {name}")
        found[f"Luckiest of {ACCOUNTS} in a month, index {name}"] = luckiest(market, band)
    return found


def main() -> None:
    listings = count_words()
    used, fixed = results(listings, None), results(listings, HALF_LIFE)
    print(f"Foresight, after {HISTORY} listings of history and over {len(listings) - HISTORY} of trading")
    print(f"{'Half-life':76}{'As used':>9}{'Always 20':>11}")
    for name in used:
        print(f"{name:76}{used[name]:>+9.0%}{fixed[name]:>+11.0%}")

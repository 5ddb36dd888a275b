"""What has happened to a player since they were last told."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from peer_revenue.accounts.account import Account, read_account, unless_closing
from peer_revenue.features.calls.call import TrackRecord, read_record
from peer_revenue.features.calls.public import CallView, with_ids
from peer_revenue.features.discovery.new_words import NewWord, read_new_words
from peer_revenue.features.results.looks import Looks, Seen, last_look_before
from peer_revenue.features.results.profit import (
    LONGEST_ABSENCE,
    MAX_ENTRIES,
    PastTrade,
    WordGain,
    latest_entries,
    trades_among,
    word_gains,
)
from peer_revenue.features.trading.ledger import LedgerEntry
from peer_revenue.features.trading.orders import Order, orders_with_ids
from peer_revenue.features.trading.rankings import Leaderboard, Mark, marks_between, read_leaderboard
from peer_revenue.market.portfolio import STARTING_CASH
from peer_revenue.papers.stocks import named_stocks
from peer_revenue.store.base import Store
from peer_revenue.store.retry import retried

# Someone who has never looked is told of this many listings at most.
FIRST_LOOK = 20
ENOUGH_FOR_MOST = 50
ORDERS_TOLD = 50
NEW_WORDS_TOLD = 10


@dataclass(frozen=True)
class ShortAtRisk:
    ticker: str
    collateral: int
    index: Decimal
    ends_at: Decimal


@dataclass
class News:
    # To pass as `seen` next time. None until a listing has settled.
    seen: Seen | None
    plays: bool
    # The settlements that are told of, and the change in worth over them, in cents.
    listings: int = 0
    gain: int = 0
    words: list[WordGain] = field(default_factory=list)
    failed: list[PastTrade] = field(default_factory=list)
    at_risk: list[ShortAtRisk] = field(default_factory=list)
    # Queued orders that were filled or rejected.
    orders: list[Order] = field(default_factory=list)
    # Their calls that have come out right or wrong.
    calls: list[CallView] = field(default_factory=list)
    mark: Mark | None = None
    place_before: int | None = None
    # A player can also lack a place for being suspended, or until the first settlement after an upgrade.
    is_off_the_table: bool = False
    new_words: list[NewWord] = field(default_factory=list)


def news_since(store: Store, account: Account, seen: Seen | None = None) -> News:
    """Without `seen`, since the player last looked before the newest listing settled. It only reads."""
    leaderboard, newest = read_leaderboard(store), read_new_words(store, NEW_WORDS_TOLD)[0]
    record = read_record(store, account.id)
    now = _seen_now(account, leaderboard, newest, record.results)
    news = News(now, plays=account.orders_placed > 0)
    if not now:
        return news
    seen = seen or last_look_before(store, account.id, now.day)
    most = (LONGEST_ABSENCE if seen else FIRST_LOOK) + 1
    marks = marks_between(store, account.id, seen.day if seen else date.min, now.day, most)
    news.mark = marks[-1] if marks else None
    news.is_off_the_table = bool(news.mark and leaderboard.tables.is_full_above(news.mark.growth - 1))
    is_new = len(marks) < most and not (seen and marks and marks[0].day == seen.day)
    start = None if is_new else marks.pop(0)
    since = start.day if start else date.min
    if news.plays:
        # The nights before the first trade are no news.
        news.listings = sum(bool(mark.turnover) for mark in marks)
        news.gain = marks[-1].worth - (start.worth if start else STARTING_CASH) if marks else 0
        news.place_before = seen.place if seen else None
        news.at_risk = _shorts_at_risk(store, account)
        news.calls = _new_results(store, record, seen, since)
        _add_trading(store, account, news, since, now.day, seen)
    news.new_words = [
        word
        for word in newest
        if (marks and word.day >= marks[0].day)
        or (seen and word.day == seen.day and word.ticker not in seen.new_words)
    ]
    return news


def _seen_now(account: Account, leaderboard: Leaderboard, newest: list[NewWord], results: int) -> Seen | None:
    if not leaderboard.day:
        return None
    return Seen(
        day=leaderboard.day,
        entries=account.ledger_length,
        place=leaderboard.tables.place_of(account.id),
        new_words=[word.ticker for word in newest if word.day == leaderboard.day],
        results=results,
    )


def _new_results(store: Store, record: TrackRecord, seen: Seen | None, since: date) -> list[CallView]:
    if seen and seen.results is not None:
        return with_ids(store, record.latest[::-1][: record.results - seen.results])
    return [call for call in with_ids(store, record.latest) if call.ended and call.ended > since]


def _shorts_at_risk(store: Store, account: Account) -> list[ShortAtRisk]:
    shorts = {ticker: held for ticker, held in sorted(account.portfolio.positions.items()) if held.shares < 0}
    return [
        ShortAtRisk(stock.ticker, short.collateral, stock.quote.index, short.ends_at)
        for stock in (named_stocks(shorts).read(store) if shorts else [])
        if (short := shorts[stock.ticker]).ends_at and short.nears_its_end(stock.quote)
    ]


def _add_trading(
    store: Store, account: Account, news: News, since: date, until: date, seen: Seen | None
) -> None:
    def is_whole(entries: list[LedgerEntry]) -> bool:
        return entries[0].number == 1 or any(trade.day < since for trade in trades_among(entries))

    entries = latest_entries(store, account, ENOUGH_FOR_MOST)
    if not is_whole(entries):
        entries = latest_entries(store, account, MAX_ENTRIES)
    trades = [trade for trade in trades_among(entries) if trade.day >= since]
    if news.listings and is_whole(entries):
        news.words = word_gains(store, account.portfolio, trades, since, until, news.gain)
    told = (
        seen.entries
        if seen
        else max((one.number for one in entries if one.day and one.day <= since), default=0)
    )
    untold = [entry for entry in entries if entry.number > told]
    news.failed = [trade for trade in trades_among(untold) if trade.moved.kind == "forfeit"]
    ended = [one.order_id for one in untold if one.order_id and one.movement.kind == "release"][-ORDERS_TOLD:]
    orders = orders_with_ids(store, account.id, ended) if ended else []
    news.orders = [order for order in orders if order.status != "cancelled"]


@retried
def record_look(store: Store, account_id: str, day: date, entries: int, results: int | None = None) -> None:
    """They have seen the news up to that listing, entry and result. After a newer listing, it is ignored."""
    account = read_account(store, account_id)
    resolved = read_record(store, account_id).results
    told = resolved if results is None else min(results, resolved)
    now = _seen_now(account, read_leaderboard(store), read_new_words(store, NEW_WORDS_TOLD)[0], told)
    if not now or now.day != day:
        return
    now.entries = min(entries, now.entries)
    looks = Looks.find(store, account_id) or Looks(account_id=account_id, latest=now)
    if looks.latest.day < day:
        looks.before = looks.latest
    elif looks.revision:
        now.entries = max(now.entries, looks.latest.entries)
        now.results = max(told, looks.latest.results or 0)
        if now == looks.latest:
            return
    looks.latest = now
    store.write([looks.put(), unless_closing(store, account_id)])

"""What discovery adds on real data, how soon, what it costs, and whether buying every new word pays."""

import time
from collections import Counter
from contextlib import redirect_stderr
from io import StringIO
from statistics import mean, median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.support import DATA
from peer_revenue.cli.main import main as command
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.market.bursts import KEPT_LISTINGS, MIN_LISTINGS, Share
from peer_revenue.market.trade import Terms, price
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.stocks import read_stocks, recent_history
from peer_revenue.pipeline import after_settlement as nightly
from peer_revenue.runtime import current

HELD_LISTINGS = 20
STAKE_CENTS = 100_000
LATE_LISTINGS = 30
# A topic has taken off once it has so many papers in so many listings, at this multiple of its earlier rate.
TAKE_OFF_PAPERS, TAKE_OFF_LISTINGS, TAKE_OFF_GROWTH = 8, 10, 3


def main() -> None:
    for source in ("listings", "maths-abstracts.jsonl.gz"):
        print(f"\n{source}")
        with TemporaryDirectory() as folder:
            measure(DATA / source, folder)


def import_quietly(source, folder):
    with redirect_stderr(StringIO()):
        command(["import", str(source), "--data", str(folder)], standalone_mode=False)


def open_window():
    runtime = current()
    return RecentPapers(runtime.store, runtime.files, read_calendar(runtime.store))


def measure(source, folder):
    _timed_import(source, folder)
    store = current().store
    _report_words(store)
    sizes = Counter()
    for item in store.scan():
        sizes[item.key.pk.startswith("discovery")] += len(item.body.encode())
    print(f"Discovery stores {sizes[True] / 1e6:.1f} MB, and the rest is {sizes[False] / 1e6:.0f} MB")


def _timed_import(source, folder):
    """Indexing for search runs in a process of its own, and is in neither figure."""
    calls, steps = [], Counter()

    def timed(name):
        step = getattr(nightly, name)

        def run(*arguments):
            started = time.process_time()
            result = step(*arguments)
            calls.append((name, started, time.process_time()))
            return result

        return run

    names = ("RecentPapers", "record_terms", "add_next_word", "fill_in", "summarise_trends")
    with patch.multiple(nightly, **{name: timed(name) for name in names}):
        started = time.process_time()
        import_quietly(source, folder)
    ended = time.process_time()
    # Nothing is searched at first, so the last listings show the cost of a longer import.
    late = [start for name, start, _ in calls if name == "record_terms"][-LATE_LISTINGS]
    for title, since in (("whole import", started), (f"last {LATE_LISTINGS} listings", late)):
        whole, part = ended - since, sum(end - start for _, start, end in calls if start >= since)
        print(f"CPU, {title}: {whole:.1f} s, of which discovery {part:.1f} s: {whole / (whole - part):.2f}x")
    for name, start, end in calls:
        steps[name] += end - start
    print("By step:", ", ".join(f"{name} {seconds:.1f} s" for name, seconds in steps.items()))


def _report_words(store):
    stocks = sorted((stock for stock in read_stocks(store) if stock.listed), key=lambda stock: stock.listed)
    settled = [
        point.day
        for point in recent_history(store, next(s for s in read_stocks(store) if not s.listed).ticker, 10_000)
    ]
    returns, delays = [], []
    for stock in stocks:
        history = recent_history(store, stock.ticker, 10_000)
        held = [point for point in history if point.day > stock.listed][:HELD_LISTINGS]
        returns.append(
            (len(held), gain := round_trip(stock.opening, [(one.papers, one.total) for one in held]))
        )
        note = "it never took off"
        if (place := take_off([(point.papers, point.total) for point in history])) is not None:
            # Nothing can be added before the store has enough history.
            possible = max(settled.index(history[place].day), MIN_LISTINGS - 1)
            delays.append(settled.index(stock.listed) - possible)
            note = f"{delays[-1]} listings after it took off"
        opened = f"opened at {stock.opening.index:.2f}, {gain:+.0%} after {len(held)}"
        print(f"{stock.listed} {stock.ticker:5} {note}; {opened}; {', '.join(stock.word.forms)}")
    print("Words a month:", dict(Counter(f"{stock.listed:%Y-%m}" for stock in stocks)))
    if delays:
        print(f"Median delay of the {len(delays)} that took off: {median(delays)} listings")
    for least in (HELD_LISTINGS, 1):
        if gains := [gain for listings, gain in returns if listings >= least]:
            print(
                f"Mean return of the {len(gains)} words held for {least} listings or more: {mean(gains):+.1%}"
            )


def take_off(listings):
    """The place of the first listing by which a word had taken off. Each is (its papers, all papers)."""

    def share(part):
        return Share(sum(papers for papers, _ in part), sum(total for _, total in part))

    for end in range(2 * TAKE_OFF_LISTINGS, len(listings) + 1):
        start = end - TAKE_OFF_LISTINGS
        recent, before = share(listings[start:end]), share(listings[max(0, end - KEPT_LISTINGS) : start])
        if recent.papers >= TAKE_OFF_PAPERS and recent.per_thousand >= TAKE_OFF_GROWTH * before.per_thousand:
            return end - 1
    return None


def round_trip(quote, listings, side="buy"):
    """Opens a position at the quote and closes it after the listings, with impact, fade and both fees."""
    opened = price(Terms(ticker="WORD", side=side, amount=STAKE_CENTS), quote)
    quote = quote.with_hype(opened.hype)
    for papers, total in listings:
        quote = quote.settled(papers, total)
    closing = Terms(ticker="WORD", side="sell" if side == "buy" else "cover", shares=opened.shares)
    closed = price(closing, quote)
    gain = (closed.value - opened.value) * (1 if side == "buy" else -1) - opened.fee - closed.fee
    return max(-1, gain / (opened.value + opened.fee))

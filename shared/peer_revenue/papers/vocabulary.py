"""Adding words to the market, and marking those that are on it in a paper."""

from collections.abc import Sequence
from functools import lru_cache

from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import Word
from peer_revenue.papers.calendar import Calendar, read_calendar
from peer_revenue.papers.feed import find_paper
from peer_revenue.papers.paper import Paper
from peer_revenue.papers.publishing import Vocabulary
from peer_revenue.papers.rendering import is_quick_to_render, render
from peer_revenue.papers.stocks import STOCKS, Stock, launch_stocks, read_stocks
from peer_revenue.store.base import Action, Conflict, Store
from peer_revenue.store.retry import retried, write_all


@retried
def add_launch_words(store: Store) -> None:
    """Once in a store's life. A later release's new launch words come with its upgrade."""
    calendar = read_calendar(store)
    if calendar.vocabulary:
        return
    stored = {item.key for item in store.query(STOCKS)}
    calendar.vocabulary = 1
    write_all(store, [*(stock.put() for stock in launch_stocks() if stock.key not in stored), calendar.put()])


def add_stock(store: Store, calendar: Calendar, stock: Stock, also: Sequence[Action] = ()) -> None:
    """Adds a word as of `calendar.settled`, opening at `stock.quote`, in one write with `also`.

    Raises `Conflict` during a settlement or if the calendar has moved, so that no word misses a listing.
    """
    if calendar.settling:
        raise Conflict(calendar.key)
    stock.listed = stock.day = calendar.settled
    stock.opening, stock.open_until = stock.quote, calendar.open_until
    counted = calendar.model_copy(update={"vocabulary": calendar.vocabulary + 1})
    store.write([stock.put(), counted.put(), *also])


def read_vocabulary(store: Store) -> Vocabulary:
    # The number is read first: a word added meanwhile makes it too low, which only costs a recount.
    number = read_calendar(store).vocabulary
    stocks = read_stocks(store)
    shown, hidden = (tuple(stock.word for stock in stocks if stock.hidden == way) for way in (False, True))
    return Vocabulary(number, _matcher(shown).find, _matcher(hidden).find if hidden else None)


@lru_cache(maxsize=2)
def _matcher(words: tuple[Word, ...]) -> Matcher:
    return Matcher(words)


def find_highlighted_paper(store: Store, text: str) -> Paper:
    """The pricer marks the words of listed papers. Those of the back catalogue are marked here, and not stored."""
    paper = find_paper(store, text)
    source = (paper.title, paper.abstract, paper.comments or "")
    if not paper.rendering and is_quick_to_render(*source):
        paper.rendering, paper.words = render(*source, paper.authors, read_vocabulary(store).find)
    return paper

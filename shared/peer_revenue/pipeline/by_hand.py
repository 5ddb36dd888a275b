"""What the operator can do to words: add, halt and hide. The same command completes one that was cut short."""

from itertools import islice

from peer_revenue.errors import Rejected
from peer_revenue.features.discovery.adding import (
    add_with_history,
    fill_in,
    listed_papers_using,
    papers_using,
)
from peer_revenue.features.discovery.new_words import read_waiting, why_added
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules.naming import field_of
from peer_revenue.features.discovery.rules.variants import ExistingWords
from peer_revenue.market.quote import Quote
from peer_revenue.market.word import Word
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.lists import DayList, list_partition, word_list
from peer_revenue.papers.publishing import add_launch_words, add_stock, publish_papers, read_vocabulary
from peer_revenue.papers.stocks import Stock, find_stock, parse_ticker, read_stocks
from peer_revenue.pipeline.after_settlement import summarise
from peer_revenue.search.indexing import update_index
from peer_revenue.store.base import Conflict, Store
from peer_revenue.store.files import Files
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import retried

PAPERS_TO_TELL_A_FIELD = 200


def add_word(store: Store, files: Files | None, word: Word) -> Stock:
    """Adds the word with its history. If it names no field, it takes that of its papers."""
    _prepare(store)
    if files:
        update_index(store, files)
    _add(store, files, word)
    _finish(store, files)
    return find_stock(store, word.ticker)


@retried
def set_halted(store: Store, ticker: str, *, halted: bool) -> Stock:
    _prepare(store)
    stock = find_stock(store, ticker)
    if stock.hidden and not halted:
        raise Rejected("word_hidden", f"${stock.ticker} is hidden. To let it trade again, unhide it.")
    stock.halted = halted
    store.write([stock.put()])
    return stock


def _prepare(store: Store) -> None:
    read_calendar(store).require_writable()
    add_launch_words(store)


@retried
def _add(store: Store, files: Files | None, word: Word) -> None:
    calendar = read_calendar(store)
    if calendar.settling:
        raise Conflict(calendar.key)
    taken = ExistingWords({stock.word: 0 for stock in read_stocks(store)})
    if existing := taken.words.get(word.ticker):
        # The same command again completes one that was cut short.
        _finish(store, files)
        raise Rejected("ticker_taken", f"${word.ticker} is already a word, for {existing.name!r}.")
    for form in word.forms:
        if owner := taken.owner(form):
            raise Rejected("duplicate_word", f"{form!r} is already a form of ${owner}.")
    window = RecentPapers(store, files, calendar) if calendar.settled else None
    if not word.field:
        papers = islice(papers_using(window, word), PAPERS_TO_TELL_A_FIELD) if window else ()
        word = word.model_copy(update={"field": field_of(paper.categories[0] for paper in papers)})
    if window:
        add_with_history(window, word, by_hand=True)
    else:
        add_stock(store, calendar, Stock(word=word, quote=Quote()))


@retried
def _finish(store: Store, files: Files | None) -> None:
    calendar = read_calendar(store)
    if calendar.settled:
        window = RecentPapers(store, files, calendar)
        fill_in(window)
        summarise(window)


def set_hidden(store: Store, files: Files | None, text: str, *, hidden: bool) -> Word:
    _prepare(store)
    if word := _mark_proposal(store, text, hidden):
        return word
    word = _mark_stock(store, text, hidden)
    if files:
        update_index(store, files)
    _republish(store, files, word, hidden)
    return word


@retried
def _mark_proposal(store: Store, text: str, hidden: bool) -> Word | None:
    waiting = read_waiting(store)
    for proposal in waiting.proposals:
        if proposal.word.ticker == parse_ticker(text):
            proposal.hidden = hidden
            store.write([waiting.put()])
            return proposal.word
    return None


@retried
def _mark_stock(store: Store, text: str, hidden: bool) -> Word:
    calendar, stock = read_calendar(store), find_stock(store, text)
    if stock.hidden != hidden:
        stock.hidden = stock.halted = hidden
        # Papers that were typeset with the earlier vocabulary are now out of date.
        calendar.vocabulary += 1
        puts = [stock.put(), calendar.put()]
        if new_word := why_added(store, stock):
            new_word.hidden = hidden
            puts.append(new_word.put())
        store.write(puts)
    return stock.word


@retried
def _republish(store: Store, files: Files | None, word: Word, hidden: bool) -> None:
    calendar = read_calendar(store)
    if not calendar.settled:
        return
    window = RecentPapers(store, files, calendar)
    if hidden:
        lists = map(DayList.of, each_item(store, list_partition(word_list(word.ticker))))
        ids = [paper_id for one in lists for paper_id in (*one.new, *one.cross)]
    else:
        ids = [paper.id for paper in listed_papers_using(window, word)]
    publish_papers(store, ids, read_vocabulary(store))
    summarise(window)

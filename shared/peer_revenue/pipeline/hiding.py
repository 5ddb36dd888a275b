"""The operator hides a word, or shows it again. The same command completes one that was cut short."""

from peer_revenue.features.discovery.adding import listed_papers_using
from peer_revenue.features.discovery.new_words import why_added
from peer_revenue.features.discovery.proposals import read_waiting
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.market.word import Word
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.lists import DayList, list_partition, word_list
from peer_revenue.papers.publishing import publish_papers
from peer_revenue.papers.stocks import find_stock, parse_ticker
from peer_revenue.papers.vocabulary import add_launch_words, read_vocabulary
from peer_revenue.pipeline.after_settlement import summarise
from peer_revenue.search.indexing import update_index
from peer_revenue.store.base import Store
from peer_revenue.store.files import Files
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import retried


def set_hidden(store: Store, files: Files | None, text: str, *, hidden: bool) -> Word:
    read_calendar(store).require_writable()
    add_launch_words(store)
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

"""Which of the market's words rise and fall in each category, and the fields of each word."""

from collections import defaultdict

from peer_revenue.arxiv.taxonomy import ARCHIVES
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.trends.census import Census
from peer_revenue.features.trends.movers import measure
from peer_revenue.features.trends.phrase_records import PhraseTrends, read_phrase_trends
from peer_revenue.features.trends.records import (
    FIELDS,
    TRENDS,
    FieldUse,
    Mover,
    PhraseMover,
    Trends,
    WordFields,
    replace_all,
)
from peer_revenue.market.bursts import RECENT_LISTINGS, latest
from peer_revenue.papers.lists import EVERYTHING, read_day_lists, word_list
from peer_revenue.papers.stocks import Stock

# Chance passes this about once in 5,000 tests.
MIN_STRENGTH = 14
MIN_EARLIER_LISTINGS = 10
MAX_MOVERS = 5
RISING_PHRASES, FALLING_PHRASES = 4, 2
MAX_FIELDS = 12


def summarise_words(window: RecentPapers, census: Census) -> None:
    recent = min(RECENT_LISTINGS, census.listings)
    earlier = census.listings - recent if census.listings - recent >= MIN_EARLIER_LISTINGS else 0
    movers: dict[str, list[tuple[float, Mover]]] = defaultdict(list)
    fields = []
    for stock in window.stocks:
        counts = census.count(_papers_of(window, stock))
        fields.append(_fields(window, stock, counts, census))
        for category in counts if earlier and not stock.hidden else ():
            move = measure(counts[category], census.totals[category], recent)
            if abs(move.strength) >= MIN_STRENGTH:
                mover = Mover(
                    ticker=stock.ticker, name=stock.word.name, recent=move.recent, before=move.before
                )
                movers[category].append((move.strength, mover))
    trends = []
    for category in sorted(census.totals):
        ranked = sorted(movers[category], key=lambda one: -abs(one[0]))
        rising = [mover for strength, mover in ranked if strength > 0][:MAX_MOVERS]
        falling = [mover for strength, mover in ranked if strength < 0][:MAX_MOVERS]
        trends.append(
            Trends(
                category=category,
                day=window.day,
                recent_listings=recent,
                earlier_listings=earlier,
                rising=rising,
                falling=falling,
                phrases=_other_phrases(read_phrase_trends(window.store, category), [*rising, *falling]),
            )
        )
    replace_all(window.store, window.calendar, TRENDS, trends)
    replace_all(window.store, window.calendar, FIELDS, fields)


def _other_phrases(trends: PhraseTrends, words: list[Mover]) -> list[PhraseMover]:
    shown = {word.ticker for word in words}
    rising, falling = (
        [one for one in way if one.ticker not in shown] for way in (trends.rising, trends.falling)
    )
    return [
        PhraseMover(phrase=one.phrase, recent=one.recent, before=one.before)
        for one in (*rising[:RISING_PHRASES], *falling[:FALLING_PHRASES])
    ]


def _papers_of(window: RecentPapers, stock: Stock) -> list[str]:
    """From its lists, which follow the market's matching to the letter, as a search does not."""
    if not stock.quote.used:
        return []
    lists = read_day_lists(window.store, word_list(stock.ticker), min(window.ages), window.day)
    return [paper_id for day_list in lists for paper_id in day_list.new]


def _fields(window: RecentPapers, stock: Stock, counts: dict[str, list[int]], census: Census) -> WordFields:
    shares = {
        category: latest(papers, census.totals[category], RECENT_LISTINGS)
        for category, papers in counts.items()
    }
    uses = [
        FieldUse(category=category, share=share)
        for category, share in shares.items()
        if share.papers and category != EVERYTHING and category not in ARCHIVES
    ]
    return WordFields(
        ticker=stock.ticker,
        day=window.day,
        listings=min(RECENT_LISTINGS, census.listings),
        papers=shares[EVERYTHING].papers if shares else 0,
        fields=sorted(uses, key=lambda use: (-use.share.papers, use.category))[:MAX_FIELDS],
    )

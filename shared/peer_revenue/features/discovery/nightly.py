"""Adds tonight's new words: those that players have proposed, and then those that a search finds."""

from peer_revenue.features.discovery.adding import add_with_history, read_recently_added
from peer_revenue.features.discovery.candidates import LastSearch, search
from peer_revenue.features.discovery.proposals import read_waiting
from peer_revenue.features.discovery.recent_papers import RecentPapers
from peer_revenue.features.discovery.rules.naming import ticker_for
from peer_revenue.features.discovery.rules.nomination import bar
from peer_revenue.market.bursts import MIN_LISTINGS

# With `proposing.MOST_WORDS`, this bounds a settlement's work.
MOST_WORDS_WITH_DISCOVERY = 3000


def add_next_word(window: RecentPapers) -> bool:
    """False once nothing more is due. Call it again on a new window, as each word may make the next a duplicate."""
    return _add_proposal(window) or _discover_word(window)


def _add_proposal(window: RecentPapers) -> bool:
    waiting = read_waiting(window.store)
    if not waiting.proposals or waiting.proposals[0].after >= window.day:
        return False
    proposal = waiting.proposals.pop(0)
    word, existing = proposal.word, window.existing
    # Since it was proposed, the operator or the last night's search may have added the same word, or its ticker.
    if any(map(existing.owner, word.forms)):
        window.store.write([waiting.put(), window.calendar.unchanged()])
        return True
    if word.ticker in existing.words:
        taken = {*existing.words, *(other.word.ticker for other in waiting.proposals)}
        word = word.model_copy(update={"ticker": ticker_for(word.forms, taken)})
    add_with_history(window, word, proposer=proposal.account_id, hidden=proposal.hidden, also=[waiting.put()])
    return True


def _discover_word(window: RecentPapers) -> bool:
    last = LastSearch().load(window.store)
    if (
        len(window.totals) < MIN_LISTINGS
        or last.day >= window.day
        or len(window.stocks) >= MOST_WORDS_WITH_DISCOVERY
    ):
        return False
    found = [window.ages.get(one.day, 0) for one in read_recently_added(window) if one.discovered]
    if not (needed := bar(found)):
        return False
    findings, tonight = search(window, last)
    if findings and findings[0].strength >= needed:
        add_with_history(window, findings[0].word)
        return True
    window.store.write([tonight.put()])
    return False

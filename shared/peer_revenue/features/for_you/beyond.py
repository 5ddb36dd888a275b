"""For a span too long to rank whole: the older papers that are worth a closer look."""

from collections.abc import Sequence

import numpy as np

from peer_revenue.features.for_you.examples import Example
from peer_revenue.features.for_you.keywords import Wanted
from peer_revenue.features.for_you.terms import term_of
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.query import EVERY_PAPER, InCategory, Scope, any_of
from peer_revenue.search.text import tokens

# The papers fetched by likeness, and again by name.
MOST_FETCHED = 600
MOST_EXAMPLES, WORDS_AN_EXAMPLE = 30, 12


def worth_a_look(
    index: SearchIndex,
    scope: Scope,
    examples: Sequence[Example],
    wanted: Sequence[Wanted],
    categories: Sequence[str],
) -> list[str]:
    found: list[str] = []
    # Spread over the whole list, so that an old interest is not left out.
    asked = examples[:: len(examples) // MOST_EXAMPLES + 1]
    for example in asked:
        words = sorted(set(tokens(example.text)))
        weights = example.vector.weights_of(np.array(list(map(term_of, words)), np.uint32))
        heaviest = {
            words[at]: float(weights[at]) for at in np.argsort(-weights)[:WORDS_AN_EXAMPLE] if weights[at]
        }
        found += (
            [one for one, _ in index.similar(heaviest, scope, MOST_FETCHED // len(asked))] if heaviest else []
        )
    for one in wanted:
        found += index.search(one.query, scope, limit=max(MOST_FETCHED // len(wanted), 1)).ids
    if not found:
        found = index.ids(
            any_of(map(InCategory, categories)) if categories else EVERY_PAPER, scope, MOST_FETCHED
        )
    return list(dict.fromkeys(found))

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from peer_revenue.features.for_you import background
from peer_revenue.features.for_you.background import (
    count_stored,
    listing_terms,
    recent_listings,
    store_recent_terms,
)
from peer_revenue.features.for_you.reasons import shared_phrases, short_title
from peer_revenue.features.for_you.terms import Postings, TermOrder, Vectors, count_papers
from peer_revenue.store.base import Put
from tests.support.searching import paper
from tests.support.world import entry

TEXTS = st.lists(st.sampled_from(["cache", "caches,", "KV", "of", "(GPT-4)", "é", "$x^2$", "12", "—", "a.b"]))


@settings(max_examples=40)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4))
def test_postings_give_each_texts_dot_product_and_any_text_has_a_reason_or_none(texts):
    papers = [paper(" ".join(title), " ".join(abstract)) for title, abstract in texts]
    counts = count_papers(papers)
    vectors = Vectors(counts, 1 + counts.terms % 3)
    likeness = Postings(vectors, TermOrder.of(counts.terms)).likeness(vectors[0])
    weights = [dict(zip(*vectors[row], strict=True)) for row in range(len(papers))]
    expected = [sum(weight * one.get(term, 0) for term, weight in weights[0].items()) for one in weights]
    assert np.allclose(likeness, expected, atol=1e-5) and np.isclose(likeness[0], 1)
    assert all(shared_phrases(papers[-1], vectors[0]))


def test_a_reason_uses_the_papers_own_words():
    saved = paper("InferLog", "Prefix-caching of KV caches. Code: https://github.com/x/y")
    other = paper("Faster", "Prefix caching shrinks the (KV cache), see https://github.com/x/y.")
    counts = count_papers([saved])
    assert shared_phrases(other, Vectors(counts, np.ones(len(counts.terms)))[0]) == [
        "prefix caching",
        "KV cache",
    ]
    titles = [
        "InferLog: Faster",
        "SoK: Watermarks",
        "Notes on the $\\alpha$ decay of a proton in the strong field",
    ]
    assert list(map(short_title, titles)) == ["InferLog", "Watermarks", "Notes on the α decay of a proton…"]


def stored(store):
    return {item.key.pk: item for item in store.scan() if item.key.pk.startswith("ranking#")}


def is_right(store):
    listings = recent_listings(store)
    counted = count_stored(store, [one for ids in listings.values() for one in ids])
    return all(map(np.array_equal, listing_terms(store, listings), counted))


def test_stored_terms_follow_the_newest_listings_and_are_never_trusted_blindly(own_site, monkeypatch):
    store, day = own_site.store, own_site.next_day
    with monkeypatch.context() as patch:
        patch.setattr(background, "count_stored", None)
        assert len(listing_terms(store, recent_listings(store)).lengths) == 116
    damaged = stored(store)["ranking#2025-09-02#0"]
    store.write([Put(damaged.key, "{", None)])
    assert is_right(store)

    # The longest that papers can be still fit in an item.
    words = [f"{a}{b}{c}x" for a in "bcdfghjkl" for b in "aeiou" for c in "bcdfghjklmnpq"]
    own_site.settle([entry(day, abstract=" ".join(words)) for _ in range(81)])
    monkeypatch.setattr(background, "RECENT_PAPERS", 100)
    store_recent_terms(store, iter([True, False]).__next__)
    assert is_right(store) and len(stored(store)) == 2
    store_recent_terms(store)
    assert sorted(stored(store)) == ["ranking#2025-09-02#0", "ranking#2025-09-03#0", "ranking#2025-09-03#1"]
    assert is_right(store)

import pytest

from peer_revenue.features.discovery.rules.naming import forms_of, mentions_of
from peer_revenue.text.terms import definitions, term_of, terms_of


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("implicit bias", "implicit biases"),
        ("random matrix", "random matrices"),
        ("tidal hypothesis", "tidal hypotheses"),
        ("tidal policy", "tidal policies"),
        ("tidal cache", "tidal caches"),
    ],
)
def test_either_number_puts_forward_one_term_and_both_become_its_forms(one, many):
    for written in (one, many):
        assert one in terms_of(f"On {written.title()}", f"We study {written}.")
    texts = [f"On {many}.", f"More {many}, again.", f"One {one}."]
    assert forms_of(mentions_of(term_of(many), texts), texts) == [many, one]


@pytest.mark.parametrize("phrase", ["gravitational lens", "fake news", "time series", "soft robotics"])
def test_no_singular_is_invented(phrase):
    texts = [f"On {phrase}."]
    assert forms_of(mentions_of(term_of(phrase), texts), texts) == [phrase]


@pytest.mark.parametrize(
    ("expansion", "acronym"),
    [
        ("self-supervised learning", "SSL"),
        ("Proximal Policy Optimization", "PPO"),
        ("non-negative matrix factorisation", "NMF"),
        ("out-of-distribution", "OOD"),
        ("text-to-video", "T2V"),
        ("Low-Rank Adaptation", "LoRA"),
        ("electrocardiogram", "ECG"),
    ],
)
def test_an_acronym_gets_its_whole_expansion(expansion, acronym):
    assert list(definitions(f"So we study popular {expansion} ({acronym}).")) == [(acronym, expansion)]


def test_an_ordinary_word_is_not_the_plural_of_an_acronym():
    assert [one.written for one in mentions_of("mas", ["A mass of MAS and MASs."])] == ["MAS", "MASs"]

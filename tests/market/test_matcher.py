import pytest
from hypothesis import given
from hypothesis import strategies as st

from peer_revenue.market.matcher import Matcher
from peer_revenue.market.word import Word, launch_words
from peer_revenue.typeset import typeset


def word(*forms, ticker="WORD", **more):
    return Word(ticker=ticker, name=forms[0], forms=forms, field="ai", **more)


def found(text, *words):
    return [text[start:end] for start, end, _ in Matcher(words).find(text)]


@pytest.mark.parametrize(
    ("form", "written"),
    [
        ("language model", "Language Model"),
        ("language model", "language-model"),
        ("language model", "language\n  model"),
        ("fine-tuning", "fine-\ntuning"),
        ("fine-tuning", "fine tuning"),
        ("Navier-Stokes", "Navier–Stokes"),
        ("Schrödinger", "Schrodinger"),
        ("moire", "Moiré"),
        ("Qwen2.5-VL", "qwen2.5 VL"),
        ("C++", "C++"),
    ],
)
def test_a_form_matches_across_case_hyphens_line_breaks_and_accents(form, written):
    assert found(f"“Ünï” ({written}), too.", word(form)) == [written]


@pytest.mark.parametrize("text", ["memoryless", "nonmemory", "memory2", "language, model", "language. Model"])
def test_only_whole_words_in_one_phrase_match(text):
    assert found(text, word("memory", "language model")) == []


def test_an_acronym_asks_for_capitals_unless_the_word_waives_them():
    assert found("a rag, a Rag and RAG", word("RAG")) == ["RAG"]
    assert found("LoRa radios and LoRA", word("LoRA")) == ["LoRA"]
    assert found("an llm", word("LLM", any_case=True)) == ["llm"]


def test_overlapping_words_are_each_found_and_the_longer_comes_first():
    words = (
        word("diffusion", ticker="AA"),
        word("diffusion language model", ticker="BB"),
        word("model", ticker="CC"),
    )
    assert [ticker for *_, ticker in Matcher(words).find("a diffusion language model")] == ["BB", "AA", "CC"]


def test_two_forms_of_one_word_on_the_same_text_are_one_mention():
    assert found("reward model training", word("reward", "reward model", "model training")) == [
        "reward model"
    ]


def test_maths_and_links_do_not_count():
    text = r"Memory, $\mathrm{memory}$ and https://example.org/memory"
    assert typeset(text, Matcher(launch_words()).find).counts == {"MEM": 1}


TOKENS = ["the", "of", "GPT", "5", "gas", "VLAs", "bias", "studies", "É", "ß", "İ", "μm", "model", "models"]
texts = st.lists(st.sampled_from([*TOKENS, " ", " ", " ", "-", "\n", ".", "–", "_", "’"]), max_size=25).map(
    "".join
)
forms = st.lists(st.sampled_from(TOKENS), min_size=1, max_size=3).map(" ".join)


@given(texts, texts, forms, forms)
def test_listing_a_word_never_changes_the_mentions_of_another(before, after, mine, other):
    text = f"{before} {mine} {after}"
    alone = Matcher([word(mine)]).find(text)
    together = Matcher([word(mine), word(other, ticker="OTHER")]).find(text)
    assert alone
    assert [mention for mention in together if mention[2] == "WORD"] == alone

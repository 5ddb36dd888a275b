"""What each query finds. The index and the matcher for one paper must agree."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peer_revenue.errors import Invalid
from peer_revenue.search.grammar import parse_keyword, parse_query
from peer_revenue.search.query import any_of, phrase_query
from peer_revenue.search.spelling import near_spelling
from tests.support.paper_matcher import matches
from tests.support.searching import index_of, paper

PAPERS = {
    "hyphen": paper(
        "Efficient Fine-Tuning of LLMs", "We study policies for X-ray data sets.", authors=["Al Wu"]
    ),
    "solid": paper(
        "On policy", "Efficient finetuning of an LLM is an area with biases.", categories=["cs.LG"]
    ),
    "spaced": paper("Tuning, fine", "Fine\ntuning and caches are a need in GPT-4o.", comments="ICML 2025"),
    "maths": paper(
        r"CAT: $\alpha$-Stable Sorting in $O(n \log n)$",
        r"Schr\"odinger's \textbf{m}atrices emit CO$_2$, in C++.",
        categories=["math.PR", "cs.DS"],
    ),
    "plain": paper("Why? A -- B, OR Not", "Schrödinger on GPT4, in C, is state-of-the-art: α and x rays."),
}
FINDS = {
    "finetuning": "hyphen solid spaced",
    "FINE-TUNING": "hyphen solid spaced",
    '"fine tuning"': "hyphen solid spaced",
    "“efficient finetuning of”": "hyphen solid",
    '"efficient fine-tuning of llm"': "hyphen",
    '"tuning efficient"': "",
    "dataset": "hyphen",
    "area": "solid",
    '"are a"': "spaced",
    "xray": "hyphen",
    "x-ray": "hyphen plain",
    "stateoftheart": "plain",
    "policy": "hyphen solid",
    "policies": "hyphen solid",
    "bias": "solid",
    "cache": "spaced",
    "matrix": "maths",
    "α": "maths plain",
    r"$\alpha$": "maths plain",
    "alpha-stable": "maths",
    "schrodinger": "maths plain",
    r"Schr\"odinger": "maths plain",
    "CO2": "maths",
    "C++": "maths",
    "O(n log n)": "maths",
    "GPT-4": "plain",
    "gpt4o": "spaced",
    "icml": "spaced",
    "fine*": "solid hyphen spaced",
    "SCHRÖD*": "maths plain",
    "policies*": "hyphen solid",
    "ti:(sort* OR pol*cy)": "maths solid",
    '"effic* finetuning of"': "hyphen solid",
    "effic* -bia*": "hyphen",
    "C*": "",
    "é" * 490 + "*": "",
    "finetuning wu": "hyphen",
    "finetuning -llms": "spaced",
    'finetuning -"efficient finetuning"': "spaced",
    "finetuning ANDNOT llm": "spaced",
    "finetuning NOT llm": "spaced",
    "finetuning AND NOT llm": "spaced",
    "ti:(policy OR cache) llm": "solid",
    'abs:("data set" OR sorting)': "hyphen",
    "cat:(cs.LG OR math)": "solid maths",
    "finetuning -(cache OR bias)": "hyphen",
    "finetuning ANDNOT (cache OR bias)": "hyphen",
    "finetuning NOT ( cache OR bias )": "hyphen",
    "-(cache OR bias) finetuning": "hyphen",
    "finetuning -(cache)": "hyphen solid",
    "finetuning -(llm bias)": "hyphen spaced",
    'finetuning -("data set" OR "are a") llm': "solid",
    "finetuning -ti:(policy OR cache)": "hyphen spaced",
    "finetuning -(llm -(bias OR okapi))": "solid spaced",
    "finetuning -(cache OR bias": "hyphen",
    "finetuning ANDNOT ( )": "hyphen solid spaced",
    "-finetuning": "maths plain",
    "cache OR matrix": "spaced maths",
    "cat:cs.DC cache OR matrix": "spaced",
    "(ti:sorting OR au:wu) AND cat:cs": "hyphen maths",
    "(llm bias) OR sorting": "solid maths",
    "sorting OR (llm bias)": "solid maths",
    "sorting OR ( llm bias )": "solid maths",
    "((llm bias) OR sorting) cat:math": "maths",
    "(llm -bias) OR sorting": "hyphen maths",
    "ti:((efficient llm) OR policy)": "hyphen solid",
    "ti:((sorting stable) OR cache)": "maths",
    "(ti:(policy OR sorting) bias) OR cache": "solid spaced",
    "O(n log n) OR cache": "maths spaced",
    "(" * 490 + "sorting": "maths",
    "ti:policy": "solid",
    "abs:policy": "hyphen",
    "ti: policy": "solid",
    "au:policy": "",
    "cat:CS.lg": "solid",
    "cat:math.*": "maths",
    "cat:nonsense!": "",
    'finetuning -au:"A. Wu"': "solid spaced",
    '"': "",
    'cache "': "spaced",
    "-": "",
    "OR": "plain",
    " ": "hyphen solid spaced maths plain",
    f"arxiv.org/abs/{PAPERS['maths'].id}v2": "maths",
    **{one.title: name for name, one in PAPERS.items() if name in ("maths", "plain")},
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(PAPERS.values(), tmp_path_factory.mktemp("index"))


def names(ids):
    return {name for name, one in PAPERS.items() if one.id in ids}


@pytest.mark.parametrize(("text", "expected"), FINDS.items())
def test_what_a_query_finds(index, text, expected):
    query = parse_query(text)
    assert names(index.search(query).ids) == set(expected.split())
    assert {name for name, one in PAPERS.items() if matches(query, one)} == set(expected.split())


@pytest.mark.parametrize(
    ("keyword", "expected"),
    [("co:ICML", "spaced"), ("ICML", ""), ("CO:ICML", ""), ("C*", ""), ("sort*", "maths")],
)
def test_a_keyword_is_a_phrase_unless_it_is_written_as_a_search(index, keyword, expected):
    assert names(index.search(parse_keyword(keyword)).ids) == set(expected.split())


def test_a_star_reaches_the_rarest_word_that_starts_so(tmp_path):
    papers = [paper(abstract=f"Quant{a}{b}x") for a in "bcdfghk" for b in "aeioubcd"]
    assert index_of(papers, tmp_path).count(parse_query("quant*")) == 56


PIECES = [
    *'"-()$\\{}:^_.,*+ ',
    " ",
    " OR ",
    " NOT ",
    " -(",
    "ti:",
    "au:",
    "cat:",
    "fine",
    "tuning",
    "x",
    "ray",
    "α",
    "4",
    "\0",
    "ß",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_no_text_is_an_error_and_the_two_matchers_agree(index, text):
    query = index.read(parse_query(text))
    assert names(index.search(query).ids) == {name for name, one in PAPERS.items() if matches(query, one)}


@pytest.mark.parametrize("text", ["a" * 501, "a " * 65, "a-" * 65])
def test_a_query_past_a_limit_is_refused(text):
    with pytest.raises(Invalid, match="up to"):
        parse_query(text)


def test_a_phrase_has_no_syntax_and_queries_can_be_joined(index):
    assert names(index.ids(phrase_query("B, OR not"))) == {"plain"}
    assert names(index.ids(phrase_query("policy", fields=("abstract",)))) == {"hyphen"}
    watched = any_of([parse_query("finetuning -llm"), parse_query("cat:math")])
    assert names(index.ids(watched)) == {"spaced", "maths"}


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("polcies", "policies"),
        ('ti:"Eficient fine-tunnig"', 'ti:"Efficient fine-tuning"'),
        ("schroedingr", "schrodinger"),
        ("zzzzzz", None),
        ("matrix cache", None),
    ],
)
def test_a_near_spelling_is_one_that_finds_something(index, text, suggested):
    assert near_spelling(index, text) == suggested


def test_a_title_that_shouts_its_not_is_found(tmp_path):
    shouting = paper("Attention is NOT All You Need")
    assert index_of([shouting], tmp_path).ids(parse_query(shouting.title)) == [shouting.id]


def test_a_misprint_that_one_paper_shares_is_corrected_too(tmp_path):
    papers = [paper(abstract=f"{word} learning") for word in ["Reinforcment", *["Reinforcement"] * 51]]
    assert near_spelling(index_of(papers, tmp_path), "reinforcment lerning") == "reinforcement learning"


def test_papers_that_match_equally_well_come_newest_first(tmp_path):
    papers = [paper(day=date(2025, month, 3)) for month in (3, 9, 6)]
    ranked = index_of(papers, tmp_path).search(parse_query("au:roe")).ids
    assert ranked == sorted((one.id for one in papers), reverse=True)


def test_a_search_among_some_papers_or_those_that_were_replaced(tmp_path):
    papers = [paper("Zebras", replaced=True), paper("Zebras"), paper("Okapis"), paper("Zebras")]
    index, ids = index_of(papers, tmp_path), [one.id for one in papers[:3]]
    assert sorted(index.among(ids, parse_query("zebra"))) == ids[:2]
    assert index.among(ids, parse_query(""), "replaced") == ids[:1]


def test_similar_papers_follow_the_weights(index):
    assert [names([one]) for one, _ in index.similar({"cache": 1, "matrix": 9})] == [{"maths"}, {"spaced"}]
    assert index.doc_freq("schrodinger") == 2

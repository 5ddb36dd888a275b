import gzip
import json
import re
from collections import Counter

from benchmarks.coverage import coverage, every_field
from peer_revenue.features.discovery.rules.variants import ExistingWords
from peer_revenue.market.matcher import Matcher, spelling
from peer_revenue.market.word import FIELDS, launch_words
from peer_revenue.typeset import prose, typeset

WORDS = launch_words()
find = Matcher(WORDS).find


def test_there_are_at_least_200_words_and_every_field_has_some():
    fields = Counter(word.field for word in WORDS)
    assert len(WORDS) >= 200
    assert fields.keys() == FIELDS.keys()
    assert min(fields.values()) >= 10


def test_tickers_are_two_to_five_capitals_and_nothing_is_listed_twice():
    assert all(re.fullmatch("[A-Z]{2,5}", word.ticker) for word in WORDS)
    assert len({word.ticker for word in WORDS}) == len(WORDS)
    spellings = Counter(spelling(form) for word in WORDS for form in word.forms)
    assert [form for form, words in spellings.items() if words > 1] == []


def test_every_form_finds_its_word():
    missed = [form for word in WORDS for form in word.forms if (0, len(form), word.ticker) not in find(form)]
    assert missed == []


def test_the_four_words_that_other_programs_rely_on():
    forms = {word.ticker: set(word.forms) for word in WORDS}
    assert forms["RSNG"] == {"reasoning"}
    assert forms["LANG"] == {"language model", "language models", "LLM", "LLMs"}
    assert forms["MEM"] == {"memory", "memories"}
    assert forms["PRMT"] == {"prompt", "prompts", "prompted", "prompting"}


def test_the_reference_paper_shows_its_tickers(shared_data):
    page = (shared_data.parent / "reference-page.txt").read_text(encoding="utf-8")
    abstract = page[page.index("Sample Count Is Not Enough") :].splitlines()[4]
    counts = typeset(abstract, find).counts
    assert counts == {"RSNG": 2, "LANG": 1, "MEM": 1, "PRMT": 1}


def test_nearly_every_word_is_alive_in_a_week_of_all_fields(shared_data):
    papers, total = Counter(), 0
    for path in (shared_data / "all-fields").iterdir():
        for line in gzip.decompress(path.read_bytes()).splitlines():
            papers.update({ticker for *_, ticker in find(prose(json.loads(line)["abstract"]))})
            total += 1
    assert sum(1000 * count / total >= 0.5 for count in papers.values()) >= 0.95 * len(WORDS)


def test_no_form_is_a_variant_of_another_words():
    existing = ExistingWords(dict.fromkeys(WORDS, 0))
    assert [form for word in WORDS for form in word.forms if existing.owner(form) != word.ticker] == []


def test_four_papers_in_five_have_a_topic_in_every_archive(shared_data):
    shares = {archive: sum(found) / len(found) for archive, found in coverage(every_field()[::3]).items()}
    assert {"hep-th", "math.NT", "eess"} <= shares.keys()
    assert {archive: share for archive, share in shares.items() if share < 0.8} == {}

import re

import pytest

from peer_revenue import typeset
from peer_revenue.search.grammar import parse_query
from peer_revenue.search.marking import CLOSE, OPEN, mark


def marked(text, html, field="abstract"):
    return mark(parse_query(text), html, field).replace(OPEN, "[").replace(CLOSE, "]")


@pytest.mark.parametrize(
    ("text", "html", "expected"),
    [
        ("finetuning policy", "Fine-tuning, of Policies.", "[Fine-tuning], of [Policies]."),
        ('"large model"', "A large cat, large models", "A large cat, [large models]"),
        ("the godel", "The Gödel’s the", "The [Gödel’s] the"),
        ("amp lt", "a &amp; b &lt;i&gt; amp", "a &amp; b &lt;i&gt; [amp]"),
        ('"a cat"', "a catalogue, a big cat, a — cat", "a catalogue, a big cat, [a — cat]"),
        ("cat", "bobcat cat (cats)", "bobcat [cat] ([cats])"),
        ("href", '<a href="x">href</a>', '<a href="x">[href]</a>'),
        ('"kv cache"', "<em>KV</em> cache", "<em>[KV]</em>[ cache]"),
        ("large", "<b>L</b>arge", "<b>[L]</b>[arge]"),
        ("C++ gpt4", "C or C++, GPT-4", "C or [C++], [GPT-4]"),
        ("cat -dog ti:bird", "cat dog bird", "[cat] dog bird"),
    ],
)
def test_matches_are_marked_and_nothing_else_changes(text, html, expected):
    assert marked(text, html) == expected


def test_a_formula_is_marked_whole():
    html = typeset.typeset(r"An $\alpha^2$ stable law in $x$").html
    assert re.sub("<math.*?</math>", "M", marked("α", html)) == "An [M] stable law in M"

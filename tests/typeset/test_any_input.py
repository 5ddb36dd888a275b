"""What holds whatever an author types."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from peer_revenue.typeset import Typeset, converter, markup, plain, plain_name, typeset
from tests.support.typeset import lost_words, shows_tex

TEXT_TAGS = {"p", "ul", "ol", "li", "em", "strong", "code", "span", "u", "s", "sup", "sub", "a", "mark"}
MATHS_TAGS = {
    "math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "msub", "msup", "msubsup", "munder", "mover",
    "munderover", "mmultiscripts", "mprescripts", "mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd",
    "mpadded", "mphantom", "mstyle", "menclose",
}  # fmt: skip
MATHS_ATTRIBUTES = {
    "accent", "accentunder", "alttext", "class", "depth", "display", "displaystyle", "form", "height",
    "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation",
    "rspace", "scriptlevel", "stretchy", "symmetric", "voffset", "width",
}  # fmt: skip
ALLOWED = {
    **{tag: set() for tag in TEXT_TAGS},
    **dict.fromkeys(MATHS_TAGS, MATHS_ATTRIBUTES),
    "a": {"href", "rel"},
    "mark": {"data-ticker", "data-also"},
    "span": {"class"},
    "code": {"class"},
}

MARKS = [
    *"${}[]()^_&%#~*`'\"<>-\\ ", "$$", "**", "--", "``", "''", "\n", ".\n  ", "\n\n", "\n  - ", "$5", "é",
    "\u0338", "\u0301", r"\(", r"\)", r"\[", r"\]", r"\\", r"\$", r"\'", r"\emph{", r"\textbf{", r"\texttt{",
    r"{\it ", r"\text{", r"\mathrm{", r"\operatorname{", r"\frac", r"\sqrt", r"\left(", r"\right)", r"\not",
    r"\alpha", r"\private", r"\private{", r"\cite{", r"\cite[", r"\footnote{", r"\href{", r"\url{", r"\ce{",
    r"\SI{", r"\verb|", r"\item ", r"\item[", r"\begin{itemize}", r"\end{itemize}", r"\begin{enumerate}",
    r"\begin{align}", r"\end{align}", r"\begin{cases}", r"\end{cases}", "https://example.org/",
]  # fmt: skip
ATTACKS = [
    "<script>", "</math>", "</mtext>", "<img src=x onerror=y>", "&lt;", "&LT;", "javascript:x", '" onclick="',
    r"\unicode{x3C}", r"\color{red}", r"\style{a}", r"\label{a}", r"\tag{1}", r"\eqref{a}", r"\boxed{", "\ufffc0",
]  # fmt: skip
WORDS = [" apple ", " pear ", " apple pear ", " plum "]
FORMS = {"APPL": "apple", "PEAR": "pear", "BOTH": r"apple\s+pear", "NEXT": r"pear\W+\w+"}


def texts(*pieces):
    """Loose pieces, and pieces inside each pair of delimiters, which chance alone would seldom close."""
    pairs = [("$", "$"), (r"\[", r"\]"), (r"\emph{", "}"), (r"\text{", "}"), (r"\operatorname{", "}")]
    pairs += [(r"\href{https://example.org}{", "}"), ("**", "**"), ("", "")]
    return st.recursive(
        st.lists(st.one_of(*pieces), max_size=6).map("".join),
        lambda inner: st.builds(
            lambda pair, before, inside, after: before + inside.join(pair) + after,
            *(st.sampled_from(pairs), inner, inner, inner),
        ),
        max_leaves=7,
    )


honest = texts(st.sampled_from(MARKS), st.sampled_from(WORDS))
anything = texts(*map(st.sampled_from, (MARKS, WORDS, ATTACKS)), st.characters())


def find(text):
    return [(*match.span(), ticker) for ticker, form in FORMS.items() for match in re.finditer(form, text)]


def parsed(html):
    """As XML, which refuses a tag that is left open or closed out of turn."""
    return fromstring(f"<div>{html}</div>")


@pytest.fixture(autouse=True)
def _nothing_falls_back(caplog):
    """The last resort would pass every test here, and hide the fault that led to it."""
    yield
    assert not [record for record in caplog.get_records("call") if record.name == "peer_revenue.typeset"]


@settings(max_examples=600)
@given(anything)
@example("$\\not\u0301$ apple\u0338")
@example(r"$\operatornamewithlimits &$")
def test_output_is_well_nested_and_holds_only_what_is_allowed(source):
    html = typeset(source, find).html
    assert unicodedata.is_normalized("NFC", html)
    for element in parsed(html).iterfind(".//*"):
        assert element.attrib.keys() <= ALLOWED[element.tag]
        assert element.get("href", "http://").startswith(("http://", "https://"))
        if element.tag not in ("ul", "ol", "li"):
            assert not {inner.tag for inner in element.iterfind(".//*")} & {"p", "ul", "ol", "li"}
        if element.tag in ("a", "math", "mark"):
            assert not {inner.tag for inner in element.iterfind(".//*")} & {"a", "mark"}


@settings(max_examples=600)
@given(honest)
def test_no_word_is_lost(source):
    assert lost_words(source, typeset(source, find).html) == []


@settings(max_examples=400)
@given(anything)
def test_highlights_agree_with_the_counts_and_change_no_text(source):
    result = typeset(source, find)
    page = parsed(result.html)
    marked = [
        ticker
        for mark in page.iter("mark")
        for ticker in [mark.get("data-ticker"), *mark.get("data-also", "").split()]
    ]
    assert Counter(marked) == result.counts
    assert "".join(page.itertext()) == "".join(parsed(typeset(source).html).itertext())
    for mark in page.iter("mark"):
        assert "".join(mark.itertext()).startswith(FORMS[mark.get("data-ticker")][:4])


@settings(max_examples=200)
@given(anything)
def test_plain_forms_are_one_normalised_line(source):
    for line in (plain(source), plain_name(source)):
        assert unicodedata.is_normalized("NFC", line)
        assert not re.search("[\x00-\x1f\ufffc]", line)


def test_the_judges_can_fail():
    assert lost_words(r"\emph{one} two two", "one two") == ["two"]
    assert [shows_tex(html) for html in (r"\emph", "$x$", "costs $5")] == [True, True, False]


def test_hostile_64_kb_fields_do_not_crash_or_stall_the_process():
    # In a process of its own, and on a small stack: an overflow in math-core cannot be caught.
    program = """
import threading
from concurrent.futures import ThreadPoolExecutor
from peer_revenue.typeset import plain, typeset
from tests.support.typeset import hostile
threading.stack_size(1 << 20)
with ThreadPoolExecutor(1) as pool:
    for text in hostile(1 << 16).values():
        assert "end" in pool.submit(typeset, text + " end").result().html
        assert "end" in pool.submit(plain, text + " end").result()
"""
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[2], capture_output=True, timeout=300
    )
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_panic_in_the_converter_costs_only_its_formula(monkeypatch):
    class PanicException(BaseException):
        pass

    class Panicking:
        def convert_with_local_state(self, tex, displaystyle):
            raise PanicException

    monkeypatch.setattr(converter, "_CONVERTER", Panicking())
    assert typeset("a--b $p+a+n+i+c$").html == 'a–b <code class="tex-source">$p+a+n+i+c$</code>'


def test_a_fault_in_the_typesetter_costs_only_the_typesetting(monkeypatch, caplog):
    def broken(*_):
        raise RuntimeError

    monkeypatch.setattr(markup, "mathml", broken)
    assert typeset("$a<b$\nplum apple", find) == Typeset(
        '$a&lt;b$ plum <mark data-ticker="APPL">apple</mark>', {"APPL": 1}
    )
    assert "could not be typeset" in caplog.text
    caplog.clear()

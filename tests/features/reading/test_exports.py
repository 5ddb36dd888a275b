import os
import random
import re
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from peer_revenue.arxiv.authors import NameParts
from peer_revenue.web.tex.bibtex import bibtex_entry
from peer_revenue.web.tex.text import SYMBOLS
from tests.support.latex import HAS_TEX, NO_TEX, compile_bibtex, typeset_paper
from tests.support.world import entry

pytestmark = pytest.mark.usefixtures("few_launch_words")


def bibtex(title="A title", **fields):
    return bibtex_entry(typeset_paper(entry(title=title, **fields)))


@pytest.fixture
def compiled(tmp_path):
    if not HAS_TEX:
        (pytest.fail if os.environ.get("PEER_REVENUE_REQUIRE_ALL") == "1" else pytest.skip)(NO_TEX)
    return lambda entries: compile_bibtex("\n".join(entries), tmp_path)


def test_an_entry_is_whole(site):
    assert site.request("GET", "/bibtex?ids=arXiv:2508.00001v3").text == (
        "@misc{nemo2508.00001,\n"
        "  title = {{Reasoning about queues}},\n"
        '  author = {Ada Nemo and Kurt G{\\"o}del and Chen Ibid and Dara Lemma and Emmy A. Noether},\n'
        "  year = {2025},\n"
        "  eprint = {2508.00001},\n"
        "  archivePrefix = {arXiv},\n"
        "  primaryClass = {cs.DC},\n"
        "  url = {https://arxiv.org/abs/2508.00001},\n"
        "}\n"
    )


@pytest.mark.parametrize(("surname", "key"), [("Gödel", "godel"), ("Møller", "moller"), ("Weiß", "weiss")])
def test_a_key_folds_the_surname_as_search_does(surname, key):
    assert re.match(rf"@misc{{{key}\d", bibtex("Nets", authors=[f"Ada {surname}"]))


def test_a_list_keeps_its_order_and_says_which_papers_are_missing(site):
    text = site.request("GET", "/bibtex?ids=2508.00002,1001.00001,2508.00001").text
    assert re.findall(r"^[@%].*", text, re.MULTILINE) == [
        "% Left out, as no listing kept here has them: 1001.00001",
        "@misc{nemo2508.00002,",
        "@misc{nemo2508.00001,",
    ]


@pytest.mark.parametrize(
    ("title", "written"),
    [
        ("R&D at 100% of C# in my_file", r"R{\&}D at 100{\%} of C{\#} in my{\_}file"),
        (r"Already \& escaped", r"Already {\&} escaped"),
        (r"Walks on $\mathbb{Z}^2$ in $O(n \log n)$", r"Walks on $\mathbb{Z}^2$ in $O(n \log n)$"),
        (r"$Λ_b\to Λ_cτ\barν$ and $q^π$", r"$\Lambda_b\to\Lambda_c\tau\bar{\nu}$ and $q^{\pi}$"),
        (r"Sparse $\mathscr{L}$-modules", r"Sparse $\mathcal{L}$-modules"),
        (r"The $x^a^b$ and $\left(x$ cases", r"The $x^a{}^b$ and $(x$ cases"),
        (r"H\textsubscript{2}O, α and m² 🤗", r"H\textsubscript{2}O, {$\alpha$} and m{\textsuperscript{2}}"),
        (r"A set \{a", r"A set {\textbraceleft}a"),
    ],
)
def test_titles_are_escaped_and_keep_their_maths(title, written):
    assert f"  title = {{{{{written}}}}},\n" in bibtex(title)


def test_a_name_cannot_become_two_and_an_old_id_gives_its_year():
    text = bibtex(id="hep-th/9901001", authors=["Salt and Pepper Lab", "Jo King, Jr."])
    assert "author = {{Salt and Pepper Lab} and King, Jr., Jo}" in text
    assert "year = {1999}" in text


def test_a_collaboration_is_one_name_and_no_authors_means_no_field():
    text = bibtex(authors=["The ATLAS Collaboration", "Kimi Team", "Jo Teamer"])
    assert "author = {{The ATLAS Collaboration} and {Kimi Team} and Jo Teamer}" in text
    assert "author" not in bibtex(authors=[])


@given(st.lists(st.sampled_from([*"{}$%\\@ x\n", r"\input", r"\{", r"\alpha", "^^5c"]), max_size=12))
def test_no_text_breaks_out_of_its_entry_or_runs_a_command(pieces):
    text = bibtex("T" + "".join(pieces), authors=["A" + "".join(pieces)]).strip()
    depths = list(accumulate((sign == "{") - (sign == "}") for sign in text[len("@misc") :]))
    assert depths.index(0) == len(depths) - 1
    assert text.count("\n") == 8
    assert not re.search(r"\\input|\^\^|(?<!\\)%", text)


def test_bibtex_prints_each_kind_of_name_and_keys_it_by_surname(compiled):
    names = {
        "Tobin Quarrel Jr.": ("quarrel", "T. Quarrel, Jr."),
        "Tobin Quarrel, Jr.": ("quarrel", "T. Quarrel, Jr."),
        "Osric P. Vellum III": ("vellum", "O. P. Vellum, III"),
        "Mei Lun (梅伦)": ("lun", "M. Lun"),
        "Wil van der Nemo": ("nemo", "W. van der Nemo"),
        "Luc Van Nemo": ("nemo", "L. Van Nemo"),
        "Shanghai AI Lab": ("lab", "{Shanghai AI Lab}"),
        "Émile Dąbrzęk": ("dabrzek", r"{\'E}. D{\k{a}}brz{\k{e}}k"),
        "Lộc Phương Nguyễn": ("nguyen", r"L. P. Nguy{\~{\^e}}n"),
    }
    printed, errors = compiled(bibtex(id=f"2509.{n:05}", authors=[name]) for n, name in enumerate(names))
    assert errors == []
    for n, (surname, shown) in enumerate(names.values()):
        assert printed[f"{surname}2509.{n:05}"].startswith(shown)
    assert "author = {王小雨}" in bibtex(authors=["王小雨"])


def test_every_symbol_every_latin_letter_and_any_broken_formula_compiles(compiled):
    latin = [chr(code) for code in (*range(0xA1, 0x250), *range(0x1E00, 0x1F00))]
    signs = [sign for sign in SYMBOLS if sign not in "$%\\{}"]
    titles = [*(f"{sign} ${sign}x$" for sign in signs), *(f"{one} ${one}$" for one in latin)]
    pieces = r"""x 2 ^ _ { } ' ~ & [ ] \\ \, \left( \right| \frac \sqrt \sqrt[ \hat \widehat \bar \not \mathbb \mathscr
    \text \rm \bf \log \sum \limits \binom \overset \underline \begin{matrix} \end{matrix} \unknown α é \input"""
    chance = random.Random(1)
    titles += [f"T ${' '.join(chance.choices(pieces.split(), k=chance.randint(1, 7)))}$" for _ in range(600)]
    printed, errors = compiled(bibtex(title) for title in titles)
    assert (len(printed), errors) == (len(titles), [])


def test_a_file_of_large_collaborations_cuts_their_lists_and_says_so(world, monkeypatch):
    monkeypatch.setattr("peer_revenue.features.reading.feeds.MOST_AUTHORS", 4)
    world.settle([entry(id=f"2509.0000{n}", authors=["A Bo", "C Do", "E Fo"]) for n in (1, 2)])
    assert "{A Bo and C Do and E Fo}" in world.request("GET", "/bibtex?ids=2509.00001").text
    assert world.request("GET", "/bibtex?ids=2509.00001,2509.00002").text.count("C Do and others}") == 2


def test_an_entry_has_the_doi_the_journal_and_arxivs_own_split(compiled):
    paper = typeset_paper(entry(id="0704.0001", type="cross", authors=["Mara Ruiz Vega", "Shanghai AI Lab"]))
    paper.name_parts = [NameParts("Ruiz Vega", "Mara"), NameParts("Lab", "Shanghai AI")]
    paper.doi, paper.journal_ref = "10.1000/a_b} 10.1000/erratum", r"A&A 7, \input{x} 100%"
    paper.authors_cut = True
    text = bibtex_entry(paper)
    assert "author = {Ruiz Vega, Mara and {Shanghai AI Lab} and others}" in text
    assert "doi = {10.1000/a_b%7D}" in text
    printed, errors = compiled([text])
    assert errors == []
    assert r"2007. \newblock A{\&}A 7," in printed["vega0704.0001"]


def tags(world, name):
    page = html.fromstring(world.request("GET", "/abs/2509.00001").text)
    return page.xpath("/html/head/meta[@name=$name or @property=$name]/@content", name=name)


def test_a_papers_page_has_the_tags_that_zotero_and_previews_read(world):
    authors = ['Kurt G\\"odel', "Tobin Quarrel Jr.", "Shanghai AI Lab"]
    world.settle([entry(id="2509.00001", title='On "$x^2$" <b>', abstract="If $α<1$.", authors=authors)])
    assert tags(world, "citation_title") == tags(world, "og:title") == ["On “x²” <b>"]
    assert tags(world, "citation_author") == ["Gödel, Kurt", "Quarrel Jr., Tobin", "Shanghai AI Lab,"]
    assert tags(world, "citation_date") == ["2025/09/01"]
    assert tags(world, "citation_pdf_url") == ["https://arxiv.org/pdf/2509.00001"]
    assert tags(world, "og:url") == ["https://example.org/abs/2509.00001"]
    assert tags(world, "og:description") == ["Kurt Gödel, Tobin Quarrel Jr. and Shanghai AI Lab: If α < 1."]
    world.set(demo=True)
    assert tags(world, "citation_title") == []


def test_zotero_cannot_take_a_sole_author_for_two(world):
    world.settle([entry(id="2509.00001", authors=["Ada B. van Dam"])])
    assert tags(world, "citation_author") == ["van Dam, Ada B.;"]

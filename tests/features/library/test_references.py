import base64
import gzip

import pytest

from peer_revenue.arxiv.ids import ids_in
from peer_revenue.features.library.references import cited_papers
from peer_revenue.runtime import configure
from peer_revenue.store.sqlite import SqliteStore
from tests.support.marsh import LIBRARY, fill
from tests.support.world import World, few_words

CITED = "Nemo, A., & Ek, B. (2025). Sparse marsh attention. Journal of Examples, 12(3), 45-67."
RIS = "TY  - JOUR\nTI  - Sparse marsh attention\nAU  - Nemo, Ada\nER  - \n"
CSV = '"Key","Author","Title"\n"AB12","Nemo, Ada","Sparse marsh attention"\n'
BIB = "@article{nemo,\n  title = {Sparse marsh attention},\n  author = {Nemo, Ada}\n}\n"
OLD = "@misc{old,\n  eprint = {2509.00101},\n}\n"


@pytest.fixture(scope="module")
def _marsh(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        few_words(patch)
        return fill(World(SqliteStore(tmp_path_factory.mktemp("marsh") / "store.sqlite3")))


@pytest.fixture
def marsh(_marsh):
    configure(_marsh.runtime)
    return _marsh


def ask(marsh, text):
    reply = marsh.api("POST", "/recommendations/references", {"text": text})
    assert reply.status == 200, reply.text
    return reply.json


def outcome(marsh, text):
    """The ids' last digits, and for each that is missing its cause and what it may be."""
    answer = ask(marsh, text)
    missing = [(one["cause"], *(other["id"][-3:] for other in one["perhaps"])) for one in answer["missing"]]
    return [one["id"][-3:] for one in answer["found"]] + missing


def send_file(marsh, data):
    return marsh.api("POST", "/library/files", {"gzip": base64.b64encode(gzip.compress(data)).decode()})


@pytest.mark.parametrize(
    "text",
    [
        BIB,
        BIB + "".join(f"% {line}\n" for line in OLD.splitlines()),
        f"%{OLD}{BIB}",
        f"{OLD[1:]}{BIB}",
        f"@Comment{{\n{OLD}}}\n{BIB}",
        f"<!--\n- https://arxiv.org/abs/2509.00101\n-->\n{BIB}",
        BIB.replace("attention},", "attention}, % checked, a = {b\n  % eprint = {2509.00101},"),
        BIB.replace("attention},", "attention}"),
        BIB.replace("\n}", ""),
        BIB.replace("Nemo, Ada", "Ada Nemo et al."),
        BIB.replace("Nemo, Ada", "Nemo A, Ek B"),
        '@string{s = "Sparse"}\n@STRING{sm = s # { marsh}}\n@article(a, title = SM # " attention", author = "Ek")',
        f"```bibtex\n{BIB}```",
        RIS,
        RIS.replace("TI  -", "T1 -").replace("ER  - \n", ""),
        RIS.replace(" - ", " – "),
        CSV,
        CSV.replace('","', '";"'),
        "Title\tAuthors\tYear\nSparse marsh attention\tAda Nemo, Bo Ek\t2025",
        "1. Sparse marsh attention",
        "1.Sparse marsh attention (NeurIPS 2025) [Code]",
        "### Sparse marsh attention",
        "@misc{a, eprint={2509.00135}} % was @misc{b, eprint={2509.00101}}\n// @misc{c, eprint={2509.00145}}",
        CITED,
        "[1] A. Nemo and B. Ek, “Sparse marsh attention,” in Proc. Examples, 2025, pp. 1–9.",
        "[12] Ada Nemo and Bo Ek. Sparse marsh at-\ntention. In Proceedings of Examples, pages 1-9,\n2025.",
        "Ada Nemo and Bo Ek. 2025. Sparse\nmarsh attention. In Proceedings of\nthe Examples.",
        "3. Nemo A, Ek B. Sparse marsh attention. J Ex. 2025;12:45.",
        "\\bibitem{nemo} A.~Nemo.\n  \\newblock Sparse marsh attention.\n  \\newblock 2025.",
        "# Papers\n- [ ] [**Sparse marsh attention**](https://example.org/a.pdf), Nemo et al.\n---",
        "- [A nickname](https://www.alphaxiv.org/overview/2509.00135v2), which I liked",
        "https://www.semanticscholar.org/paper/Sparse-Marsh-Attention-Nemo-Ek/0123abcd",
        "https://www.researchgate.net/publication/395000001_Sparse_marsh_attention",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_way_of_citing_a_paper_finds_it_and_nothing_else(marsh, text, line_end):
    assert outcome(marsh, text.replace("\n", line_end)) == ["135"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@book{ek, title = {Deep marsh learning}, editor = {Ek, Bo}, year = 1998}", [("no_such_title",)]),
        ("@book{ek, title = {Deep marsh learning}, year = 1998}", [("no_such_title",)]),
        ("Ek, B. (2024). Deep marsh learning. Quill Press.", [("no_such_title",)]),
        (BIB.replace("Ada}", "Ada}, eprint = {2509.00101}"), [("id_and_title_disagree", "101", "135")]),
        (BIB.replace("Ada}", "Ada}, eprint = {2509.09999}"), [("id_and_title_disagree", "135")]),
        (
            "@misc{a, title = {Something else entirely}, eprint = {2509.00101}}",
            [("id_and_title_disagree", "101")],
        ),
        (f"{CITED} arXiv:2509.00101", [("id_and_title_disagree", "101", "135")]),
        ("@misc{a, title = {Sparser marsh attention}, author = {Ek, B}, eprint = {2509.00135}}", ["135"]),
        (BIB.replace("attention", "attention II"), [("no_such_title", "135")]),
        (CITED.replace("attention", "attention: the sequel"), [("no_such_title", "135")]),
        ("TY  - BOOK\nTI  - Deep marsh learning\nED  - Ek, Bo\nER  -", [("no_such_title",)]),
        ("Deep marsh learning, Bo Ek, 2025", [("no_such_title", "145")]),
        (
            "@misc{a, title={Fast wakes}, eprint={2509.00101}}",
            [("id_and_title_disagree", "101", "123", "124")],
        ),
        (BIB.replace("\n", " ") + "@misc{b, title={Deep marsh learning}}", ["135", "145"]),
        ("Fast wakes", [("no_such_title", "123", "124")]),
        ("T. Ulm, Fast wakes (2025)", ["123"]),
        ("id,priority\n2509.0011,high", [("unreadable", "110")]),
        ("A* search on marsh maps\nA search on marsh maps", ["110", "111"]),
        (r"@article{a, title = {The reader's share: R and D at 50\% cost}, author = {Nemo, Ada}}", ["136"]),
        ("@article{a, title = {Quill-2. 5: a technical report}, author = {Team, Quillon}}", ["147"]),
        (
            "@article{a, title = {Soft quills at colliders}, author = {Lunt, B.}, doi = {10.1000/JEx.76.013009}}",
            ["010"],
        ),
        ("https://doi.org/10.1000/jex.76.013009", ["010"]),
        ("doi:10.1000/JEx.76.013009", ["010"]),
        ("[4] B. Lunt, J. Examples 76, 013009 (2009).", ["010"]),
        (
            "@article{a, author = {Lunt, B.}, journal = {J. Ex.}, volume = 76, pages = {013009}, year = 2009}",
            ["010"],
        ),
        ("https://doi.org/10.1109/QUILL.2509.00135", [("no_such_title",)]),
        ("https://openreview.net/forum?id=aBc123", [("unreadable",)]),
    ],
)
def test_a_doubtful_match_is_asked_about_and_a_namesake_is_not(marsh, text, expected):
    assert outcome(marsh, text) == expected


def test_a_mixture_loses_no_line(marsh):
    text = (
        f"# Reading\n{CSV}\n2509.00101\n{RIS.replace('Sparse marsh attention', 'Lost')}Deep marsh learning\n"
        "@misc{list, title = {Our list}} 2509.00110\n% 2509.00111\n1. T. Ulm, Fast wakes"
    )
    answer = ask(marsh, text)
    assert [one["id"][-3:] for one in answer["found"]] == ["135", "101", "145", "110", "123"]
    assert [one["name"] for one in answer["missing"]] == ["Lost", "Our list"]
    assert answer["passed_over"] == ["Reading", "% 2509.00111"]
    assert [one.paper.id for one in cited_papers(text) if one.paper] == [one["id"] for one in answer["found"]]


@pytest.mark.parametrize(
    ("link", "paper_id"),
    [
        ("https://ui.adsabs.harvard.edu/abs/2025arXiv250900135N/abstract", "2509.00135"),
        ("https://ui.adsabs.harvard.edu/abs/2012arXiv1207.0580H", "1207.0580"),
        ("https://ui.adsabs.harvard.edu/abs/1997hep.th...11200M", "hep-th/9711200"),
        ("https://ui.adsabs.harvard.edu/abs/2003math......9136P", "math/0309136"),
        ("https://dblp.org/rec/journals/corr/abs-2509-00101.html", "2509.00101"),
        ("https://dblp.org/rec/journals/corr/cs-AI-0101001", "cs/0101001"),
        ("https://example.org/url?q=https%3A%2F%2Farxiv.org%2Fabs%2Fhep-th%2F9711200", "hep-th/9711200"),
    ],
)
def test_other_sites_spell_an_id_in_their_own_ways(link, paper_id):
    assert ids_in(link) == [paper_id]


@pytest.mark.parametrize(
    "text",
    [
        BIB.replace("Ada}", r"Ada}, keywords = {To Read, R\&D}, annote = {50\% of M{\"u}ller}"),
        RIS.replace(
            "ER", "KW  - To Read\nKW  - R&D\nN1  - arXiv:2509.00135 [cs]\nN1  - <p>50% of Müller</p>\nER"
        ),
        "Title,Notes,Manual Tags,Automatic Tags\nSparse marsh attention,<p>50% of M&uuml;ller</p>,To Read; R&D,Physics",
        "id,tags,note\n2509.00135,to read,50% of Müller\n2509.00135v2,r&d,",
    ],
)
def test_tags_and_notes_come_along(marsh, text):
    (found,) = ask(marsh, text)["found"]
    assert (found["tags"], found["note"], found["trimmed"]) == (["to read", "r&d"], "50% of Müller", False)


@pytest.mark.parametrize(
    "cells", [f"{'x' * 41},,", f",{'x' * 6001},", ",,9/2/2025"], ids=["tag", "note", "day"]
)
def test_what_does_not_fit_is_owned_up_to(marsh, cells):
    assert ask(marsh, f"id,tags,note,saved\n2509.00135,{cells}")["found"][0]["trimmed"]


@pytest.mark.parametrize("day", ["2025-09-13 10:00:00", "13/09/2025", "9/13/25", "13 Sep 2025"])
def test_a_day_is_read_as_a_spreadsheet_rewrites_it(marsh, day):
    assert ask(marsh, f"id,saved\n2509.00135,{day}")["found"][0]["saved"] == "2025-09-13"


@pytest.mark.parametrize(
    ("kind", "holds"),
    [("csv", "id tags note read saved"), ("markdown", "id tags note read"), ("bibtex", "id tags")],
)
def test_the_librarys_own_exports_come_back_whole(marsh, kind, holds):
    text = marsh.api("POST", "/library/exports", {"format": kind, "papers": LIBRARY}).json["text"]
    references = send_file(marsh, text.encode()).json["references"]
    answer = marsh.api("POST", "/recommendations/references", {"references": references}).json
    (absent,) = answer["missing"]
    assert (absent["cause"], absent["keep"]) == ("not_held", True)
    for ours, theirs in zip(LIBRARY, [*answer["found"], absent], strict=True):
        # BibTeX has only the id of a paper that is not held.
        names = ["id"] if kind == "bibtex" and theirs is absent else holds.split()
        assert [theirs[name] for name in names] == [ours[name] for name in names]
        assert "note" in holds or not theirs["note"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_a_file_that_is_not_utf8_gets_one_message(marsh, encoding):
    reply = send_file(marsh, BIB.replace("Nemo", "Müller").encode(encoding))
    assert reply.refusal == (422, "not_utf8") and "Save or export it again" in reply.json["detail"]


def test_what_is_past_a_limit_is_refused(marsh):
    assert send_file(marsh, b" " * 10_000_001).refusal == (413, "too_large")
    assert marsh.api("POST", "/library/files", {"gzip": "AAAA"}).refusal == (422, "invalid_request")
    titles = "\n".join(f"Title {n}" for n in range(501))
    assert len(send_file(marsh, titles.encode()).json["references"]) == 501
    refused = marsh.api("POST", "/recommendations/references", {"text": titles})
    assert refused.json["figures"] == {"limit": 500}


def test_a_posted_reference_has_its_id_read_as_any_other_is(marsh):
    def post(paper_id):
        body = {"references": [{"name": "A paper", "id": paper_id}]}
        return marsh.api("POST", "/recommendations/references", body)

    assert [one["id"] for one in post("arXiv:2509.00135v2").json["found"]] == ["2509.00135"]
    assert post("marsh").refusal == (422, "invalid_request")

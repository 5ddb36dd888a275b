import pytest

BIBTEX = r"""% Exported by hand, a@b.org
@string{icml = "ICML"}
@comment{jabref-meta: databaseType:bibtex;}

@misc{holm_fine_2025,
	title = {Fine-tuning of {Bread}},
	url = {http://arxiv.org/abs/2509.20400},
	doi = {10.48550/arXiv.2509.20400},
	abstract = {Cites 2509.20402, and {nested {braces}}.},
	month = sep,
	note = {arXiv:2509.20400 [cs]},
	file = {Preprint PDF:C\:\\Users\\x\\Holm - 2025.pdf:application/pdf},
}
@article{scholar, title={Anything}, journal={arXiv preprint arXiv:2509.10001}}
@ARTICLE{scholar, Title = "Repeated key", VOLUME = "abs/2509.10002", journal = {CoRR}, journal = {CoRR}}
@inproceedings{byTitle,
  author = {Nemo, A. B. and Other, Bo},
  title = {{SOURDOUGH}},
  booktitle = icml,
  doi = {10.1109/CVPR52688.2509.10003}
}
@book{namesake, author = {G{\"o}del, Kurt}, title = {Puzzles}}
@misc{old, eprint = {hep-th/9711200v3}, archivePrefix = {arXiv}, title = {The Large {N} Limit}}
@article{broken, title = {Never closed
@online{last, eprint = {2509.10004}, eprinttype = {arxiv}}
"""


def find(subjects, text):
    answer = subjects.api("POST", "/recommendations/references", {"text": text}).json
    return [one["id"] for one in answer["found"]], [(one["name"], one["cause"]) for one in answer["missing"]]


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_bibtex_is_found_by_id_or_title_and_the_rest_is_named(subjects, start, line_end):
    assert find(subjects, start + BIBTEX.replace("\n", line_end)) == (
        ["2509.20400", "2509.10001", "2509.10002", "2509.20401", "2509.10004"],
        [
            ("Puzzles", "no_such_title"),
            ("The Large N Limit", "not_held"),
            ("@article{broken, title = {Never closed", "unreadable"),
        ],
    )


def test_pasted_lines_may_be_ids_links_or_titles(subjects):
    text = """2509.10001v2, arXiv:2509.10002; (https://arxiv.org/pdf/2509.10003v1.pdf)

    - [A paper](https://huggingface.co/papers/2509.10004) https://www.alphaxiv.org/overview/2509.10005.
    finetuning of BREAD.
    Fine-tuning
    https://arxiv.org/abs/math.GT/0309136 2509.10001
    https://example.org/paper"""
    assert find(subjects, text) == (
        [*(f"2509.1000{n}" for n in range(1, 6)), "2509.20400"],
        [
            ("Fine-tuning", "no_such_title"),
            ("math/0309136", "not_held"),
            ("https://example.org/paper", "unreadable"),
        ],
    )


def test_the_sites_own_bibtex_comes_back_whole(subjects):
    ids = ["2509.20401", "2509.10100"]
    assert find(subjects, subjects.request("GET", f"/bibtex?ids={','.join(ids)}").text) == (ids, [])

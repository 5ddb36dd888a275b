import pytest

from peer_revenue.arxiv.marks import code_url, venue
from peer_revenue.typeset import typeset

REPOSITORY = "https://github.com/nemo/queues"
VENUES = {
    "ICML'25": "ICML 2025",
    "12 pages, 3 figures, NIPS2017 (spotlight)": "NeurIPS 2017",
    r"Accepted by \textbf{CVPR} 2025. Project page: https://nemo.github.io/iccv2023": "CVPR 2025",
    "The 39th Conference on Neural Information Processing Systems, 2025": "NeurIPS 2025",
    "To appear in the Conference on Waiting (ASP-DAC 2026)": "ASP-DAC 2026",
    "Accepted at the AAAI/ACM Conference on Ethics (AIES 2025)": "AIES 2025",
    r"9 pages, accepted for publication in Astronomy \& Astrophysics": "A&A",
    "Accepted for publication in Physical Review D. Comments welcome": "Physical Review D",
    "4 figures, Phys. Rev. B (accepted)": "Phys. Rev. B",
    "Submitted to ICLR 2025, accepted at ICML 2025": "ICML 2025",
    "Accepted at the Queues Workshop (QW 2025) at ICML 2025": "ICML 2025 workshop",
    "Accepted at ICML 2025. An earlier version appeared at a NeurIPS workshop": "ICML 2025",
    "Accepted at ICML 2025; Workshop on Queues": "ICML 2025 workshop",
    "ICCVW 2025": "ICCV 2025 workshop",
    "Accepted by iQUEUE at MICCAI 2025": "MICCAI 2025 workshop",
    "NeurIPS 2025 UniQueue": "NeurIPS 2025 workshop",
    "Findings of EMNLP 2025": "EMNLP 2025 Findings",
    "Submitted to ICML 2025": None,
    "ICLR 2026, under review": None,
    "Submitted to the proceedings of ICRC 2025": None,
    "Not accepted at NeurIPS 2024": None,
    "Rejected from CVPR 2025": None,
    "To be accepted in ACSAC 2025": None,
    "Journal extension of our paper published in CVPR 2023": None,
    "A preliminary version appeared in SODA 2020": None,
    "Uses the NeurIPS 2025 template": None,
    "First place in the ICCV 2025 Queueing Challenge": None,
    "Accepted for publication": None,
    "Published version, 25 pages": None,
    "Evaluated on MLE-Bench 2025 and others": None,
}
CODE = {
    f"Our code is at {REPOSITORY}.": REPOSITORY,
    rf"See \href{{{REPOSITORY}}}{{here}}.": REPOSITORY,
    "It is at github.com/nemo/queues, with tests.": REPOSITORY,
    f"Code and videos: https://nemo.github.io/q. Mirror: {REPOSITORY}": REPOSITORY,
    r"\href{https://nemo.org/q}{Code} is free.": "https://nemo.org/q",
    f"Weights will follow; code: {REPOSITORY}": REPOSITORY,
    "Project page: https://nemo.github.io/q": None,
    "Code will be released.": None,
    f"Code will be released at {REPOSITORY}.": None,
    f"The dataset is at {REPOSITORY}.": None,
    "We study code on https://github.com/ at scale.": None,
    "Code is at https://github. com/nemo/queues": None,
    r"\href{javascript:alert(1)}{Code}": None,
}


@pytest.mark.parametrize(("comments", "expected"), VENUES.items())
def test_a_venue_is_where_this_paper_was_accepted(comments, expected):
    assert venue(comments) == expected


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("Phys.Rev.D76:013009,2007", "Phys.Rev.D"),
        ("Phys. Rev. Lett. 116, 061102 (2016)", "Phys. Rev. Lett."),
        ("Nature 521 (2015) 436", "Nature"),
        ("Proceedings of ICML 2020, pp. 1-9", "ICML 2020"),
    ],
)
def test_a_journal_reference_outlasts_the_comments(reference, expected):
    assert venue("Submitted to JHEP", reference) == expected


@pytest.mark.parametrize(("text", "expected"), CODE.items())
def test_a_link_to_code_is_one_that_is_there(text, expected):
    assert code_url(typeset(text).html) == expected

"""Author lines, pages, feeds and withdrawals, as text."""

import pytest

from peer_revenue.arxiv.authors import split_authors, tidy_names
from peer_revenue.arxiv.catchup import parse_page
from peer_revenue.arxiv.documents import Malformed, merge
from peer_revenue.arxiv.rss import parse_feed
from peer_revenue.arxiv.withdrawal import is_withdrawn
from tests.support.fake_arxiv import paper
from tests.support.following import MON
from tests.support.world import entry


@pytest.mark.parametrize(
    ("line", "names"),
    [
        (
            "The ZED Collaboration: A. Bo (Univ. X, Oslo), C. Do Jr",
            ["The ZED Collaboration", "A. Bo", "C. Do Jr"],
        ),
        ("Al Roe, Jr., Bea Sim, III", ["Al Roe, Jr.", "Bea Sim, III"]),
        (" ZED Collaboration,  :, A. Bo", ["ZED Collaboration", "A. Bo"]),
        ("A. Bo, C. Do, et al.", ["A. Bo", "C. Do", "et al."]),
        ("A. Bo et al", ["A. Bo", "et al."]),
        ("A. Bo (1 and 2), C. Do (2), and E. Fa ((1) Lab (East), (2) Univ.)", ["A. Bo", "C. Do", "E. Fa"]),
        (r"J.\,K. M\"uller and Sandy Anderson", [r"J.\,K. M\"uller", "Sandy Anderson"]),
        ("Ying (Alice) Wu, for the ZED Team", ["Ying Wu", "ZED Team"]),
        ("", []),
    ],
)
def test_an_author_line_gives_names_and_nothing_else(line, names):
    assert split_authors(line) == names


def test_names_that_come_as_a_list_are_not_split():
    assert tidy_names(["Al Roe, Jr.", ":", " Research and Design Group", "et al."]) == [
        "Al Roe, Jr.",
        "Research and Design Group",
    ]


@pytest.fixture
def saved(system, arxiv):
    """A page and a feed of one paper."""

    def save(**fields):
        system.at(MON, "08:00").announce(MON, paper(**fields))
        return arxiv.page("cs", MON), arxiv.feed("cs")

    return save


def test_a_page_and_a_feed_give_back_the_authors_own_text(saved):
    abstract = "If $a<b$ & <b>c</b>, see https://example.org/a?b=1&c=2.\n  Déjà vu."
    page, feed = saved(
        abstract=abstract, title="On <script>", authors=["The ZED Collaboration: A. Bo (X, Y)"]
    )
    for parsed in (parse_page(page.encode()), parse_feed(feed.encode())):
        (found,) = parsed.entries
        assert (found.abstract, found.title, found.announced) == (abstract, "On <script>", MON)
        assert found.authors == ["The ZED Collaboration", "A. Bo"]


@pytest.mark.parametrize(
    ("address", "source"),
    [
        ("http://results.We", "results.We"),
        ("http://solver.py", "solver.py"),
        ("http://example.org", "http://example.org"),
        ("http://lab.example.ac.uk", "http://lab.example.ac.uk"),
    ],
)
def test_words_that_arxiv_took_for_an_address_become_words_again(saved, address, source):
    page, _ = saved(abstract=f"See {address} here.")
    assert parse_page(page.encode()).entries[0].abstract == f"See {source} here."


def test_entities_in_a_feed_are_never_expanded(saved, tmp_path):
    (tmp_path / "private").write_text("private")
    _, feed = saved(title="TITLE")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]><rss'
    with pytest.raises(Malformed, match="never expanded"):
        parse_feed(feed.replace("<rss", doctype).replace("TITLE", "&x;").encode())


def test_merging_keeps_the_best_of_each_source_and_every_gained_category():
    page = entry(type="cross", authors=["A"], authors_cut=True, comments="3 pages", crossed_into=["math.CO"])
    feed = entry(
        id=page.id,
        type="cross",
        authors=["A", "B"],
        comments_unknown=True,
        version=2,
        crossed_into=["stat.ML"],
    )
    for order in ([page, feed], [feed, page]):
        (merged,) = merge(order)
        assert (merged.authors, merged.comments, merged.version) == (["A", "B"], "3 pages", 2)
        assert (merged.authors_cut, merged.comments_unknown) == (False, False)
        assert sorted(merged.crossed_into) == ["math.CO", "stat.ML"]


@pytest.mark.parametrize(
    "comments",
    [
        "Withdrawn",
        "[WITHDRAWN] duplicate",
        "7 pages. This paper has been\n  withdrawn by its author",
        "paper withdrawn, the bound is wrong",
        "Temporarily withdrawn pending approval",
        "admin note: This version is withdrawn by the moderators",
        "Lemma 4 is false, so the manuscript is withdrawn",
        "We found a bug and wish to withdraw the paper",
        "The data leak, and we have decided to withdraw.",
        "The authors have withdrawn this preprint from arXiv",
        "We request withdrawal because a co-author disagrees",
        "The proof has a gap. It has been retracted",
        "Withdrawal due to an error in Table 2",
        "The experiments are incomplete, so we withdraw it",
    ],
)
def test_a_replacement_whose_comments_withdraw_it_is_withdrawn(comments):
    assert is_withdrawn(comments, "Nothing to see.", replaced=True)
    assert not is_withdrawn(comments, "Nothing to see.", replaced=False)


@pytest.mark.parametrize(
    "comments",
    [
        "This paper was withdrawn from the proceedings, as nobody could attend",
        "Accepted at a workshop (withdrawn before presentation)",
        "Accepted as a poster, but it was withdrawn for want of a visa",
        "Replaces the withdrawn preprint arXiv:2601.00001",
        "The previous version was withdrawn; the proof is now complete",
        "v2: Theorem 3 is withdrawn, and the rest stands",
        "We withdraw the claim of optimality",
        "Conjecture 2 of this paper is withdrawn",
        "Code for withdrawal analysis is available",
    ],
)
def test_comments_that_withdraw_something_else_do_not_withdraw_the_paper(comments):
    assert not is_withdrawn(comments, "Nothing to see.", replaced=True)


@pytest.mark.parametrize(
    ("abstract", "withdrawn"),
    [
        ("This article has been withdrawn by its authors.", True),
        ("Withdrawn.", True),
        ("Withdrawal symptoms predict relapse.", False),
        ("A plate, withdrawn at constant speed from a bath, drags a film.", False),
        ("Retracted papers are still cited.", False),
    ],
)
def test_an_abstract_withdraws_a_paper_only_by_a_notice(abstract, withdrawn):
    assert is_withdrawn(None, abstract, replaced=True) == withdrawn


def test_a_listing_cannot_have_an_id_that_has_lost_its_last_zero():
    with pytest.raises(ValueError, match="those of 2025 have 5 digits"):
        entry(id="2509.0013")

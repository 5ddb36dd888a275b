from peer_revenue.features.closest.answers import search_then_closest
from tests.support.closest import DRAFT
from tests.support.world import entry


def test_a_year_in_a_draft_is_prose(held):
    draft = f"In 2017 this was thought hard. {DRAFT[:290]}"
    assert search_then_closest(draft).closest.results[0].paper.id == "2509.90003"


def test_a_year_that_papers_write_in_a_name_does_not_date_a_question(held):
    held.settle([entry(held.next_day, title=f"Tutor {n}", abstract="We top AIME 2024.") for n in range(5)])
    found = search_then_closest("does practice really help on AIME 2024")
    assert found.closest.results[0].paper.title.startswith("Tutor")


def test_only_the_papers_that_a_question_allows_are_said_to_be_searched(held):
    allowed = held.get("/search?q=cat:cs.CR")["total"]
    assert 0 < search_then_closest("erase books (cs.CR)").closest.searched == allowed < 12

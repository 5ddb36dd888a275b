"""What format 1 left behind while it followed arXiv."""

from peer_revenue.ingest.state import read_state
from peer_revenue.papers.calendar import Seal, Skip
from peer_revenue.papers.intake import record_listing
from peer_revenue.upgrade.small_steps import BY_THE_OPERATOR, list_skipped_days, wait_for_complete_listings
from tests.support.fake_arxiv import paper
from tests.support.following import MON, TUE, WED


def test_a_day_that_was_sealed_at_nine_and_has_not_settled_waits_for_the_rest(system):
    system.start()
    system.announce(TUE)
    system.at(MON, "21:00").run()
    record_listing(system.store, TUE, [], "arxiv")
    _, state = read_state(system.store)
    state.partial = {}
    state.add_follow_up("cross_lists", TUE, system.now)
    system.store.write([state.put()])
    assert list(wait_for_complete_listings(system.store, None)) == [str(TUE)]
    system.announce(TUE, paper())
    system.at(TUE, "00:15").run()
    assert system.totals == {MON: 2, TUE: 3}


def test_days_that_ingest_or_the_operator_gave_up_are_both_in_the_status(system):
    system.start()
    _, state = read_state(system.store)
    state.skipped = [Skip(day=WED, reason="It failed.")]
    system.store.write([state.put(), Seal(day=TUE, outcome="skipped", reason=BY_THE_OPERATOR).put()])
    list(list_skipped_days(system.store, None))
    assert [skip["reason"] for skip in system.status["skipped"]] == [BY_THE_OPERATOR, "It failed."]

from itertools import count

import pytest
from click.testing import CliRunner

from peer_revenue.cli.main import main
from peer_revenue.errors import Rejected
from peer_revenue.features.trading.audit import run_audit
from peer_revenue.features.trading.settlement import begin_settlement
from peer_revenue.market.word import Word
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.publishing import add_launch_words
from peer_revenue.pipeline.by_hand import add_word
from tests.features.discovery.conftest import copy_of
from tests.support.stores import Killed, contents, dying
from tests.support.world import MONDAY, listing

TIDE = Word(ticker="TIDE", name="tide tables", forms=("tide tables",), field="")


@pytest.fixture
def words(world, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(
            main, ["words", *arguments, "--data", str(tmp_path)], catch_exceptions=False
        )
        world.set()
        return result

    return run


def test_a_word_listed_by_hand_has_its_past_and_opens_near_its_rate(market):
    add_word(market.store, market.runtime.files, TIDE)
    word = market.get("/words/TIDE")
    # On even days the phrase is inside a formula.
    assert [point["papers"] for point in market.get("/words/TIDE/history")["history"]] == [1, 0] * 20
    assert len(market.get("/papers?word=TIDE")["papers"]) == 20
    assert (word["field"], float(word["index"])) == ("maths", pytest.approx(25, rel=0.08))
    assert market.get("/words/TIDE/fields")["fields"][0]["category"] == "math.NA"
    assert market.get("/trends?category=math.NA")["rising"] == []
    assert run_audit(market.store).differences == []


def test_killed_at_any_write_the_same_command_completes_it(market):
    clean = copy_of(market)
    add_word(clean.store, clean.runtime.files, TIDE)
    for write_number in count(1):
        world = copy_of(market)
        store, files = world.store, world.runtime.files
        try:
            add_word(dying(store, write_number), files, TIDE)
            break
        except Killed:
            try:
                add_word(store, files, TIDE)
            except Rejected as refusal:
                assert refusal.code == "ticker_taken"
        assert contents(store) == contents(clean.store), write_number
    assert write_number > 4


def test_typed_input_is_cleaned(world, words):
    world.settle(kelp=5)
    result = words("add", " $kelp", " kelp ", "Kelp", "", "sea  kelp, sea-kelp,", "--field", "Biology")
    assert result.exit_code == 0
    assert "200.0000" in result.output
    word = world.get("/words/KELP")
    assert (word["name"], word["forms"], word["field"]) == ("kelp", ["kelp", "sea kelp"], "biology")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["K", "kelp"], "2 to 5 letters"),
        (["kelp routing", "kelp"], "2 to 5 letters"),
        (["KELP", " ", ","], "not empty"),
        (["KELP", ".NET"], "starts with a letter"),
        (["KELP", "kelp(s)"], "plural"),
        (["KELP", r"kelp $\alpha$"], "no TeX"),
        (["KELP", "k" * 61], "up to 60"),
        (["KELP", "ke\x07lp"], "printable"),
        (["$mem", "kelp"], "$MEM is already a word"),
        (["KELP", "kelp", "Language-Models"], "already a form of $LANG"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(world, words, arguments, cause):
    world.settle(kelp=5)
    before = contents(world.store)
    result = words("add", *arguments)
    assert result.exit_code == 1
    assert cause in result.output
    assert contents(world.store) == before


def test_a_word_can_be_listed_before_the_first_listing(world, words):
    assert "first listing" in words("add", "KELP", "kelp").output
    world.settle(kelp=5, memory=1)
    assert [world.get(f"/words/{ticker}")["index"] for ticker in ("KELP", "MEM")] == ["200.0000", "40.0000"]


def test_a_settlement_that_was_cut_short_is_finished_first(world, words):
    record_listing(world.store, MONDAY, listing(MONDAY, kelp=5), "import")
    add_launch_words(world.store)
    begin_settlement(world.store, read_calendar(world.store), MONDAY, 25, {})
    assert "200.0000" in words("add", "KELP", "kelp").output


def test_a_halted_word_keeps_settling_and_only_opening_is_forbidden(world, words):
    world.settle(reasoning=3)
    token = world.sign_up()
    world.order(token, "buy", 10)
    assert words("halt", "$rsng").exit_code == 0
    world.settle(reasoning=9)
    assert world.get("/words/RSNG/history")["history"][-1]["papers"] == 9
    assert world.order(token, "buy", 1).refusal == (409, "word_halted")
    assert world.order(token, "sell", 5).status == 201
    assert words("resume", "RSNG").exit_code == 0
    assert world.order(token, "buy", 1).status == 201
    assert "No word has the ticker “NOPE”" in words("halt", "NOPE").output


def test_a_hidden_word_trades_again_only_once_it_is_unhidden(world, words):
    world.settle(reasoning=3)
    token = world.sign_up()
    assert "$RSNG is hidden" in words("hide", "rsng").output
    assert "unhide it" in words("resume", "RSNG").output
    assert world.order(token, "buy", 1).refusal == (409, "word_halted")
    assert words("unhide", "RSNG").exit_code == 0
    assert world.order(token, "buy", 1).status == 201
    assert "No word has the ticker “NOPE”" in words("hide", "NOPE").output

"""A player proposes a word, and the operator hides one."""

from datetime import timedelta
from decimal import Decimal
from itertools import count

import pytest

from peer_revenue.accounts.account import find_account
from peer_revenue.features.discovery import proposing
from peer_revenue.features.discovery.proposing import propose
from peer_revenue.features.trading.audit import run_audit
from peer_revenue.features.trading.trading import Broker
from peer_revenue.market.word import Word
from peer_revenue.papers.intake import record_listing
from peer_revenue.pipeline.by_hand import add_word, set_hidden
from peer_revenue.pipeline.steps import catch_up
from tests.features.discovery.conftest import copy_of, invent
from tests.support.stores import Killed, Watched, contents, dying
from tests.support.world import PASSWORD, entry


def ask(world, token, phrase):
    return world.api("POST", "/proposals", {"phrase": phrase}, token)


def new_account_id(world, handle):
    world.sign_up(handle)
    return find_account(world.store, handle).id


def added(world):
    return {word["ticker"]: word["proposed_by"] for word in world.get("/new-listings")["listings"]}


def test_a_proposal_is_public_and_opens_to_all_at_the_next_settlement_with_its_history(market, settle_more):
    ada, bo = market.sign_up(), market.sign_up("bo")
    reply = ask(market, ada, "\ufeff “Reef-Codes.” ")
    expected = {
        "ticker": "REEF",
        "name": "reef codes",
        "forms": ["reef codes"],
        "field": "maths",
    }
    assert (reply.status, reply.json) == (201, expected | {"proposed_by": "ada"})
    again = ask(market, ada, "reef code")
    assert (again.status, again.json) == (200, reply.json)
    assert market.get("/proposals") == {"proposals": [reply.json], "places_left": 2}
    assert "proposed by ada" in market.request("GET", "/new-listings").text
    assert ask(market, bo, "reef code").refusal == (409, "duplicate_word")
    market.price()
    assert market.order(ada, "buy", 1, "REEF").refusal == (404, "unknown_word")

    settle_more(market, 1)
    assert (added(market), market.get("/proposals")["proposals"]) == ({"REEF": "ada", "KELP": None}, [])
    assert [point["papers"] for point in market.get("/words/REEF/history")["history"]] == [1, 0] * 20 + [1]
    assert len(market.get("/papers?word=REEF")["papers"]) == 21
    assert Decimal(market.get("/words/REEF")["index"]) == pytest.approx(Decimal(28), abs=2)
    assert market.order(bo, "buy", 1, "REEF").json["status"] == "filled"
    assert "Proposed by ada" in market.request("GET", "/words/REEF").text

    assert market.api("POST", "/me/deletion", {"password": PASSWORD}, ada).status == 204
    market.sign_up("ada")
    assert added(market)["REEF"] is None
    assert "Proposed by a player" in market.request("GET", "/new-listings/feed.atom").text
    assert not [
        key for key in contents(market.store) if key.pk.startswith("personal") and key.sk == "proposals"
    ]
    assert run_audit(market.store).differences == []


def test_a_refusal_gives_its_reason_and_does_not_use_up_the_week(market):
    token = market.sign_up()
    refusals = {
        "squid caching": (409, "too_few_groups"),
        "never written": (409, "too_few_groups"),
        "Kelp-Routings": (409, "duplicate_word"),
        "memory reasoning": (409, "duplicate_word"),
        "SeaEval 2031": (409, "event"),
        "reef": (409, "fragment"),
        "needs memory": (409, "duplicate_word"),
        "": (422, "invalid_phrase"),
        "the reef": (422, "invalid_phrase"),
        "3.14": (422, "invalid_phrase"),
        "reef OR kelp": (422, "invalid_phrase"),
        "ti:reef": (422, "invalid_phrase"),
        "<b>reef</b>": (422, "invalid_phrase"),
        r"$\alpha$ steps": (422, "invalid_phrase"),
        "reef " * 20: (422, "invalid_phrase"),
    }
    replies = {phrase: ask(market, token, phrase) for phrase in refusals}
    assert {phrase: reply.refusal for phrase, reply in replies.items()} == refusals
    assert {reply.json["field"] for reply in replies.values()} == {"phrase"}
    assert replies["squid caching"].json["figures"] == {"papers": 20, "groups": 1, "needed": 6}
    assert "$KELP" in replies["Kelp-Routings"].json["detail"]
    assert ask(market, None, "reef codes").refusal == (401, "not_signed_in")
    assert ask(market, token, "reef codes").status == 201


def test_a_preview_answers_as_a_proposal_would_and_proposes_nothing(market):
    def preview(phrase):
        return market.api("POST", "/proposals/previews", {"phrase": phrase}, token)

    token = market.sign_up()
    shown = preview("Reef Codes").json
    points, papers = shown.pop("points"), shown.pop("papers")
    assert sum(week["papers"] for week in points) == 20
    assert [paper["title"] for paper in papers] == ["Reef Codes and Dune Maps"] * 3
    assert market.get("/proposals") == {"proposals": [], "places_left": 3}
    for phrase in ("reef", "the reef", "memory"):
        assert preview(phrase).json == ask(market, token, phrase).json
    assert ask(market, token, "Reef Codes").json == shown
    assert preview("dune maps").refusal == (429, "weekly_limit")


def test_the_word_is_the_subject_that_was_typed(world):
    texts = [
        *[("Tidal Transfer Training", "Seas move. On tidal transfer training (TTT).")] * 10,
        *[("Drift at Sea", f"Seas move. We study drift. Run {n}.") for n in range(10)],
        *[("Nets", "Our deep reef inference for tides (DRIFT) is a mass of code.")] * 2,
        *[("Nets", "Seas move. It runs on a kelp processing unit (KPU).")] * 10,
        ("Keys", "We turn a KPU."),
    ]
    world.settle(
        [
            entry(world.next_day, title=one, abstract=text, authors=[f"Author {n}"])
            for n, (one, text) in enumerate(texts)
        ]
    )
    token = world.sign_up()
    said = {
        phrase: world.api("POST", "/proposals/previews", {"phrase": phrase}, token).json
        for phrase in ("ttt", "drift", "KPU")
    }
    assert (said["ttt"]["name"], said["ttt"]["ticker"], said["drift"]["name"]) == (
        "tidal transfer training",
        "TTT",
        "drift",
    )
    assert said["KPU"]["detail"].startswith(
        "“KPU”, taken as “kelp processing unit”, cannot be added: it is seldom"
    )


def test_the_limits_of_a_week_a_night_and_the_market(market, settle_more, monkeypatch):
    ada, bo = market.sign_up(), market.sign_up("bo")
    monkeypatch.setattr(proposing, "A_NIGHT", 1)
    proposed = market.now
    assert ask(market, ada, "reef codes").status == 201
    assert ask(market, bo, "dune maps").refusal == (429, "nightly_limit")
    settle_more(market, 1)
    market.now = proposed + timedelta(days=7, seconds=-60)
    reply = ask(market, ada, "dune maps")
    assert (reply.refusal, reply.headers["Retry-After"]) == ((429, "weekly_limit"), "61")
    market.now += timedelta(seconds=60)
    with monkeypatch.context() as patch:
        patch.setattr(proposing, "MOST_WORDS", len(market.get("/words")["words"]))
        assert ask(market, ada, "dune maps").refusal == (409, "market_full")
    assert ask(market, ada, "dune maps").status == 201


def test_two_players_who_race_for_one_phrase_add_it_once(market):
    ada, bo_id = market.sign_up(), new_account_id(market, "bo")
    writes = count()

    def overtake(name, _):
        # The first write counts the try, and the second is the proposal.
        if name == "write" and next(writes) == 1:
            propose(market.store, market.runtime.files, bo_id, "reef code", market.now)

    market.set(store=Watched(market.store, overtake))
    assert ask(market, ada, "reef codes").refusal == (409, "duplicate_word")
    assert [one["proposed_by"] for one in market.get("/proposals")["proposals"]] == ["bo"]


def test_a_proposal_gives_way_to_a_word_that_came_first(market, settle_more):
    assert ask(market, market.sign_up(), "reef codes").status == 201
    assert ask(market, market.sign_up("bo"), "dune maps").json["ticker"] == "DMAPS"
    add_word(
        market.store,
        market.runtime.files,
        Word(ticker="DMAPS", name="reefs", forms=("reef code",), field="maths"),
    )
    settle_more(market, 1)
    assert added(market) == {"DUNE": "bo", "DMAPS": None, "KELP": None}


def test_killed_at_any_write_a_proposal_is_added_once(market):
    account_id = new_account_id(market, "ada")

    def arrange(world, store):
        propose(store, world.runtime.files, account_id, "reef codes", world.now)

    for write_number in (1, 2):
        with pytest.raises(Killed):
            arrange(market, dying(market.store, write_number))
        assert market.get("/proposals")["proposals"] == []
    arrange(market, market.store)
    market.day = market.next_day
    record_listing(market.store, market.day, invent(market.day, 41), "import")
    market.index()
    # Without the index, the night stops short of adding words.
    catch_up(Broker(market.store, lambda: market.now, offline=True))
    clean = copy_of(market)
    clean.price()
    assert added(clean) == {"REEF": "ada", "KELP": None}
    for write_number in count(1):
        world = copy_of(market)
        broker = Broker(dying(world.store, write_number), lambda: market.now, offline=True)
        try:
            catch_up(broker, files=world.runtime.files)
            break
        except Killed:
            world.price()
        assert contents(world.store) == contents(clean.store), write_number
    assert write_number > 6


def test_a_hidden_word_is_shown_nowhere_and_still_settles_for_those_who_hold_it(market, settle_more):
    def showing():
        pages = ("/market", "/new-listings", "/papers/cs.NI", "/rising", "/compare", "/search?q=kelp+routing")
        routes = ("/words", "/new-listings", "/trends", "/rising", "/papers?category=cs.NI")
        targets = [*pages, *(f"/api/v1{route}" for route in routes)]
        return {target: "KELP" in market.request("GET", target).text for target in targets}

    token, files = market.sign_up(), market.runtime.files
    market.order(token, "buy", 10, "KELP")
    assert all(showing().values())
    with pytest.raises(Killed):
        set_hidden(dying(market.store, 2), files, "$kelp", hidden=True)
    set_hidden(market.store, files, "$kelp", hidden=True)
    assert not any(showing().values())
    settle_more(market, 1)
    assert not any(showing().values())
    assert market.get("/words/KELP/history")["history"][-1]["papers"] == 2
    assert market.order(token, "buy", 1, "KELP").refusal == (409, "word_halted")
    assert market.order(token, "sell", 5, "KELP").json["status"] == "filled"
    set_hidden(market.store, files, "KELP", hidden=False)
    assert all(showing().values())
    assert len(market.get("/papers?word=KELP")["papers"]) == 44
    assert run_audit(market.store).differences == []


def test_a_proposal_that_is_hidden_while_it_waits_is_never_shown_or_proposed_again(market, settle_more):
    ask(market, market.sign_up(), "reef codes")
    set_hidden(market.store, market.runtime.files, "reef", hidden=True)
    assert market.get("/proposals")["proposals"] == []
    settle_more(market, 1)
    assert (list(added(market)), market.get("/papers?word=REEF")["papers"]) == (["KELP"], [])
    assert ask(market, market.sign_up("bo"), "reef codes").refusal == (409, "duplicate_word")


@pytest.mark.parametrize(
    ("word", "proposed"),
    [
        ("implicit bias", "implicit biases"),
        ("random matrices", "Random Matrix"),
        ("meta-analysis", "meta analyses"),
        ("KV caches", "KV cache"),
        ("mixture of experts", "mixtures of experts"),
        ("Møller scattering", "Moller scattering"),
    ],
)
def test_a_word_is_not_admitted_again_in_another_number_or_without_its_accents(market, word, proposed):
    add_word(market.store, market.runtime.files, Word(ticker="ONE", name=word, forms=(word,), field="ai"))
    reply = ask(market, market.sign_up(), proposed)
    assert (reply.refusal, reply.json["figures"]) == ((409, "duplicate_word"), {"ticker": "ONE"})


def test_a_proposal_made_while_the_clock_was_ahead_does_not_hold_up_the_next(market, settle_more):
    ada, now = new_account_id(market, "ada"), market.now
    propose(market.store, market.runtime.files, ada, "reef codes", now + timedelta(days=365))
    settle_more(market, 1)
    proposal, is_new = propose(market.store, market.runtime.files, ada, "dune maps", market.now)
    assert (proposal.word.name, is_new) == ("dune maps", True)

"""No edit is lost: between two devices, at a limit, or under DynamoDB's throttling."""

import pytest

from peer_revenue.accounts.account import find_account
from peer_revenue.accounts.preferences import Change
from peer_revenue.features.library import editing
from peer_revenue.features.library.editing import change_library
from peer_revenue.features.trading.membership import delete_account
from peer_revenue.features.trading.trading import Broker
from tests.support.library import change, library_of, many_ids
from tests.support.races import overtaken
from tests.support.stores import Watched
from tests.support.throttling import ThrottlingTable
from tests.support.world import PASSWORD, World

A, B, C = "2509.00001", "2509.00002", "hep-th/9711200"


@pytest.fixture
def token(world):
    return world.sign_up()


def note(text, *replaces):
    return "note", A, {"text": text, "replaces": list(replaces)}


def test_ids_and_tags_are_read_as_people_type_them_and_a_refusal_holds_up_nothing(world, token):
    results = [
        (("paper", f"https://arxiv.org/abs/{A}v2", True), None),
        (("tag", f"{A}, #To  Read ", True), None),
        (("tag", f"{A},to read", True), None),
        (("tag", f"{A},one,two", True), "invalid_tag"),
        (("tag", f"{A},{'x' * 41}", True), "invalid_tag"),
        (("tag", A, True), "invalid_tag"),
        (("note", A, "x" * 2001), "note_too_long"),
        (("note", A, 7), "invalid_change"),
        (("paper", B, {"saved": "soon"}), "invalid_change"),
        (("star", A, True), "invalid_change"),
        (("paper", "soup", True), "invalid_id"),
        (("read", B, None), None),
        (("read", C, True), None),
    ]
    assert change(world, token, *(one for one, _ in results)) == [code for _, code in results]
    assert list(library_of(world, token).items()) == [(C, ([], "", True)), (A, (["to read"], "", False))]
    assert change(world, token, *(("tag", f"{C},{n}", True) for n in range(21)))[19:] == [
        None,
        "too_many_tags",
    ]


@pytest.mark.parametrize(
    ("edits", "kept"),
    [
        ([note("second", "first")], "second"),
        ([note("", "first")], ""),
        ([note("relevant", "first"), note("irrelevant", "first")], "relevant\n\nirrelevant"),
        ([note("irrelevant", "first"), note("relevant", "first")], "irrelevant\n\nrelevant"),
        ([note("not useful", "first"), note("useful", "first")], "not useful\n\nuseful"),
        ([note("laptop", "first"), note("phone", "first")], "laptop\n\nphone"),
        # A lost reply sends the same edit again.
        ([note("laptop", "first"), note("phone", "first"), note("phone", "first")], "laptop\n\nphone"),
        ([note("laptop", "first"), note("", "first")], "laptop"),
        ([note("", "first"), note("phone", "first")], "phone"),
        ([note("second", "first"), note("third", "first", "second")], "third"),
    ],
)
def test_a_note_replaces_only_what_its_writer_had_seen(world, token, edits, kept):
    change(world, token, ("note", A, "first"), *edits)
    assert library_of(world, token)[A][1] == kept


def test_a_paper_keeps_the_day_of_its_first_saving_which_is_never_in_the_future(world, token):
    days = [(A, "2024-02-29"), (B, "2999-01-01"), (C, None), (A, "2025-01-01")]
    change(world, token, *(("paper", paper, {"saved": day}) for paper, day in days))
    saved = {one["id"]: one["saved"] for one in world.get("/me/library", token)["papers"]}
    assert saved == {A: "2024-02-29", B: str(world.now.date()), C: None}


@pytest.mark.parametrize(("stored", "left"), [("first", {}), ("laptop", {A: ([], "laptop", False)})])
def test_a_removal_spares_a_note_that_its_sender_had_not_seen(world, token, stored, left):
    change(world, token, ("note", A, stored), note("", "first"), ("paper", A, False))
    assert library_of(world, token) == left


@pytest.mark.parametrize(
    ("rival", "expected"),
    [
        (("tag", f"{A},phone", True), {A: (["laptop", "phone"], "", False)}),
        (("note", A, "phone"), {A: (["laptop"], "phone", False)}),
        (("paper", B, True), {A: (["laptop"], "", False), B: ([], "", False)}),
        (("paper", A, None), {A: (["laptop"], "", False)}),
    ],
)
def test_edits_that_race_both_survive(world, token, rival, expected):
    change(world, token, ("paper", A, True))
    store, account_id = world.store, find_account(world.store, "ada").id
    other = Change(**dict(zip(("kind", "key", "value"), rival, strict=True)))
    world.set(store=overtaken(store, lambda: change_library(store, account_id, [other], world.now)))
    change(world, token, ("tag", f"{A},laptop", True))
    assert library_of(world, token) == expected


def test_a_change_that_races_a_deletion_leaves_nothing(world, token):
    broker, account_id = Broker.of(world.runtime), find_account(world.store, "ada").id
    world.set(store=overtaken(world.store, lambda: delete_account(broker, account_id)))
    body = {"changes": [{"kind": "note", "key": A, "value": "private"}]}
    assert world.api("POST", "/me/library/changes", body, token).status == 401
    assert not [item for item in world.store.scan() if "private" in item.body or "library" in item.key.sk]


def test_notes_past_the_limit_are_refused_until_others_are_shortened(world, token, monkeypatch):
    monkeypatch.setattr(editing, "MOST_TEXT_BYTES", 1000)
    assert change(world, token, ("note", A, "é" * 400)) == [None]
    assert change(world, token, ("note", B, "é" * 400)) == ["library_full"]
    assert change(world, token, ("paper", A, None), ("note", B, "é" * 400)) == [None, None]


def test_the_preferences_route_sets_the_papers_and_their_order_and_keeps_their_notes(world, token):
    change(world, token, ("note", A, "kept"), ("note", B, "goes"))
    # An earlier release took any text for an id.
    editing.replace_saved_ids(world.store, find_account(world.store, "ada").id, [B, A, "anything else"], None)
    for ids in ([C, A, "anything else"], [A, "anything else", C]):
        assert world.api("PUT", "/me/preferences", {"reading_list": ids}, token).json["reading_list"] == ids
    world.api("PUT", "/me/preferences", {"watch": ["cs.DC"]}, token)
    change(world, token, ("paper", B, True), ("paper", "anything else", None))
    lists = world.get("/me/preferences", token)
    assert (lists["watch"], lists["reading_list"]) == (["cs.DC"], [B, A, C])
    assert [text for _, text, _ in library_of(world, token).values()] == ["", "kept", ""]


def test_ten_thousand_papers_are_written_changed_and_erased_on_a_table_that_throttles(monkeypatch):
    table = ThrottlingTable(monkeypatch)
    world, ids = World(table.store), many_ids(10_000)
    token = world.sign_up()
    assert world.api("PUT", "/me/preferences", {"reading_list": ids}, token).json["reading_list"] == ids
    assert table.throttled
    version = world.get("/me/library", token)["version"]

    written = []
    world.set(
        store=Watched(table.store, before=lambda name, args: name == "write" and written.extend(args[0]))
    )
    assert change(world, token, ("paper", A, True)) == ["library_full"]
    assert change(world, token, ("paper", ids[5], None), ("paper", A, True)) == [None, None]
    assert sum(len(getattr(action, "body", "")) for action in written) < 40_000
    news = world.get(f"/me/library?since={version}", token)
    assert (news["papers"][0]["id"], len(news["parts"])) == (A, 2)
    assert ids[5] not in str(news) and len(news["papers"]) < 400
    assert world.get(f"/me/library?since={news['version']}", token)["papers"] == []
    # As after the operator has restored an older backup.
    assert len(world.get(f"/me/library?since={news['version'] + 1}", token)["parts"]) == 64

    assert world.api("POST", "/me/deletion", {"password": PASSWORD}, token).status == 204
    assert not [item for item in table.store.scan() if item.key.pk.startswith("personal#")]

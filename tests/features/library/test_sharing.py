"""A library is seen only by its owner, and by those whom they give a link."""

import json
import logging

import pytest

from peer_revenue.accounts.account import find_account
from peer_revenue.features.trading.membership import set_suspended
from peer_revenue.store.base import Put
from tests.support.library import change, library_of, many_ids
from tests.support.world import PASSWORD, entry, few_words

A, B, C = (f"2508.0000{n}" for n in (1, 2, 3))
TAG = "<b>club"


@pytest.fixture
def token(world, monkeypatch):
    few_words(monkeypatch)
    world.settle([entry(id=one) for one in (A, B, C)])
    token = world.sign_up("Hypatia")
    tags = [("tag", key, True) for key in (f"{A},{TAG}", f"{A},grudge", f"{B},grudge")]
    change(world, token, *tags, ("note", A, "flawed"))
    return token


def share(world, token, shared=True):
    links = world.api("POST", "/me/library/links", {"tag": TAG.upper(), "shared": shared}, token).json[
        "links"
    ]
    return links and links[0]["url"].partition("example.org")[2]


def test_a_link_is_live_and_shows_only_its_tag(world, token):
    link = share(world, token)
    assert share(world, token) == link
    for address in (link, link.replace("shared", "shared.bib")):
        reply = world.request("GET", address)
        assert A in reply.text and reply.headers["Cache-Control"] == "no-store"
        assert [secret for secret in (B, "grudge", "flawed", "Hypatia", TAG) if secret in reply.text] == []
    change(world, token, ("tag", f"{C},{TAG}", True), ("tag", f"{A},{TAG}", None))
    text = world.request("GET", link).text
    assert C in text and A not in text and "&lt;b&gt;club" in text

    ids = many_ids(60)
    change(world, token, *(("tag", f"{one},{TAG}", True) for one in ids))
    assert f'href="{link}&amp;start=50"' in world.request("GET", link).text
    assert world.request("GET", f"{link}&start=50").text.count("<article") == 11


def test_a_link_does_not_name_its_account(world, token):
    assert find_account(world.store, "Hypatia").id not in share(world, token)


def test_an_api_key_can_revoke_a_link_but_neither_make_nor_see_one(world, token):
    key = world.api("POST", "/me/keys", {"name": "bot"}, token).json["token"]
    assert world.api("POST", "/me/library/links", {"tag": TAG}, key).refusal == (403, "sign_in_required")
    assert world.get("/me/library/links", token)["links"] == []
    link = share(world, token)
    other = world.api("POST", "/me/library/links", {"tag": "other", "shared": False}, key).json
    assert world.get("/me/library/links", key) == other == {"links": [{"tag": TAG, "url": None}]}
    assert (share(world, key, shared=False), world.request("GET", link).status) == ([], 404)


def test_a_link_ends_when_it_is_revoked_or_its_account_does(world, token):
    first = share(world, token)
    assert (
        world.api("POST", "/me/library/links", {"tag": TAG, "shared": False}, world.sign_up("bo")).status
        == 200
    )
    assert world.request("GET", first).status == 200
    assert share(world, token, shared=False) == []
    second = share(world, token)
    wrong = (
        first,
        first.replace("shared", "shared.bib"),
        second[:-1],
        second[:-32] + "é" * 32,
        "/library/shared",
    )
    assert [world.request("GET", link).status for link in (second, *wrong)] == [200] + [404] * 5
    set_suspended(world.store, "Hypatia", suspended=True)
    assert world.request("GET", second).status == 404
    set_suspended(world.store, "Hypatia", suspended=False)
    world.api("POST", "/me/deletion", {"password": PASSWORD}, token)
    assert world.request("GET", second).status == 404
    assert not [item for item in world.store.scan() if "grudge" in item.body or "club" in item.body]


def test_nothing_of_it_reaches_another_account_a_cache_or_a_log(world, token, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    assert library_of(world, world.sign_up("bo")) == {}
    world.index()
    caplog.clear()
    replies = [
        world.api("GET", "/me/library", token=token),
        world.api("PUT", "/me/preferences", {"reading_list": [A, B]}, token),
        world.api(
            "POST", "/me/library/changes", {"changes": [{"kind": "note", "key": A, "value": "flawed"}]}, token
        ),
        world.api("POST", "/library/rows", {"ids": [A]}),
        world.api("POST", "/library/matches", {"ids": [A], "q": "flawed"}),
        world.api("POST", "/library/exports", {"format": "csv", "papers": [{"id": A, "note": "flawed"}]}),
        world.request("GET", f"/reading-list?ids={C}"),
    ]
    assert {(reply.status, reply.headers["Cache-Control"]) for reply in replies} == {(200, "no-store")}
    part = next(item for item in world.store.scan() if "flawed" in item.body)
    world.store.write([Put(part.key, json.dumps({"papers": [{"id": A, "note": "flawed"}]}), None)])
    assert world.api("GET", "/me/library", token=token).status == 503
    logged = caplog.text + "".join(capfd.readouterr())
    assert "is damaged" in logged
    assert [line for line in logged.splitlines() if A in line or "flawed" in line] == []

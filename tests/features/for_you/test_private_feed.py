import feedparser

from tests.support.subjects import id_of, subject_of
from tests.support.world import MONDAY, PASSWORD


def new_address(subjects, token):
    return subjects.api("POST", "/me/feed", token=token).json["url"].partition("example.org")[2]


def test_a_feed_has_its_owners_good_matches_with_reasons_and_is_never_cached(subjects):
    token, other = subjects.sign_up("feeder"), subjects.sign_up("other")
    lists = {"reading_list": [id_of("robots", 0, MONDAY)], "keywords": ["<b>crumb</b>"]}
    subjects.api("PUT", "/me/preferences", lists, token)
    address = new_address(subjects, token)
    reply = subjects.request("GET", address)
    feed = feedparser.parse(reply.text)
    assert (reply.headers["Cache-Control"], feed.bozo, len(feed.entries)) == ("no-store", False, 20)
    assert {subject_of(one.id[-10:]) for one in feed.entries} == {"robots", None}
    assert any(one.summary.startswith("<p><em>like Robots1x0: ") for one in feed.entries)
    assert any("matches “&lt;b&gt;crumb&lt;/b&gt;”" in one.summary for one in feed.entries)
    assert feedparser.parse(subjects.request("GET", new_address(subjects, other)).text).entries == []
    assert not any(address.rpartition(".")[2] in item.body for item in subjects.store.scan())


def test_an_address_ends_when_it_is_replaced_or_revoked_and_with_the_password_or_the_account(subjects):
    token = subjects.sign_up("revoker")
    assert subjects.get("/me/feed", token) == {"created": None}
    endings = [
        ("POST", "/me/feed", None),
        ("DELETE", "/me/feed", None),
        ("POST", "/me/password", {"password": PASSWORD, "new_password": "plover quince lantern"}),
        ("POST", "/me/deletion", {"password": "plover quince lantern"}),
    ]
    for method, path, body in endings:
        address = new_address(subjects, token)
        assert subjects.request("GET", address).status == 200 and subjects.get("/me/feed", token)["created"]
        assert subjects.api(method, path, body, token).status < 300
        assert subjects.request("GET", address).status == 404
    assert not any(
        item.key.sk == "feed" and address.partition("=")[2][:16] in item.body
        for item in subjects.store.scan()
    )
    assert {
        subjects.request("GET", f"/for-you/feed.atom?key={key}").status for key in ("", "a.b", "é" * 3000)
    } == {404}


def test_lists_that_are_too_much_work_are_cut_to_what_fits_and_the_feed_says_so(subjects, monkeypatch):
    monkeypatch.setattr("peer_revenue.features.for_you.pages.INTERESTS", 10)
    token = subjects.sign_up("greedy")
    subjects.api("PUT", "/me/preferences", {"keywords": ["ga* te* to*", "crumb"]}, token)
    entries = feedparser.parse(subjects.request("GET", new_address(subjects, token)).text).entries
    assert "matches “crumb” (some of your keywords and searches were left out" in entries[0].summary

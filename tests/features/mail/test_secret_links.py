"""Every kind of secret link at once: who is given one, and what opens it."""

import json
import re

import pytest

from tests.support.mail import first_link, text_of
from tests.support.world import PASSWORD


@pytest.fixture
def owner(mailing):
    """A sign-in, an API key, and a code of each kind with the request that follows it."""
    token = mailing.subscriber()
    mailing.settle(reasoning=1)
    unsubscribe = first_link(mailing.send()[0]["List-Unsubscribe"])
    mailing.ask(token, "new@example.org")
    links = [
        ("GET", mailing.api("POST", "/me/feed", token=token).json["url"]),
        ("GET", mailing.api("POST", "/me/library/links", {"tag": "club"}, token).json["links"][0]["url"]),
        ("POST", first_link(text_of(*mailing.send()))),
        ("POST", unsubscribe),
    ]
    codes = {
        code: lambda code, method=method, path=path: mailing.request(method, f"{path}={code}")
        for method, url in links
        for path, _, code in [url.rpartition("example.org")[2].partition("=")]
    }
    invite = mailing.api("POST", "/labs", {"name": "Kelp"}, token).json["invite"]
    codes[invite] = lambda code: mailing.api("POST", "/labs/previews", {"invite": code})
    return token, mailing.api("POST", "/me/keys", {"name": "bot"}, token).json["token"], codes


def test_a_link_opens_with_its_own_whole_code_and_no_other(owner):
    *_, codes = owner
    for code, follow in codes.items():
        wrong = [*(codes.keys() - {code}), code[:-1], code[:16], f"{code}.0", f"{code[:-1]}é", "x" * 150]
        assert [follow(one).status for one in wrong] == [404] * len(wrong), code
        assert follow(code).status == 200


def test_the_download_holds_no_secret_or_hash_and_says_which_tags_are_shared(mailing, owner):
    token, key, _ = owner
    records = {one["name"]: one["data"] for one in mailing.get("/me/data", token)["records"]}
    assert {"personal/feed", "personal/digest", "personal/library-links"} <= records.keys()
    assert records["library/shared"] == {"tags": ["club"]}
    text = json.dumps(records)
    # Ids are shorter than any secret or hash.
    assert re.findall(r"[0-9a-f]{24,}|argon2", text) == [] and token not in text and key not in text


def test_no_answer_gives_an_api_key_a_link(mailing, owner):
    token, key, codes = owner
    lab_id = mailing.get("/labs", key)["labs"][0]["id"]
    paths = [
        path.removeprefix("/api/v1").replace("{id}", lab_id)
        for path, methods in mailing.get("/openapi.json")["paths"].items()
        if "get" in methods and re.search(r"/(me|labs)\b", path)
    ]

    def shown_to(who):
        text = "".join(mailing.api("GET", path, token=who).text for path in paths)
        return sum(code in text for code in codes)

    assert (shown_to(token), shown_to(key)) == (2, 0)


def test_a_new_password_ends_only_the_feed_as_its_form_says(mailing, owner):
    token, _, codes = owner
    mailing.api("POST", "/me/password", {"password": PASSWORD, "new_password": f"{PASSWORD} too"}, token)
    assert [follow(code).status for code, follow in codes.items()] == [404, 200, 200, 200, 200]
    assert "ends your private feed" in mailing.request("GET", "/portfolio").text

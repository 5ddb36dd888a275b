import json

from peer_revenue.accounts.account import find_account
from tests.support.stores import contents
from tests.support.world import few_words


def download(world, token):
    everything, cursor, parts = {}, "", 0
    while cursor is not None:
        part = world.get(f"/me/data?cursor={cursor.replace('#', '%23')}", token)
        assert everything.keys().isdisjoint(record["name"] for record in part["records"])
        everything |= {record["name"]: record["data"] for record in part["records"]}
        cursor, parts = part["next"], parts + 1
    return everything, parts


def test_the_download_has_all_that_is_the_players_and_no_secret_and_nothing_of_anothers(world, monkeypatch):
    few_words(monkeypatch)
    world.set(offers_mail=True)
    world.settle(reasoning=3)
    tokens = {handle: world.sign_up(handle) for handle in ("ada", "bea")}
    for handle, token in tokens.items():
        world.order(token, "buy", 1)
        world.api("PUT", "/me/preferences", {"keywords": [f"{handle}'s subject"]}, token)
        world.api("PUT", "/me/digest", {"email": f"{handle}@example.org"}, token)
    key = world.api("POST", "/me/keys", {"name": "bot"}, tokens["ada"]).json["token"]
    world.settle(reasoning=3)

    (everything, parts), account = download(world, tokens["ada"]), find_account(world.store, "ada")
    theirs = {key for key in contents(world.store) if key.pk.endswith(f"#{account.id}")}
    assert len(everything) == len(theirs) > 6
    text = json.dumps(everything)
    assert all(words in text for words in ("ada@example.org", "ada's subject", "RSNG", '"bot"'))
    (api_key,) = account.api_keys.values()
    hidden = ("bea@", "bea's", account.password_hash, account.recovery_digest, api_key.digest, '"secret"')
    assert [words for words in hidden if words in text] == []
    assert world.api("GET", "/me/data", token=key).refusal == (403, "sign_in_required")

    monkeypatch.setattr("peer_revenue.features.account.own_data.BYTES_A_PART", 1)
    monkeypatch.setattr("peer_revenue.features.account.own_data.ITEMS_A_QUERY", 1)
    assert (parts, download(world, tokens["ada"])) == (1, (everything, len(everything)))


def test_the_privacy_page_names_the_operator(world):
    assert "has given no contact address" in world.request("GET", "/privacy").text
    world.set(contact="mailto:ops@example.org")
    assert '<a href="mailto:ops@example.org">ops@example.org</a>' in world.request("GET", "/privacy").text

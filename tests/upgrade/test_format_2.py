"""What format 2 holds that format 1 did not goes on working: its index, keywords, mail, proposals and browsers."""

import json

import pytest
from playwright.sync_api import expect

from peer_revenue.cli.stores import open_folder
from tests.support.browser import open_ticket, sign_up, token_of, wait_until_sent
from tests.support.library import library_of
from tests.support.mail import MailServer, text_of
from tests.support.released import like
from tests.support.stores import contents
from tests.support.world import PASSWORD, entry

pytestmark = pytest.mark.parametrize("game", [2], indirect=True)

GOSSIP, SPARSE, VISION = (f"2510.9000{n}" for n in (1, 2, 3))


@pytest.fixture
def site(released_folder, game):
    """Upgraded, and the indexer has had its turn."""
    world = game.play(open_folder(released_folder))
    world.index()
    return world


def test_its_index_answers_rightly_or_says_that_it_is_being_built(released_folder, game):
    world, path = game.play(open_folder(released_folder)), "/search?q=sparse+attention&sort=date"
    released, early = game.answers[path], world.api("GET", path)
    assert early.refusal == (503, "indexing") or like(early.json, released) == released
    world.index()
    assert like(world.get(path), released) == released


def test_each_keyword_matches_what_it_did(site, game):
    def matched(keyword):
        asked = {"keywords": [keyword], "from": "2025-10-27", "to": "2025-10-27", "limit": 200}
        papers = site.api("POST", "/recommendations", asked).json["papers"]
        return sorted(paper["id"] for paper in papers if (paper["because"] or "").startswith("matches"))

    # That release did not read this prefix in a keyword.
    expected = {keyword: ids for keyword, ids in game.keyword_matches.items() if keyword != "co:ICML"}
    assert {keyword: matched(keyword) for keyword in expected} == expected


def test_the_mail_goes_on_from_where_it_was_and_a_stopped_address_stays_stopped(site, game):
    assert site.get("/me/digest", game.others["cy"])["state"] == "stopped"
    site.api("PUT", "/me/digest", {"email": "cy@example.org", "every": "day"}, game.others["di"])
    with MailServer() as server:
        server.mailer().run(site.runtime)
        assert server.take() == []
        site.settle([entry(site.next_day, id="2510.90004", title="Reasoning afresh")])
        site.index()
        server.mailer().run(site.runtime)
        (mail,) = server.take()
    assert mail["To"] == "ada@example.org"
    assert "Reasoning afresh" in text_of(mail) and GOSSIP not in text_of(mail)
    assert game.links["unsubscribe"] in mail["List-Unsubscribe"]


def test_the_proposal_becomes_a_word_at_the_next_settlement(site):
    site.settle([entry(site.next_day, id="2510.90004")])
    added = {word["ticker"]: word["proposed_by"] for word in site.get("/new-listings")["listings"]}
    assert added["REEF"] == "bo"


def test_what_was_deleted_or_revoked_stays_so(site, game):
    assert [site.api("GET", "/me", token=game.others[one]).status for one in ("gone", "revoked_key")] == [
        401
    ] * 2
    assert site.api("POST", "/sessions", {"handle": "gone", "password": PASSWORD}).status == 401
    assert "Gone with its writer" not in str(contents(site.store))


def test_every_record_of_a_player_can_be_downloaded_and_deleted(site, game):
    private = ("napkin", "grudge", "finetuning", "ada@example.org")
    download = site.api("GET", "/me/data", token=game.sign_in).text
    assert [text for text in private if text not in download] == []
    assert site.api("POST", "/me/deletion", {"password": PASSWORD}, game.sign_in).status == 204
    left = str(contents(site.store))
    assert [text for text in private if text in left] == []
    assert {site.request("GET", game.links[link]).status for link in ("shared_tag", "private_feed")} == {404}


def return_as(page, game, profile):
    kept = json.loads((game.files / "browsers.json").read_bytes())[profile]
    page.context.add_cookies(kept["cookies"])
    page.goto("/robots.txt")
    page.evaluate("(kept) => void Object.assign(localStorage, kept)", kept["localStorage"])


def expect_note(page, paper, *tags_and_note):
    page.goto("/library")
    expect(page.locator(f"[data-id='{paper}']").locator(".own .chip, .own-note")).to_have_text(tags_and_note)


def test_a_browser_with_no_account_has_all_that_it_had_and_takes_it_to_a_new_one(page, site, game):
    return_as(page, game, "signed_out")
    expect_note(page, GOSSIP, "thesis", "to read", "Thé on the train")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.goto("/papers/cs.DC")
    expect(page.get_by_label("Titles only")).to_be_checked()
    expect(page.locator(".stopped").first).to_have_attribute("data-id", "2509.00783")
    page.get_by_role("link", name="Papers", exact=True).click()
    expect(page).to_have_url("/?watch=cs.LG")

    sign_up(page, "newcomer")
    wait_until_sent(page)
    token = token_of(site, "newcomer")
    assert list(library_of(site, token).items()) == [
        (SPARSE, ([], "", True)),
        (GOSSIP, (["thesis", "to read"], "Thé on the train", False)),
    ]
    lists = {
        "watch": ["cs.LG"],
        "keywords": ["rumo*", '"sparse attention" -vision'],
        "authors": ["Emmy Noether"],
        "searches": ["kelp"],
    }
    assert like(site.get("/me/preferences", token), lists) == lists
    assert ("cs.DC", "2025-10-27") in {
        (one["list"], one["day"]) for one in site.get("/me/seen", token)["days"]
    }


def test_a_signed_in_browser_stays_so_sends_what_waited_and_learns_of_its_order(page, site, game):
    return_as(page, game, "signed_in")
    expect_note(page, SPARSE, "offline", "thesis", "Written with no network")
    wait_until_sent(page, "change")
    library = library_of(site, game.sign_in)
    assert list(library) == [VISION, SPARSE, GOSSIP, "hep-th/9901999"]
    assert library[SPARSE] == (["offline", "thesis"], "Written with no network", True)
    released = game.answers["/me/preferences"]
    assert site.get("/me/preferences", game.sign_in)["keywords"] == [*released["keywords"], "dune maps"]

    expect(open_ticket(page, "memory")).to_contain_text("1 $MEM")
    wait_until_sent(page)
    expect(page.locator("#open-all")).to_be_checked()
    orders = game.answers["/orders"]
    assert like(site.get("/orders", game.sign_in), orders) == orders

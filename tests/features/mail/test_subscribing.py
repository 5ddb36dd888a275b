from datetime import timedelta

import pytest

from peer_revenue.errors import Invalid
from peer_revenue.features.mail.api import parse_address
from peer_revenue.features.mail.subscription import FOR_A_CLIENT, FOR_AN_ACCOUNT
from tests.support.mail import SITE, first_link, text_of
from tests.support.stores import contents
from tests.support.world import PASSWORD

ADA = "ada@example.org"


def state(mailing, token):
    return mailing.get("/me/digest", token)["state"]


def holds(mailing, text):
    return any(text in f"{key} {body}" for key, body in contents(mailing.store).items())


def test_an_address_gets_one_confirmation_and_nothing_more_until_a_post_confirms_it(mailing):
    token = mailing.sign_up()
    mailing.api("PUT", "/me/preferences", {"searches": ["reasoning"]}, token)
    reply = mailing.ask(token, ADA, headers={"host": "elsewhere.example"})
    assert reply.json == {"email": ADA, "every": "day", "state": "unconfirmed", "follows_nothing": False}
    (mail,) = mailing.send()
    link = first_link(text_of(mail))
    assert SITE + link in text_of(mail)
    assert not holds(mailing, link.rpartition(".")[2])

    before = contents(mailing.store)
    page = mailing.request("GET", mailing.request("GET", link).headers["Location"])
    assert contents(mailing.store) == before
    assert (f'method="post" action="{link}&amp;then=page"' in page.text, page.headers["Cache-Control"]) == (
        True,
        "no-store",
    )

    mailing.ask(token, "ada@EXAMPLE.org")
    mailing.settle(reasoning=1)
    assert mailing.send() == []
    assert [mailing.request("POST", link).json for _ in "12"] == [{"state": "on"}] * 2
    assert mailing.send() == []
    mailing.settle(reasoning=1)
    assert [mail["Subject"] for mail in mailing.send()] == ["Your papers for Wednesday 3 September"]
    assert (mailing.ask(token, ADA, "week").json["state"], mailing.send()) == ("on", [])


def test_a_link_confirms_only_the_address_that_it_went_to_and_only_for_a_week(mailing):
    token = mailing.sign_up()
    mailing.ask(token, ADA)
    link = first_link(text_of(*mailing.send()))
    mailing.ask(token, "stranger@example.org")
    assert mailing.request("POST", link).refusal == (404, "unknown_link")
    assert mailing.request("POST", link[:-1]).status == mailing.request("POST", f"{link}é").status == 404
    mailing.ask(token, ADA)
    mailing.now += timedelta(days=7)
    assert mailing.request("POST", f"{link}&then=page").headers["Location"] == "/mail/expired"
    mailing.now -= timedelta(seconds=1)
    assert mailing.request("POST", f"{link}&then=page").headers["Location"] == "/mail/confirmed"


def test_confirmations_are_limited_for_a_mailbox_and_nobody_learns_of_anothers_request(mailing):
    tokens, sent = [mailing.sign_up(handle) for handle in ("ada", "bea")], []
    for _ in range(6):
        for token in tokens:
            assert mailing.ask(token, "victim@example.org").json["state"] == "unconfirmed"
        sent.append(len(mailing.send()))
        mailing.now += timedelta(days=1)
    assert sent == [1, 1, 1, 0, 0, 0]


def test_the_spellings_of_one_mailbox_share_a_limit(mailing):
    token, sent = mailing.sign_up(), []
    for day in range(4):
        sent.append(0)
        for spelling in (f"Vic.tim+{day}", f"victim+{day}", f"v.ictim+{day}", f"VICTIM+{day}"):
            mailing.ask(token, f"{spelling}@example.org")
            sent[-1] += len(mailing.send())
        mailing.now += timedelta(days=1)
    assert sent == [3, 3, 0, 0]


@pytest.mark.parametrize(("wrong", "right"), [("john.smith", "johnsmith"), ("ADA", "ada"), ("ada+", "ada")])
def test_a_corrected_address_is_sent_its_confirmation(mailing, wrong, right):
    token = mailing.sign_up()
    for address in (f"{wrong}@example.org", f"{right}@example.org"):
        assert mailing.ask(token, address).json["email"] == address
        (mail,) = mailing.send()
        assert mail["To"] == address
    assert mailing.request("POST", first_link(text_of(mail))).json == {"state": "on"}


def test_a_bounce_of_a_miscapitalised_address_does_not_stop_the_right_one(mailing):
    token, mailing.server.at_rcpt["ADA@example.org"] = mailing.sign_up(), "550 5.1.1 No such user"
    mailing.ask(token, "ADA@example.org")
    assert (mailing.send(), state(mailing, token)) == ([], "stopped")
    mailing.ask(token, ADA)
    assert [mail["To"] for mail in mailing.send()] == [ADA]


def test_someone_who_follows_nothing_is_told_so(mailing):
    token = mailing.sign_up()
    assert mailing.ask(token, ADA).json["follows_nothing"]
    mailing.api("PUT", "/me/preferences", {"watch": ["cs.DC"]}, token)
    assert not mailing.get("/me/digest", token)["follows_nothing"]


def test_confirmations_are_limited_for_an_account_and_for_a_client(mailing):
    asked = [
        mailing.ask(token, f"{player}-{number}@example.org").status
        for player in range(FOR_A_CLIENT.most // FOR_AN_ACCOUNT.most)
        for token in [mailing.sign_up(f"player{player}")]
        for number in range(FOR_AN_ACCOUNT.most + 1)
    ]
    assert asked == ([200] * FOR_AN_ACCOUNT.most + [429]) * (FOR_A_CLIENT.most // FOR_AN_ACCOUNT.most)
    last = mailing.sign_up()
    assert [mailing.ask(last, ADA, address=client).status for client in ("192.0.2.1", "192.0.2.2")] == [
        429,
        200,
    ]


def test_one_click_unsubscribes_with_no_sign_in_and_erases_the_address(mailing):
    token = mailing.subscriber()
    mailing.settle(reasoning=1)
    (mail,) = mailing.send()
    link = first_link(mail["List-Unsubscribe"])
    assert (mail["List-Unsubscribe"], mail["List-Unsubscribe-Post"]) == (
        f"<{SITE}{link}>",
        "List-Unsubscribe=One-Click",
    )
    assert SITE + link in text_of(mail) and SITE + link in text_of(mail, "html")
    assert mailing.request("GET", link).status == 303
    assert mailing.request("POST", link[:-1] + "01"[link[-1] == "0"]).status == 404
    assert state(mailing, token) == "on"
    assert [mailing.request("POST", link, b"List-Unsubscribe=One-Click").status for _ in "12"] == [200, 200]
    mailing.settle(reasoning=1)
    assert (mailing.send(), state(mailing, token), holds(mailing, ADA)) == ([], "off", False)

    # The link in an old mail also ends a later subscription.
    mailing.ask(token, ADA)
    mailing.request("POST", first_link(text_of(*mailing.send())))
    mailing.request("POST", link)
    assert state(mailing, token) == "off"


def test_the_address_goes_with_the_account_and_an_api_key_cannot_see_it(mailing):
    token = mailing.subscriber()
    key = mailing.api("POST", "/me/keys", {"name": "bot"}, token).json["token"]
    assert {mailing.api(method, "/me/digest", token=key).status for method in ("GET", "DELETE")} == {403}
    assert mailing.api("POST", "/me/deletion", {"password": PASSWORD}, token).status == 204
    mailing.settle(reasoning=1)
    assert (mailing.send(), holds(mailing, ADA), holds(mailing, "mail#subscribers")) == ([], False, False)
    mailing.store._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert ADA.encode() not in mailing.store.path.read_bytes()


def test_with_no_sender_the_site_offers_no_mail_and_points_to_the_feed(mailing):
    assert 'id="digest"' in mailing.request("GET", "/mail").text
    mailing.set(offers_mail=False)
    page = mailing.request("GET", "/mail").text
    assert ('id="digest"' in page, "/for-you#feed" in page) == (False, True)
    assert mailing.ask(mailing.sign_up(), ADA).refusal == (409, "no_mail")


def test_an_address_is_read_as_people_paste_it_and_can_add_no_header():
    for typed in (" ada@Example.ORG\r\n", "Ada Nemo <ada@example.org>", "mailto:ada@example.org"):
        assert parse_address(typed) == ADA
    assert parse_address("ada@münchen.example.org") == "ada@xn--mnchen-3ya.example.org"
    for wrong in (
        "",
        "ada",
        "ada@example",
        f"{ADA}\r\nBcc: b@example.org",
        f"{ADA}, b@example.org",
        "=?utf-8?q?a=0Ab?=@example.org",
    ):
        with pytest.raises(Invalid, match="address"):
            parse_address(wrong)

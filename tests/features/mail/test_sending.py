"""Whatever goes wrong, no digest is sent twice, and what one lacked the next has."""

from datetime import timedelta
from itertools import count

import pytest

from peer_revenue.accounts.links import create_invitation, is_invitation
from peer_revenue.features.mail.composing import Composer
from peer_revenue.features.mail.mailboxes import stop_address, stop_reason
from peer_revenue.papers.calendar import expect_days
from tests.support.mail import HANG, MailServer, first_link, text_of
from tests.support.server import call
from tests.support.stores import Killed, Watched, dying
from tests.support.world import MONDAY

ADA, BEA = "ada@example.org", "bea@example.org"


def recipients(mails):
    return sorted(mail["To"] for mail in mails)


def later(mailing, **pause):
    mailing.now += timedelta(**pause or {"minutes": 1})
    return mailing.send()


def test_a_crash_at_any_write_repeats_no_mail_and_the_next_day_makes_good_a_lost_one(mailing):
    mailing.subscriber()
    for write in count(1):
        mailing.settle(reasoning=1)
        try:
            assert len(mailing.send(dying(mailing.store, write))) == 1
            break
        except Killed:
            assert len(mailing.server.take() + mailing.send() + later(mailing)) == 1
    assert write > 3

    # The worst moment: the day is claimed, and the mail has not left.
    def die_once_claimed(name, _):
        if name == "write":
            raise Killed

    mailing.settle(reasoning=1)
    mailing.send()
    mailing.settle(reasoning=1)
    with pytest.raises(Killed):
        mailing.send(Watched(mailing.store, after=die_once_claimed))
    assert mailing.send() + later(mailing) == []
    mailing.settle(reasoning=1)
    assert text_of(*mailing.send()).count("/abs/") == 2


@pytest.mark.parametrize("write", range(1, 6))
def test_a_second_worker_that_cuts_in_before_any_write_repeats_nothing(mailing, write):
    mailing.subscriber(), mailing.subscriber("bea")
    mailing.ask(mailing.sign_up("cy"), "cy@example.org")
    mailing.settle(reasoning=1)
    mails = []

    def cut_in(name, _):
        if name == "write" and first.calls.count("write") == write:
            mails.extend(mailing.send())

    first = Watched(mailing.store, cut_in)
    last = mailing.send(first) + later(mailing)
    assert recipients(mails + last) == [ADA, BEA, "cy@example.org"]


def test_a_run_that_meets_its_deadline_is_resumed(mailing, monkeypatch):
    monkeypatch.setattr("peer_revenue.features.mail.mailer.BATCH", 2)
    for number in range(5):
        mailing.subscriber(f"reader{number}")
    mailing.settle(reasoning=1)
    runs = [mailing.send(has_time=lambda: len(mailing.server.received) < 2) for _ in range(4)]
    assert [len(mails) for mails in runs] == [2, 2, 1, 0]
    assert len({mail["To"] for mails in runs for mail in mails}) == 5


def test_a_server_that_is_down_or_hangs_delays_mail_and_shows_in_the_health_check(mailing, caplog):
    mailing.subscriber()
    working, mailing.server = mailing.server, MailServer()
    mailing.ask(mailing.sign_up("bea"), BEA)
    mailing.settle(reasoning=1)
    assert (mailing.send(), "ConnectionRefused" in mailing.failure) == ([], True)
    assert mailing.api("GET", "/health").status == 200
    mailing.server, working.at_rcpt = working, {ADA: HANG, BEA: HANG}
    mailing.now += timedelta(hours=1)
    assert mailing.send(seconds=0.2) == []
    assert mailing.api("GET", "/health").json["figures"] == {"failing": "mail"}
    mailing.settle(reasoning=1)
    working.at_rcpt = {}
    mails = {mail["To"]: mail["Subject"] for mail in mailing.send()}
    assert mails == {
        ADA: "Your papers from 2 September to 3 September",
        BEA: "Confirm your address for Peer Revenue",
    }
    assert mailing.api("GET", "/health").status == 200
    assert "Mail is waiting" in caplog.text and "@" not in caplog.text


def test_a_mail_that_was_taken_with_no_answer_is_not_sent_again(mailing):
    mailing.subscriber()
    mailing.settle(reasoning=1)
    mailing.server.at_data[ADA] = HANG
    mailing.send(seconds=1)
    mailing.server.at_data.clear()
    assert mailing.failure and mailing.send() + later(mailing) == []


@pytest.mark.parametrize(
    ("stage", "reply"),
    [
        ("at_rcpt", "450 4.2.0 Greylisted"),
        ("at_rcpt", "550 Relay not permitted"),
        ("at_rcpt", HANG),
        ("at_data", "451 4.3.0 Later"),
    ],
)
def test_a_mail_that_is_put_off_is_tried_again_and_holds_up_no_other(mailing, caplog, stage, reply):
    mailing.subscriber(), mailing.subscriber("bea")
    mailing.settle(reasoning=1)
    mailing.ask(mailing.sign_up("cy"), cy := "cy@example.org")
    getattr(mailing.server, stage).update(
        {to: reply if reply == HANG else f"{reply} <{to}>" for to in (ADA, cy)}
    )
    seconds = 0.5 if reply == HANG else 30
    assert recipients(mailing.send(seconds=seconds) + mailing.send(seconds=seconds)) == [BEA]
    getattr(mailing.server, stage).clear()
    assert (mailing.send(), recipients(later(mailing)), later(mailing, hours=5)) == ([], [ADA, cy], [])
    assert "put off: SMTP" in caplog.text and "@" not in caplog.text


def test_a_fault_in_one_readers_digest_holds_up_no_other_and_logs_nothing_of_theirs(
    mailing, monkeypatch, caplog
):
    mailing.subscriber(), mailing.subscriber("bea")
    mailing.settle(reasoning=1)
    compose = Composer.compose
    monkeypatch.setattr(
        Composer, "compose", lambda self, it: int(it.email) if it.email == ADA else compose(self, it)
    )
    assert recipients(mailing.send()) == [BEA]
    assert "ValueError" in caplog.text and "@" not in caplog.text


def command(mailing, folder, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("peer_revenue.cli.mail.current", lambda: mailing.runtime)
        result = call("mail", *arguments, "--data", folder)
    mailing.set()
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(
    ("reply", "stops"),
    [
        ("550 This host is not on our list today", False),
        ("553 5.7.1 Unknown user: authenticate first", False),
        ("550 5.1.1 Sender address rejected: user unknown", False),
        ("450 4.1.1 User unknown", False),
        ("550 5.1.1 Rejected", True),
        ("550 No such user here", True),
    ],
)
def test_only_a_missing_mailbox_stops_an_address_and_other_refusals_fail_health(
    mailing, caplog, reply, stops
):
    token, _ = mailing.subscriber(), mailing.subscriber("bea")
    mailing.server.at_rcpt[ADA] = reply
    mailing.settle(reasoning=1)
    assert recipients(mailing.send() + later(mailing, hours=1)) == [BEA]
    assert mailing.get("/me/digest", token)["state"] == ("stopped" if stops else "on")
    assert (
        "was stopped" if stops else f"put off: SMTP {reply[:3]}"
    ) in caplog.text and "@" not in caplog.text
    assert mailing.api("GET", "/health").status == (200 if stops else 503)
    mailing.server.at_rcpt.clear()
    assert recipients(later(mailing)) == ([] if stops else [ADA])
    assert mailing.api("GET", "/health").status == 200


def test_a_refusal_is_still_a_failure_after_the_last_try(mailing, monkeypatch):
    monkeypatch.setattr("peer_revenue.features.mail.progress.MOST_ROUNDS", 2)
    mailing.subscriber()
    mailing.server.at_rcpt[ADA] = "550 Not today"
    mailing.settle(reasoning=1)
    assert mailing.send() + later(mailing) + later(mailing, hours=1) == []
    assert mailing.api("GET", "/health").json["figures"] == {"failing": "mail"}


def test_a_refused_confirmation_fails_health_on_a_site_that_sends_nothing_else(mailing):
    mailing.ask(mailing.sign_up(), ADA)
    mailing.server.at_rcpt[ADA] = "550 Not today"
    assert mailing.send() + mailing.send() + later(mailing, hours=1) == []
    assert mailing.api("GET", "/health").json["figures"] == {"failing": "mail"}


def test_a_stopped_address_can_be_resumed_and_misses_nothing(mailing, tmp_path):
    token = mailing.subscriber()
    mailing.ask(mailing.sign_up("bea"), BEA)
    mailing.server.at_rcpt.update(dict.fromkeys((ADA, BEA), "550 5.1.1 No such user"))
    for _ in range(3):
        mailing.settle(reasoning=1)
        assert mailing.send() == []
    mailing.server.at_rcpt.clear()
    assert "days that it has missed" in command(mailing, tmp_path, "resume", "Ada <ADA@example.org>")
    assert "asked again" in command(mailing, tmp_path, "resume", BEA)
    assert "Nobody" in command(mailing, tmp_path, "resume", "cy@example.org")
    assert mailing.get("/me/digest", token)["state"] == "on"
    mailing.settle(reasoning=1)
    assert {mail["To"]: text_of(mail).count("/abs/") for mail in mailing.send()} == {ADA: 4, BEA: 0}


def test_a_bounce_stops_an_address_for_good_until_it_is_confirmed_again(mailing):
    token = mailing.subscriber()
    mailing.server.at_rcpt[ADA] = "550 5.1.1 No such user"
    mailing.settle(reasoning=1)
    mailing.send()
    mailing.server.at_rcpt.clear()
    assert mailing.ask(token, ADA).json["state"] == "stopped"
    mailing.ask(mailing.sign_up("bea"), ADA)
    mailing.settle(reasoning=1)
    assert mailing.send() == []
    mailing.settle(reasoning=1)
    mailing.now += timedelta(days=89)
    assert later(mailing, days=2) == []


@pytest.mark.parametrize(
    ("kind", "fields", "stops"),
    [
        ("delivery-status", "Reporting-MTA: dns; mx\n\nAction: failed\nStatus: 5.1.1", True),
        ("delivery-status", "Reporting-MTA: dns; mx\n\nAction: delayed\nStatus: 4.4.1", False),
        (
            "delivery-status",
            "Reporting-MTA: dns; mx\n\nStatus: 5.0.0\nDiagnostic-Code: smtp; 550 Not today",
            False,
        ),
        (
            "delivery-status",
            "Reporting-MTA: dns; mx\n\nStatus: 5.0.0\nDiagnostic-Code: smtp; 550 User unknown",
            True,
        ),
        ("feedback-report", "Feedback-Type: abuse\nVersion: 1", True),
    ],
)
def test_a_report_that_returns_a_digest_stops_its_address(mailing, tmp_path, kind, fields, stops):
    token = mailing.subscriber()
    mailing.settle(reasoning=1)
    header = f"List-Unsubscribe: {mailing.send()[0]['List-Unsubscribe']}"

    def state_after(returned):
        parts = f"--b\nContent-Type: message/{kind}\n\n{fields}\n\n"
        parts += f"--b\nContent-Type: text/rfc822-headers\n\n{returned}\n\n--b--\n"
        (tmp_path / "report").write_text(f"Content-Type: multipart/report; boundary=b\n\n{parts}")
        command(mailing, tmp_path, "returned", tmp_path / "report")
        return mailing.get("/me/digest", token)["state"]

    assert state_after(f"{header[:-9]}00000000>") == "on"
    if kind == "delivery-status":
        assert state_after(f"To: former@example.org\n{header}") == "on"
    assert state_after(f"To: {ADA}\n{header}") == ("stopped" if stops else "on")


def test_many_days_at_once_give_one_mail_and_a_weekly_one_follows_friday(mailing):
    mailing.subscriber(), mailing.subscriber("bea", "week")
    expect_days(mailing.store, [MONDAY + timedelta(days=n) for n in (1, 2, 3)], "import")
    sent = []
    for _ in range(9):
        mailing.settle(reasoning=1)
        sent.append({mail["To"]: text_of(mail).count("/abs/") for mail in mailing.send()})
    assert sent == [{}, {}, {ADA: 3}, {ADA: 1, BEA: 4}, *[{ADA: 1}] * 4, {ADA: 1, BEA: 5}]


def test_the_mail_waits_for_the_queued_orders_that_it_tells_of(mailing):
    mailing.settle(reasoning=1)
    token = mailing.subscriber()
    mailing.close()
    mailing.order(token, "buy", 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("peer_revenue.pipeline.steps.reopen_market", lambda *_: None)
        mailing.settle(reasoning=1)
    assert mailing.send() == []
    mailing.price()
    assert "Your order filled: bought 2 $RSNG" in text_of(*mailing.send())


def test_mail_that_was_put_off_while_the_clock_was_ahead_fails_health_and_goes_once_it_is_right(mailing):
    mailing.subscriber()
    mailing.settle(reasoning=1)
    mailing.now += timedelta(days=365)
    mailing.ask(mailing.sign_up("bea"), BEA)
    mailing.server.at_rcpt.update(dict.fromkeys((ADA, BEA), "451 Later"))
    assert mailing.send() + later(mailing, days=-365) + later(mailing, hours=1) == []
    assert mailing.api("GET", "/health").json["figures"] == {"failing": "mail"}
    mailing.server.at_rcpt.clear()
    assert recipients(later(mailing, minutes=15)) == [ADA, BEA]


def test_a_confirmation_asked_for_while_the_clock_was_ahead_can_be_asked_for_again(mailing):
    token = mailing.sign_up()
    mailing.now += timedelta(days=60)
    mailing.ask(token, ADA)
    assert (recipients(mailing.send()), later(mailing, days=-60)) == ([ADA], [])
    mailing.ask(token, ADA)
    assert recipients(mailing.send()) == [ADA]


def test_what_was_given_a_life_while_the_clock_was_ahead_ends_once_it_is_right(mailing):
    mailing.now += timedelta(days=365)
    token = mailing.sign_up()
    mailing.ask(token, ADA)
    link = first_link(text_of(mailing.send()[0]))
    stop_address(mailing.store, BEA, "bounce", mailing.now)
    code = create_invitation(mailing.store, mailing.now, mailing.now + timedelta(days=7))
    assert stop_reason(mailing.store, BEA, mailing.now) and is_invitation(mailing.store, code, mailing.now)
    mailing.now -= timedelta(days=365)
    assert mailing.api("GET", "/me", None, token).status == 401
    assert mailing.request("POST", link).status == 404
    assert not is_invitation(mailing.store, code, mailing.now)
    assert stop_reason(mailing.store, BEA, mailing.now) is None

import pytest

from peer_revenue.arxiv.schedule import newest_announced
from peer_revenue.clock import system_clock
from peer_revenue.features.mail.subscription import Subscription
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.store.sqlite import SqliteStore
from tests.support.mail import first_link, text_of
from tests.support.server import call


def restore(mailing, tmp_path, *options):
    assert call("restore", tmp_path / "backup.jsonl", "--data", tmp_path / "new", *options).exit_code == 0
    mailing.store = SqliteStore(tmp_path / "new" / "store.sqlite3")
    mailing.set(store=mailing.store, files=None)
    mailing.index()


def export(mailing, tmp_path):
    assert call("export", tmp_path / "backup.jsonl", "--data", tmp_path).exit_code == 0
    mailing.set()


@pytest.mark.parametrize("population", ["import", "arxiv"])
def test_a_restore_repeats_no_digest_and_sends_none_to_someone_who_has_left(mailing, tmp_path, population):
    mailing.subscriber()
    leaver = mailing.subscriber("bea")
    mailing.settle(reasoning=1)
    export(mailing, tmp_path)
    assert len(mailing.send()) == 2
    mailing.api("DELETE", "/me/digest", token=leaver)

    restore(mailing, tmp_path)
    mailing.now = system_clock()
    asked = {mail["To"]: text_of(mail) for mail in mailing.send()}
    assert len(asked) == 2 and all("restored from a backup" in text for text in asked.values())
    calendar = read_calendar(mailing.store)
    mailing.store.write([calendar.model_copy(update={"population": population}).put()])
    link = first_link(asked["ada@example.org"])
    assert mailing.request("POST", link).status == 200
    assert mailing.send() == []
    if population == "arxiv":
        # The days that it has yet to catch up with may have been mailed by the old site.
        subscription = Subscription.find(mailing.store, link.partition("=")[2][:16])
        assert not subscription.is_due(newest_announced(mailing.now))
    else:
        mailing.settle(reasoning=1)
        assert [(mail["To"], text_of(mail).count("/abs/")) for mail in mailing.send()] == [
            ("ada@example.org", 1)
        ]


def test_a_site_that_is_only_moved_keeps_its_mail(mailing, tmp_path):
    mailing.subscriber()
    export(mailing, tmp_path)
    restore(mailing, tmp_path, "--keep-mail")
    mailing.settle(reasoning=1)
    assert [mail["Subject"] for mail in mailing.send()] == ["Your papers for Tuesday 2 September"]

from dataclasses import replace

import pytest

from tests.support.mail import MailServer, first_link, text_of
from tests.support.world import World, few_words


class MailWorld(World):
    """A site with mail, on which one listing has settled."""

    def __init__(self, store, server):
        super().__init__(store, offers_mail=True)
        self.server = server
        self.settle()

    def send(self, store=None, seconds=30, **options):
        """One run of the mailer. Returns the mails that arrived."""
        self.failure = self.server.mailer(seconds).run(
            replace(self.runtime, store=store or self.store), **options
        )
        return self.server.take()

    def ask(self, token, email, every="day", **options):
        return self.api("PUT", "/me/digest", {"email": email, "every": every}, token, **options)

    def subscriber(self, handle="ada", every="day", **preferences):
        """By default they watch a search that finds every paper that says "reasoning"."""
        token = self.sign_up(handle)
        assert (
            self.api("PUT", "/me/preferences", preferences or {"searches": ["reasoning"]}, token).status
            == 200
        )
        self.ask(token, f"{handle}@example.org", every)
        (confirmation,) = self.send()
        assert self.request("POST", first_link(text_of(confirmation))).status == 200
        return token


@pytest.fixture(scope="module")
def mail_server():
    with MailServer() as server:
        yield server


@pytest.fixture
def mailing(store, mail_server, monkeypatch):
    few_words(monkeypatch)
    store._db.execute("PRAGMA synchronous = OFF")
    mail_server.reset()
    return MailWorld(store, mail_server)

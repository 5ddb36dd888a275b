"""A mail server on loopback that can be made to fail, and the product's mailer pointed at it."""

import asyncio
import re
import socket
from email import message_from_bytes, policy
from urllib.parse import urlsplit

from aiosmtpd.controller import Controller

from peer_revenue.features.mail.mailer import Mailer
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.mail.smtp import SmtpServer, SmtpTransport

SENDER, SITE = "Peer Revenue <papers@example.org>", "https://papers.example.org"
HANG = "hang"


class MailServer:
    """`at_rcpt` and `at_data` hold a reply for an address, or HANG. A mail that hangs at its data has been taken."""

    def __init__(self, **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self._options = f"smtp://127.0.0.1:{self.port}", options
        self.reset()

    def reset(self):
        self.received, self.at_rcpt, self.at_data = [], {}, {}

    def __enter__(self):
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="mail.test", ready_timeout=60, **self._options
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if (reply := self.at_rcpt.get(address)) == HANG:
            await asyncio.sleep(3600)
        envelope.rcpt_tos.append(address)
        return reply or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        if (reply := self.at_data.get(recipient)) in (None, HANG):
            self.received.append((recipient, envelope.content))
        if reply == HANG:
            await asyncio.sleep(3600)
        return reply or "250 OK"

    def take(self):
        """The mails since the last call."""
        taken, self.received = self.received, []
        mails = [message_from_bytes(data, policy=policy.default) for _, data in taken]
        assert [mail["To"] for mail in mails] == [recipient for recipient, _ in taken]
        return mails

    def mailer(self, seconds=30):
        server = SmtpServer("smtp", "127.0.0.1", self.port, seconds=seconds)
        return Mailer(SmtpTransport(server, SENDER), Sender(SENDER, SITE))


def text_of(mail, kind="plain"):
    return mail.get_body((kind,)).get_content()


def first_link(text):
    """Its path and query."""
    url = urlsplit(re.search(r"https?://[^\s>]+", text)[0])
    return f"{url.path}?{url.query}"

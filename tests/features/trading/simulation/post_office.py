"""A mail server in memory, which fails in each of the ways that a real one can."""

import re
from email import message_from_bytes, policy

from peer_revenue.features.mail.transport import MailDeferred, MailServerDown, MailUnanswered
from tests.support.mail import text_of
from tests.support.stores import Killed


class PostOffice:
    def __init__(self, community):
        self.community, self.recipient = community, None

    def address(self, recipient):
        self.recipient = recipient

    def deliver(self, message):
        self._perhaps_fail(MailDeferred, MailServerDown, MailUnanswered, Killed)
        mail = message_from_bytes(message, policy=policy.default)
        if mail["List-Unsubscribe"]:
            self.community.referee.mailed(self.recipient, re.search(r"\d+ \w+$", mail["Subject"])[0])
        else:
            self.community.links.append((self.recipient, re.search(r"token=([\w.]+)", text_of(mail))[1]))
        self._perhaps_fail(MailUnanswered, Killed)

    def close(self):
        pass

    def _perhaps_fail(self, *faults):
        if self.community.chance(0.1):
            raise self.community.random.choice(faults)

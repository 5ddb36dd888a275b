"""What sends mail, the address that it comes from, and the ways in which sending fails.

A server's own words often repeat the address, so these errors carry only a code, and are safe to log.
"""

import re
from email.utils import formataddr, parseaddr
from typing import Protocol

from peer_revenue.errors import Invalid


class MailServerDown(Exception):
    """No mail can be sent for now. This one certainly was not."""


class MailDeferred(Exception):
    """This mail was not taken, though it may be later, and others may be now."""


class MailBounced(Exception):
    """The address does not exist."""


class MailUnanswered(Exception):
    """The mail was handed over and no answer came, so it may have been sent."""


class Transport(Protocol):
    def address(self, recipient: str) -> None:
        """All that can be done before any mail could leave. A crash or a hang here costs nothing."""

    def deliver(self, message: bytes) -> None:
        """To the recipient last addressed. It never tries twice."""

    def close(self) -> None: ...


def parse_sender(text: str) -> str:
    """For a From header. Without a name of its own, it gets the product's."""
    name, address = parseaddr(text)
    if not (re.fullmatch(r"[\w.+-]+@[\w.-]+", address, re.ASCII) and text.strip().isprintable()):
        raise Invalid(
            "invalid_setting",
            f'The sender {text[:80]!r} should be like papers@example.org, or "Papers <papers@example.org>".',
        )
    return formataddr((name or "Peer Revenue", address))

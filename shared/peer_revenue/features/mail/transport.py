"""What sends mail, and the ways in which that fails.

A server's own words often repeat the address, so these errors carry only a code, and are safe to log.
"""

from typing import Protocol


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

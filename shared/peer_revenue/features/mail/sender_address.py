"""The address that mail comes from, as an operator gives it."""

import re
from email.utils import formataddr, parseaddr

from peer_revenue.errors import Invalid


def parse_sender(text: str) -> str:
    """For a From header. Without a name of its own, it gets the product's."""
    name, address = parseaddr(text)
    if not (re.fullmatch(r"[\w.+-]+@[\w.-]+", address, re.ASCII) and text.strip().isprintable()):
        raise Invalid(
            "invalid_setting",
            f'The sender {text[:80]!r} should be like papers@example.org, or "Papers <papers@example.org>".',
        )
    return formataddr((name or "Peer Revenue", address))

"""Bounces and complaints that come back as mail, which is how they arrive from beyond an SMTP server."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parseaddr
from typing import NamedTuple

from peer_revenue.features.mail.mailboxes import StopReason


class ReturnedDigest(NamedTuple):
    reason: StopReason
    # Anyone can write a report. Only someone who has had the digest can quote its unsubscribe token.
    token: str
    # Empty if the report has blanked it, as complaints often do.
    recipient: str

    def is_about(self, email: str) -> bool:
        """A late bounce may be for an address that the reader has since replaced."""
        return bool(email) and (self.reason == "complaint" or self.recipient.lower() in ("", email.lower()))


def read_report(data: bytes) -> ReturnedDigest | None:
    """A lasting bounce as in RFC 3464, or a complaint as in RFC 5965, that returns one of our digests."""
    parts = list(message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=policy.default).walk())
    reason = _reason(parts)
    for headers in map(_headers_in, parts):
        if reason and (found := re.search(r"token=([\w.]+)", str(headers.get("List-Unsubscribe", "")))):
            return ReturnedDigest(reason, found[1], parseaddr(str(headers.get("To", "")))[1])
    return None


def _reason(parts: Sequence[Message]) -> StopReason | None:
    # 5.2.2 is a full mailbox, and 5.7 a refusal of the sender or the content.
    if any(re.match(r"5\.(?!2\.2\b|7\.)", part.get("Status", "")) for part in parts):
        return "bounce"
    if any(part.get("Feedback-Type", "").lower() in ("abuse", "fraud") for part in parts):
        return "complaint"
    return None


def _headers_in(part: Message) -> Message:
    text = part.get_payload(decode=True) if part.get_content_type() == "text/rfc822-headers" else None
    return message_from_bytes(text) if isinstance(text, bytes) else part

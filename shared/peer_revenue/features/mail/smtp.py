"""Sending through an SMTP server, over one connection for as long as it lasts.

Bounces and complaints from beyond that server come back as mail, and are read here too.
"""

import re
import smtplib
import ssl
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parseaddr
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from peer_revenue.errors import Invalid
from peer_revenue.features.mail.mailboxes import StopReason
from peer_revenue.features.mail.transport import MailBounced, MailDeferred, MailServerDown, MailUnanswered

PASSWORD_VARIABLE = "PEER_REVENUE_SMTP_PASSWORD"
PORTS = {"smtp": 25, "smtps": 465}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
CLOSING = 421
# RFC 3463 and RFC 7505: no such mailbox, domain or form of address, moved away, takes no mail, and disabled.
NO_MAILBOX_STATUSES = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1")
# These name no cause, so the server's words must.
VAGUE_STATUSES = ("", "5.0.0", "5.1.0", "5.5.0")
_NO_MAILBOX_WORDS = re.compile(
    r"(no such|unknown) (user|mailbox|recipient)|(user|mailbox|recipient) (unknown|not found|does not exist)",
    re.I,
)


@dataclass(frozen=True)
class SmtpServer:
    scheme: str
    host: str
    port: int
    user: str = ""
    password: str = field(default="", repr=False)
    seconds: float = 30

    @classmethod
    def parse(cls, text: str, password: str) -> Self:
        # The text is not repeated, as it may hold a password.
        wrong = Invalid(
            "invalid_setting", "--smtp-url should be like smtp://user@mail.example.org:587, or smtps://…."
        )
        try:
            url = urlsplit(text.strip() if "://" in text else f"smtp://{text.strip()}")
            port = url.port
        except ValueError:
            raise wrong from None
        if url.scheme not in PORTS or not url.hostname or url.path.strip("/") or url.query:
            raise wrong
        if url.password:
            sentence = (
                f"Anyone on this machine can read a command line. Put the password in {PASSWORD_VARIABLE}."
            )
            raise Invalid("invalid_setting", sentence)
        if url.username and not password:
            raise Invalid(
                "invalid_setting", f"--smtp-url names a user. Put the password in {PASSWORD_VARIABLE}."
            )
        return cls(url.scheme, url.hostname, port or PORTS[url.scheme], unquote(url.username or ""), password)


class SmtpTransport:
    def __init__(self, server: SmtpServer, sender: str) -> None:
        self._server, self._sender = server, parseaddr(sender)[1]
        self._connection: smtplib.SMTP | None = None
        self._just_hung = False

    def address(self, recipient: str) -> None:
        try:
            connection = self._begin()
        except OSError as error:
            raise MailServerDown(_cause(error)) from None
        try:
            code, words = connection.rcpt(recipient)
        except OSError as error:
            # A server that checks with the recipient's own may hang on one address, which must not block the rest.
            self._just_hung = not self._just_hung
            raise (MailDeferred if self._just_hung else MailServerDown)(f"SMTP {_cause(error)}") from None
        self._just_hung = False
        if code == CLOSING:
            raise MailServerDown(f"SMTP {code}")
        if code >= 400:
            said = words.decode(errors="replace")
            raise (MailBounced if code >= 500 and _is_no_such_mailbox(said) else MailDeferred)(f"SMTP {code}")

    def deliver(self, message: bytes) -> None:
        assert self._connection
        try:
            code, _ = self._connection.data(message)
        except smtplib.SMTPDataError as error:
            code = error.smtp_code
        except OSError as error:
            raise MailUnanswered(_cause(error)) from None
        if not 200 <= code < 300:
            raise (MailDeferred if code >= 400 else MailUnanswered)(f"SMTP {code}")

    def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            with suppress(OSError):
                connection.quit()
            connection.close()

    def _begin(self) -> smtplib.SMTP:
        """Servers end a connection after some number of mails, so one that has been used may be replaced once."""
        if self._connection:
            with suppress(OSError):
                if self._connection.rset()[0] == 250 and self._connection.mail(self._sender)[0] == 250:
                    return self._connection
            self.close()
        connection = self._connect()
        code, words = connection.mail(self._sender)
        if code != 250:
            raise smtplib.SMTPSenderRefused(code, words, self._sender)
        return connection

    def _connect(self) -> smtplib.SMTP:
        server, name = self._server, self._sender.rpartition("@")[2]
        if server.scheme == "smtps":
            connection: smtplib.SMTP = smtplib.SMTP_SSL(
                server.host, server.port, name, timeout=server.seconds, context=ssl.create_default_context()
            )
        else:
            connection = smtplib.SMTP(server.host, server.port, name, server.seconds)
        self._connection = connection
        connection.ehlo_or_helo_if_needed()
        # With a user this insists on TLS: a password never crosses a network in the clear.
        wants_tls = server.user or connection.has_extn("starttls")
        if server.scheme == "smtp" and wants_tls and server.host not in THIS_MACHINE:
            connection.starttls(context=ssl.create_default_context())
            connection.ehlo()
        if server.user:
            connection.login(server.user, server.password)
        return connection


def _is_no_such_mailbox(said: str) -> bool:
    """Only on a positive sign. A refusal of this site is also a 550, in any words, and must not stop every address."""
    status = found[0] if (found := re.match(r"\d\.\d+\.\d+", said)) else ""
    is_named = status in VAGUE_STATUSES and _NO_MAILBOX_WORDS.search(said)
    # Some servers check the sender only now, and refuse it with the same codes.
    return bool(status in NO_MAILBOX_STATUSES or is_named) and not re.search(r"(?i)\bsender\b", said)


def _cause(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return f"{type(error).__name__} {error.smtp_code}"
    return f"{type(error).__name__}: {error}"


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
    reports = (f"{part['Status']} {part.get('Diagnostic-Code', '')}" for part in parts if part["Status"])
    if any(map(_is_no_such_mailbox, reports)):
        return "bounce"
    if any(part.get("Feedback-Type", "").lower() in ("abuse", "fraud") for part in parts):
        return "complaint"
    return None


def _headers_in(part: Message) -> Message:
    text = part.get_payload(decode=True) if part.get_content_type() == "text/rfc822-headers" else None
    return message_from_bytes(text) if isinstance(text, bytes) else part

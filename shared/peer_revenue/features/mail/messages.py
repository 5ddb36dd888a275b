"""What a mail says, and the two kinds as bytes.

No header holds anything that an author or a player wrote, but the address.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from functools import lru_cache
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple, Self
from uuid import uuid4

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from peer_revenue.features.mail import CONFIRM_PATH, UNSUBSCRIBE_PATH
from peer_revenue.features.mail.subscription import LINK_DAYS, Subscription
from peer_revenue.features.results.looks import Seen
from peer_revenue.features.results.wording import Sentence
from peer_revenue.papers.paper import Paper
from peer_revenue.web.declaration import API

LONGEST_TITLE, LONGEST_GIST = 300, 500
# Past this, as for someone who confirmed before the first settlement, a first day would only puzzle.
LONGEST_NAMED_SPAN_DAYS = 300
# At 78 characters Python would encode a long List-Unsubscribe, which no mail client then reads.
UNFOLDED = policy.SMTP.clone(max_line_length=998)
# Control characters, and those that turn the direction of the text after them.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


class MailedPaper(NamedTuple):
    """In plain Unicode, as mail clients draw no MathML."""

    id: str
    title: str
    byline: str
    gist: str = ""
    note: str = ""

    @classmethod
    def of(cls, paper: Paper) -> Self:
        return cls(
            paper.id,
            _cut(paper.title_plain, LONGEST_TITLE),
            _cut(paper.byline(), LONGEST_TITLE),
            _cut(paper.gist or "", LONGEST_GIST),
        )


class Section(NamedTuple):
    heading: str
    papers: list[MailedPaper]
    # The words and the path of a link to the rest.
    more: tuple[str, str] | None = None


@dataclass(frozen=True)
class Digest:
    since: date
    until: date
    sections: list[Section] = field(default_factory=list)
    # The player's result and standing, and where the next mail's should start.
    result: list[Sentence] = field(default_factory=list)
    seen: Seen | None = None
    # The ids of its new papers.
    new: Sequence[str] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.sections or self.result)


def _cut(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most].rpartition(' ')[0] or line[:most]} …"


def _day(day: date) -> str:
    return f"{day.day} {day:%B}"


def subject_line(digest: Digest) -> str:
    if digest.since >= digest.until:
        return f"Your papers for {digest.until:%A} {_day(digest.until)}"
    if (digest.until - digest.since).days > LONGEST_NAMED_SPAN_DAYS:
        return f"Your papers up to {_day(digest.until)}"
    return f"Your papers from {_day(digest.since)} to {_day(digest.until)}"


@lru_cache(maxsize=10_000)
def _wrapped(text: str) -> str:
    """Kept, since many readers get the same papers, and this is the slowest part of writing a mail."""
    return fill(
        text, 72, initial_indent="  ", subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def render(template: str, **context: Any) -> str:
    text = _templates.get_template(template).render(context, subject_line=subject_line, wrapped=_wrapped)
    return _UNPRINTABLE.sub("", text)


@dataclass(frozen=True)
class Sender:
    address: str
    # Never a request's Host, with which anyone could choose where a stranger's link leads.
    site: str

    def confirmation(self, subscription: Subscription, token: str, now: datetime) -> bytes:
        message = self._begin(subscription, "Confirm your address for Peer Revenue", now)
        link = self._link(CONFIRM_PATH, token)
        message.set_content(render("confirmation.txt", link=link, days=LINK_DAYS, subscription=subscription))
        return message.as_bytes(policy=UNFOLDED)

    def digest(self, subscription: Subscription, digest: Digest, now: datetime) -> bytes:
        message = self._begin(subscription, subject_line(digest), now)
        link = self._link(UNSUBSCRIBE_PATH, subscription.unsubscribe_token)
        message["List-Unsubscribe"] = f"<{link}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        context = {"digest": digest, "site": self.site, "unsubscribe": link, "every": subscription.every}
        message.set_content(render("digest.txt", **context), cte="quoted-printable")
        message.add_alternative(render("digest.html", **context), subtype="html", cte="quoted-printable")
        return message.as_bytes(policy=UNFOLDED)

    def _link(self, path: str, token: str) -> str:
        # The token goes in the query, which no log keeps.
        return f"{self.site}{API}{path}?token={token}"

    def _begin(self, subscription: Subscription, subject: str, now: datetime) -> EmailMessage:
        message = EmailMessage(policy.SMTP.clone(cte_type="7bit", max_line_length=76))
        message["From"], message["To"], message["Subject"] = self.address, subscription.email, subject
        message["Date"] = format_datetime(now)
        message["Message-ID"] = f"<{uuid4().hex}@{parseaddr(self.address)[1].rpartition('@')[2]}>"
        # So that nobody's out-of-office reply comes back.
        message["Auto-Submitted"] = "auto-generated"
        return message

"""The two kinds of mail, as bytes. No header holds anything that an author or a player wrote, but the address."""

from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from uuid import uuid4

from peer_revenue.features.mail.digest import Digest
from peer_revenue.features.mail.links import CONFIRM_PATH, UNSUBSCRIBE_PATH, token_link
from peer_revenue.features.mail.subscribing import LINK_DAYS
from peer_revenue.features.mail.subscription import Subscription
from peer_revenue.features.mail.writing import render, subject_of

# At 78 characters Python would encode a long List-Unsubscribe, which no mail client then reads.
UNFOLDED = policy.SMTP.clone(max_line_length=998)


@dataclass(frozen=True)
class Sender:
    address: str
    # Never a request's Host, with which anyone could choose where a stranger's link leads.
    site: str

    def confirmation(self, subscription: Subscription, token: str, now: datetime) -> bytes:
        message = self._begin(subscription, "Confirm your address for Peer Revenue", now)
        link = token_link(self.site, CONFIRM_PATH, token)
        message.set_content(render("confirmation.txt", link=link, days=LINK_DAYS, subscription=subscription))
        return message.as_bytes(policy=UNFOLDED)

    def digest(self, subscription: Subscription, digest: Digest, now: datetime) -> bytes:
        message = self._begin(subscription, subject_of(digest), now)
        link = token_link(self.site, UNSUBSCRIBE_PATH, subscription.unsubscribe_token)
        message["List-Unsubscribe"] = f"<{link}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        context = {"digest": digest, "site": self.site, "unsubscribe": link, "every": subscription.every}
        message.set_content(render("digest.txt", **context), cte="quoted-printable")
        message.add_alternative(render("digest.html", **context), subtype="html", cte="quoted-printable")
        return message.as_bytes(policy=UNFOLDED)

    def _begin(self, subscription: Subscription, subject: str, now: datetime) -> EmailMessage:
        message = EmailMessage(policy.SMTP.clone(cte_type="7bit", max_line_length=76))
        message["From"], message["To"], message["Subject"] = self.address, subscription.email, subject
        message["Date"] = format_datetime(now)
        message["Message-ID"] = f"<{uuid4().hex}@{parseaddr(self.address)[1].rpartition('@')[2]}>"
        # So that nobody's out-of-office reply comes back.
        message["Auto-Submitted"] = "auto-generated"
        return message

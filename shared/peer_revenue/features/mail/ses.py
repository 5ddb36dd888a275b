"""Sending through Amazon SES at the account's rate, and hearing from it of bounces and complaints."""

import json
import time
from datetime import datetime
from email.utils import parseaddr
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.exceptions import ConnectionError as NotConnected
from botocore.session import get_session

from peer_revenue.features.mail.mailboxes import stop_address
from peer_revenue.features.mail.transport import MailDeferred, MailServerDown, MailUnanswered
from peer_revenue.store.base import Store

# SES takes no idempotency key, so a retry after a lost answer would send the mail twice.
CONFIG = Config(connect_timeout=3, read_timeout=15, retries={"total_max_attempts": 1})
# Such as a recipient that is not verified, while the account is in the sandbox.
ABOUT_ONE_MAIL = ("MessageRejected", "InvalidParameterValue")


class SesTransport:
    def __init__(self, configuration_set: str) -> None:
        self._configuration_set = configuration_set
        self._client: Any = get_session().create_client("ses", config=CONFIG)
        self._recipient, self._gap, self._last = "", 0.0, 0.0

    def address(self, recipient: str) -> None:
        if not self._gap:
            try:
                self._gap = 1 / (self._client.get_send_quota()["MaxSendRate"] or 1)
            except (BotoCoreError, ClientError) as error:
                raise MailServerDown(_cause(error)) from None
        time.sleep(max(0, self._last + self._gap - time.monotonic()))
        self._recipient, self._last = recipient, time.monotonic()

    def deliver(self, message: bytes) -> None:
        try:
            self._client.send_raw_email(
                Destinations=[self._recipient],
                RawMessage={"Data": message},
                ConfigurationSetName=self._configuration_set,
            )
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
                raise MailUnanswered(_cause(error)) from None
            is_one = error.response["Error"].get("Code") in ABOUT_ONE_MAIL
            raise (MailDeferred if is_one else MailServerDown)(_cause(error)) from None
        except BotoCoreError as error:
            raise (MailServerDown if isinstance(error, NotConnected) else MailUnanswered)(
                _cause(error)
            ) from None

    def close(self) -> None:
        """The next run asks for the rate again, which rises when the account leaves the sandbox."""
        self._gap = 0


def _cause(error: Exception) -> str:
    return f"SES {error.response['Error'].get('Code') if isinstance(error, ClientError) else type(error).__name__}"


def record_feedback(store: Store, event: dict[str, Any], now: datetime) -> None:
    """SES's events, as SNS delivers them. A full mailbox or an automatic reply stops nothing."""
    for record in event["Records"]:
        try:
            notice = json.loads(record["Sns"]["Message"])
        except ValueError:
            # SES tests a new topic with a sentence.
            continue
        if notice.get("bounce", {}).get("bounceType") == "Permanent":
            for recipient in notice["bounce"]["bouncedRecipients"]:
                stop_address(store, parseaddr(recipient["emailAddress"])[1], "bounce", now)
        elif "complaint" in notice and notice["complaint"].get("complaintFeedbackType") != "not-spam":
            for recipient in notice["complaint"]["complainedRecipients"]:
                stop_address(store, parseaddr(recipient["emailAddress"])[1], "complaint", now)

"""Sends mail through SES every minute, and hears from SNS of bounces and complaints."""

import os
import time
from typing import Any

from aws_lambda_powertools.metrics import MetricUnit, single_metric
from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.environment import configure_from_environment
from peer_revenue.features.mail.mailer import Mailer
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.mail.ses import SesTransport, record_feedback
from peer_revenue.runtime import current

# So that a run has ended when the next minute's begins, and the two do not share SES's rate.
SECONDS_A_RUN = 55
# For the slowest digest, and SES's slowest answer.
STOP_WITH_MILLISECONDS_LEFT = 60_000

configure_from_environment()
mailer = Mailer(
    SesTransport(os.environ["PEER_REVENUE_SES_CONFIGURATION_SET"]),
    Sender(os.environ["PEER_REVENUE_MAIL_FROM"], os.environ["PEER_REVENUE_PUBLIC_URL"]),
)


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    runtime, deadline = current(), time.monotonic() + SECONDS_A_RUN
    if "Records" in event:
        record_feedback(runtime.store, event, runtime.clock())
        return

    def has_time() -> bool:
        return (
            time.monotonic() < deadline
            and context.get_remaining_time_in_millis() > STOP_WITH_MILLISECONDS_LEFT
        )

    is_waiting = bool(mailer.run(runtime, has_time))
    with single_metric("MailWaiting", MetricUnit.Count, int(is_waiting), namespace="PeerRevenue") as metric:
        metric.add_dimension("service", "mailer")

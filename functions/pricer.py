"""Runs the pipeline, on each seal in the table's stream and on a schedule."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.environment import configure_from_environment
from peer_revenue.features.status.health import watch_progress
from peer_revenue.pipeline import handler as pricer
from peer_revenue.runtime import current

configure_from_environment()


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    watch_progress(current())
    pricer.handler(event, context)

"""Gives papers their vectors, every five minutes. It is apart from the indexer, which must never wait for it."""

import time
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.environment import configure_from_environment
from peer_revenue.runtime import current
from peer_revenue.search.embedding import embed_some
from peer_revenue.search.sentence_model import load_model

# So that a run has ended when the next begins.
NO_NEW_STEP_AFTER_SECONDS = 240

configure_from_environment()


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    runtime, deadline = current(), time.monotonic() + NO_NEW_STEP_AFTER_SECONDS
    while runtime.files and time.monotonic() < deadline:
        if embed_some(runtime.store, runtime.files, load_model) is None:
            return

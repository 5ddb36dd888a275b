"""The runtime that the stack describes in a function's environment."""

import gc
import os
from pathlib import Path
from tempfile import gettempdir

from peer_revenue.runtime import Runtime, configure
from peer_revenue.store.dynamo import DynamoStore
from peer_revenue.store.s3 import S3Files


def configure_from_environment() -> None:
    read_only = os.environ.get("PEER_REVENUE_READ_ONLY") == "true"
    bucket = os.environ.get("PEER_REVENUE_BUCKET")
    # Deployment puts it in the bundles of the functions that need it.
    os.environ["PEER_REVENUE_MODEL"] = str(Path(__file__).parents[1] / "model")
    configure(
        Runtime(
            store=DynamoStore(os.environ["PEER_REVENUE_TABLE"], consistent=not read_only),
            offline=os.environ.get("PEER_REVENUE_OFFLINE") == "true",
            public_url=os.environ.get("PEER_REVENUE_PUBLIC_URL"),
            edge_secret=os.environ.get("PEER_REVENUE_EDGE_SECRET"),
            contact=os.environ.get("PEER_REVENUE_CONTACT"),
            invite_only=os.environ.get("PEER_REVENUE_INVITE_ONLY") == "true",
            offers_mail="PEER_REVENUE_MAIL_FROM" in os.environ,
            files=S3Files(bucket, Path(gettempdir(), "search-index")) if bucket else None,
        )
    )
    # All that has been loaded lasts as long as the process, so no collection need look at it.
    gc.freeze()

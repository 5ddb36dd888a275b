"""What arxiv.org's robots.txt says of /catchup. RSS and the API are on other hosts, under arXiv's API terms."""

from datetime import datetime

from protego import Protego

from peer_revenue.arxiv.schedule import page_address
from peer_revenue.arxiv.taxonomy import SUBJECTS
from peer_revenue.ingest.settings import PATHS, ROBOT_NAME
from peer_revenue.ingest.state import Robots


def parse_robots(now: datetime, body: bytes) -> Robots:
    rules = Protego.parse(body.decode("utf-8-sig", errors="replace"))
    pages = (PATHS["catchup"] + page_address(subject, now.date(), 1, 0) for subject in SUBJECTS)
    return Robots(
        read_at=now,
        allows_catchup=all(rules.can_fetch(page, ROBOT_NAME) for page in pages),
        crawl_delay=rules.crawl_delay(ROBOT_NAME) or 0,
    )

"""Search, curves and authors: whatever reads the index."""

from functools import partial

from functions.environment import configure_from_environment
from peer_revenue.web.handler import respond

handler = partial(respond, "search")

configure_from_environment()

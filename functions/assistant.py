"""The MCP server. It is apart as it needs both what `search` has and what `orders` may do."""

from functools import partial

from functions.environment import configure_from_environment
from peer_revenue.web.handler import respond

handler = partial(respond, "assistant")

configure_from_environment()

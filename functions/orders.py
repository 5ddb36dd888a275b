"""Accounts and trades."""

from functools import partial

from functions.environment import configure_from_environment
from peer_revenue.web.handler import respond

handler = partial(respond, "orders")

configure_from_environment()

"""Accounts and trades."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.functions.api import accounts, openapi, portfolio, trades
from peer_revenue.functions.api.common import api_app
from peer_revenue.functions.web import Event, respond

ROUTERS = (accounts.router, openapi.router, portfolio.router, trades.router)
app = api_app(*ROUTERS)


def handler(event: Event, context: LambdaContext) -> Event:
    return respond(app, event, context)

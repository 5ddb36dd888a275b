"""Accounts and trades."""

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.functions.api import accounts, openapi, portfolio, trades
from peer_revenue.functions.api.common import Json, api_app
from peer_revenue.functions.runtime import current
from peer_revenue.functions.web import Event, respond
from peer_revenue.shared.days import read_calendar

ROUTERS = (accounts.router, openapi.router, portfolio.router, trades.router)


def _not_while_restoring(app: APIGatewayHttpResolver, next_middleware: NextMiddleware) -> Json:
    """The rest of the restore would write over the change."""
    if app.current_event.http_method != "GET":
        read_calendar(current().store).check_whole()
    return next_middleware(app)


app = api_app(*ROUTERS)
app.use([_not_while_restoring])


def handler(event: Event, context: LambdaContext) -> Event:
    return respond(app, event, context)

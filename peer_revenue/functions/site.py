"""The pages, their feeds and their static files. It only reads."""

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver
from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.functions.api import status
from peer_revenue.functions.web import Event, respond

app = APIGatewayHttpResolver()
app.get("/")(status.status)


def handler(event: Event, context: LambdaContext) -> Event:
    return respond(app, event, context)

"""The pages, their feeds and their static files. It only reads."""

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver
from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.functions.pages import assets, exports, jump, market, players, reading, words
from peer_revenue.functions.pages.rendering import error_page
from peer_revenue.functions.web import Event, respond

app = APIGatewayHttpResolver()
app.exception_handler(Exception)(error_page)
app.not_found(error_page)
for routes in (assets, exports, jump, market, players, reading, words):
    app.include_router(routes.router)


def handler(event: Event, context: LambdaContext) -> Event:
    return respond(app, event, context)

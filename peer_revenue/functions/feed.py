"""The public JSON: status, categories, papers, words and rankings. It only reads."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.functions.api import leaderboard, papers, status, trends, words
from peer_revenue.functions.api.common import api_app
from peer_revenue.functions.web import Event, respond

ROUTERS = (leaderboard.router, papers.router, status.router, trends.router, words.router)
app = api_app(*ROUTERS)


def handler(event: Event, context: LambdaContext) -> Event:
    return respond(app, event, context)

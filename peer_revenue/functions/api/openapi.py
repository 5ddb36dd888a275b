"""The OpenAPI document, generated from the routes of both API functions."""

from functools import cache

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.api.common import ANY_ORIGIN, Json, api_app
from peer_revenue.functions.web import CACHE_BRIEFLY

router = Router()


@cache
def document() -> str:
    # Imported here, so that only a request for the document pays for the other function's routes.
    from aws_lambda_powertools.event_handler.openapi.models import HTTPBearer

    from peer_revenue.functions import feed, orders

    app = api_app(*feed.ROUTERS, *orders.ROUTERS)
    app.configure_openapi(title="Peer Revenue", version="1", security_schemes={"bearer": HTTPBearer()})
    return app.get_openapi_json_schema()


@router.get("/openapi.json", summary="This document", responses={200: {"description": "OpenAPI 3.1"}})
def openapi() -> Json:
    return Response(200, "application/json", document(), CACHE_BRIEFLY | ANY_ORIGIN)

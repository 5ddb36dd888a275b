"""The OpenAPI document, generated from the features' declarations and their handlers' types."""

from functools import cache
from http import HTTPStatus
from inspect import getdoc
from typing import Any, get_args, get_type_hints

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response
from aws_lambda_powertools.event_handler.openapi.models import HTTPBearer

from peer_revenue import errors
from peer_revenue.model import Model
from peer_revenue.web.api import ANY_ORIGIN
from peer_revenue.web.declaration import ANYONE, OPTIONAL, Route
from peer_revenue.web.delivery import CACHE_BRIEFLY
from peer_revenue.web.errors import STATUSES
from peer_revenue.web.resolver import Problem, add_route
from peer_revenue.web.routing import Served, routes

BEARER: dict[str, list[str]] = {"bearer": []}


def openapi() -> Response[str]:
    """This document."""
    return Response(200, "application/json", document(), CACHE_BRIEFLY | ANY_ORIGIN)


@cache
def document() -> str:
    app = APIGatewayHttpResolver(enable_validation=True)
    app.configure_openapi(title="Peer Revenue", version="1", security_schemes={"bearer": HTTPBearer()})
    for served in routes():
        if served.route.kind == "api":
            add_route(
                app,
                served,
                summary=(getdoc(served.handler) or "").partition("\n")[0].removesuffix("."),
                responses=_successes_of(served) | _errors_of(served.route),
                security={ANYONE: None, OPTIONAL: [{}, BEARER]}.get(served.route.access, [BEARER]),
            )
    return app.get_openapi_json_schema()


def _successes_of(served: Served) -> dict[int, Any]:
    returned = get_type_hints(served.handler)["return"]
    kinds = get_args(returned) or [returned]
    # The first of a union is the whole answer.
    model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Model)), None)
    content: dict[str, Any] = {"application/json": {"model": model}} if model else {}
    if served.route.path.endswith(".csv"):
        content = {"text/csv": {"schema": {"type": "string"}}}
    if returned == Response[bytes]:
        content = {"application/gzip": {"schema": {"type": "string", "format": "binary"}}}
    return {
        status: {"description": HTTPStatus(status).phrase}
        | ({"content": content} if content and status < 300 else {})
        for status in served.route.statuses
    }


def _errors_of(route: Route) -> dict[int, Any]:
    kinds = [errors.Invalid, errors.NotFound, errors.TooMany, errors.NotReady]
    if route.access != ANYONE or route.method != "GET":
        kinds += [errors.Unauthenticated, errors.Forbidden]
    if route.method != "GET" or route.costly:
        kinds += [errors.Rejected, errors.TooLarge]
    meanings = {STATUSES[kind]: kind.__doc__ for kind in kinds} | {500: "A fault in the service."}
    content = {"application/problem+json": {"model": Problem}}
    return {status: {"description": meanings[status], "content": content} for status in sorted(meanings)}

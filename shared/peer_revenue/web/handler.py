"""What the functions that answer HTTP do around every request. Only the route asked for is imported."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, quote

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.api_gateway import ResponseBuilder
from aws_lambda_powertools.event_handler.exceptions import NotFoundError
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from aws_lambda_powertools.utilities.typing import LambdaContext

from peer_revenue.runtime import LOOKED_BACK_TO
from peer_revenue.store.retry import request_deadline
from peer_revenue.web.delivery import CACHE_BRIEFLY, compressed, is_left_to_cloudfront, with_etag
from peer_revenue.web.request import CURRENT_REQUEST, Event, Request, clean_path
from peer_revenue.web.routing import Served, find_route


def respond(function: str, event: Event, context: LambdaContext) -> Event:
    http, headers = event["requestContext"]["http"], event.get("headers", {})
    is_head = http["method"] == "HEAD"
    method, path = "GET" if is_head else http["method"], clean_path(event)
    found = find_route(method, path)
    served, arguments = found if found and found[0].function == function else (None, {})
    # Another spelling, such as /bibtex/, would escape the path's rate limit.
    if found and found[0].route.costly and event["rawPath"] not in (path, quote(path)):
        location = f"{quote(path)}?{event['rawQueryString']}".removesuffix("?")
        return _built(Response(308, body="", headers=CACHE_BRIEFLY | {"Location": location}), event)
    query, cookies = event.get("queryStringParameters") or {}, event.get("cookies") or []
    route = served.route if served else None
    if route and route.kind == "page" and method == "POST":
        query = dict(parse_qsl(_body(event).decode(errors="replace")))
    CURRENT_REQUEST.set(Request(method, path, headers, query, cookies, http["sourceIp"], route))
    LOOKED_BACK_TO.set(None)
    with request_deadline():
        if event["rawPath"].startswith("/api/") and function != "site":
            response = _json(served, _for_the_resolver(event, method, path), context)
        else:
            given = {"body": _body(event)} if route and route.kind == "raw" else arguments
            response = _built(_page(served, given), event)
    if LOOKED_BACK_TO.get():
        # The next request will have more of the index.
        response["headers"].pop("Cache-Control", None)
    # Nothing is cached unless its route says so.
    response["headers"].setdefault("Cache-Control", "no-store")
    response["headers"]["X-Content-Type-Options"] = "nosniff"
    response = with_etag(response, headers.get("if-none-match", ""))
    if not is_left_to_cloudfront(response):
        response = compressed(response, headers.get("accept-encoding", ""))
    return response | {"body": "", "isBase64Encoded": False} if is_head else response


def _body(event: Event) -> bytes:
    body = event.get("body") or ""
    return b64decode(body) if event.get("isBase64Encoded") else body.encode()


def _built(response: Response[Any], event: Event) -> Event:
    builder: ResponseBuilder[APIGatewayProxyEventV2] = ResponseBuilder(response)
    return builder.build(APIGatewayProxyEventV2(event))


def _for_the_resolver(event: Event, method: str, path: str) -> Event:
    http = event["requestContext"]["http"] | {"method": method}
    event = event | {
        "rawPath": path,
        # Every body is JSON, though `curl -d` calls it a form.
        "headers": {**event.get("headers", {}), "content-type": "application/json"},
        "requestContext": event["requestContext"] | {"http": http},
    }
    if event.get("isBase64Encoded"):
        # Undecoded: the JSON parser names bytes that are not UTF-8 better than a decoder does.
        event |= {"body": _body(event), "isBase64Encoded": False}
    return event


def _json(served: Served | None, event: Event, context: LambdaContext) -> Event:
    # Here, as below, so that pages load no validator and the API no templates.
    from peer_revenue.web.resolver import problem_response, resolver_for

    try:
        if not served:
            raise NotFoundError
        return resolver_for(served).resolve(event, context)
    except Exception as error:
        return _built(problem_response(error), event)


def _page(served: Served | None, arguments: Mapping[str, object]) -> Response[Any]:
    from peer_revenue.web.rendering import error_page, no_such_page

    try:
        if not served:
            raise no_such_page()
        response: Response[Any] = served.handler(**arguments)
    except Exception as error:
        return error_page(error)
    return response

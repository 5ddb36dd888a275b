"""Between a JSON route's handler and HTTP: validation, access, the reply's headers, and the one error shape."""

import inspect
import logging
from collections.abc import Callable
from functools import cache, partial, wraps
from http import HTTPStatus
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response
from aws_lambda_powertools.event_handler.api_gateway import Route
from pydantic import Field
from pydantic_core import from_json

from peer_revenue.errors import Invalid, TooLarge, TooMany
from peer_revenue.model import Model
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.runtime import current
from peer_revenue.web.api import ANY_ORIGIN, Reply
from peer_revenue.web.declaration import ANYONE, OPTIONAL
from peer_revenue.web.delivery import CACHE_BRIEFLY
from peer_revenue.web.errors import explain
from peer_revenue.web.fields import Fields, left_out, paper_lists
from peer_revenue.web.request import SLIPS, request
from peer_revenue.web.routing import Served

# Its debugging lines quote each request's body. Whatever level an operator asks for, that must reach no log.
logging.getLogger("aws_lambda_powertools").setLevel(logging.INFO)

CURVE = (
    " A word's index counts every category. For one category, use /api/v1/curve?q=PHRASE&category=CATEGORY."
)


class Problem(Model):
    title: str
    status: int
    code: str
    detail: str
    field: str | None = Field(description="The parameter, header or key of the body that is at fault.")
    figures: dict[str, int | str] = Field(description="The numbers in `detail`, by name.")


def problem_response(error: Exception) -> Response[str]:
    status, refusal = explain(error)
    headers = {"Retry-After": str(refusal.retry_after)} if isinstance(refusal, TooMany) else {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    problem = Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        code=refusal.code,
        detail=str(refusal),
        field=refusal.field,
        figures=refusal.figures,
    )
    return Response(status, "application/problem+json", problem.model_dump_json(), headers | ANY_ORIGIN)


@cache
def resolver_for(served: Served) -> APIGatewayHttpResolver:
    """Each route has its own, made when it is first asked for."""
    app = APIGatewayHttpResolver(
        enable_validation=True, json_body_deserializer=partial(_parse_body, served.route.most_bytes)
    )
    app.exception_handler(Exception)(problem_response)
    app.not_found(problem_response)
    add_route(app, served)
    return app


def add_route(app: APIGatewayHttpResolver, served: Served, **documented: Any) -> None:
    rule = served.route.path.replace("{", "<").replace("}", ">")
    app.route(rule, served.route.method, **documented)(_answering(served))


@cache
def query_of(served: Served) -> tuple[str, ...]:
    """The parameters that a route reads."""
    if served.route.kind in ("page", "raw"):
        return served.route.query
    app = resolver_for(served)
    routes: list[Route] = [*app._static_routes, *app._dynamic_routes]
    return tuple(parameter.alias for parameter in routes[0].dependant.query_params)


def _answering(served: Served) -> Callable[..., Response[str]]:
    handler, signature = served.handler, inspect.signature(served.handler)
    if lists := dict(paper_lists(signature.return_annotation)):
        fields = inspect.Parameter("fields", inspect.Parameter.KEYWORD_ONLY, default="", annotation=Fields)
        signature = signature.replace(parameters=[*signature.parameters.values(), fields])

    @wraps(handler)
    def answer(**arguments: Any) -> Response[str]:
        _refuse_other_filters(served)
        excluded = left_out(arguments.pop("fields"), lists) if lists else None
        if served.function == "orders" and served.route.method != "GET":
            # The rest of a restore or an upgrade would write over the change.
            read_calendar(current().store).require_writable()
        if served.route.access not in (ANYONE, OPTIONAL):
            # Here, so that public routes do not load accounts.
            from peer_revenue.web.auth import caller

            caller()
        result = handler(**arguments)
        if isinstance(result, Response):
            return result
        return _response(served, result if isinstance(result, Reply) else Reply(result), excluded)

    # pydantic writes the JSON in one pass, where the resolver would validate and walk it again.
    returned = signature.empty if signature.return_annotation == Response[bytes] else Response[str]
    answer.__signature__ = signature.replace(return_annotation=returned)  # type: ignore[attr-defined]
    return answer


def _response(served: Served, reply: Reply[Any], excluded: dict[str, Any] | None) -> Response[str]:
    headers = dict(reply.headers)
    if served.function != "orders":
        headers |= ANY_ORIGIN | (CACHE_BRIEFLY if served.route.method == "GET" and reply.cached else {})
    status, cookies = reply.status or served.route.statuses[0], list(reply.cookies)
    if reply.body is None:
        return Response(status, None, "", headers, cookies)
    return Response(
        status, "application/json", reply.body.model_dump_json(exclude=excluded), headers, cookies
    )


def _refuse_other_filters(served: Served) -> None:
    taken = query_of(served)
    for name in request().other_filters(taken):
        instead = f" It takes {', '.join(f'`{one}`' for one in taken)}." if taken else ""
        if SLIPS.get(name) in taken:
            how = ", which takes the `next` of the page before" if SLIPS[name] == "cursor" else ""
            instead = f" Use `{SLIPS[name]}`{how}."
        is_of_words = "/words" in served.route.path or "/compare" in served.route.path
        hint = CURVE if name == "category" and is_of_words else ""
        raise Invalid(
            "unknown_parameter", f"This route has no parameter `{name}`.{instead}{hint}", field=name
        )


def _parse_body(most_bytes: int, body: str | bytes) -> Any:
    data = body if isinstance(body, bytes) else body.encode()
    if len(data) > most_bytes:
        raise TooLarge(
            "too_large", f"The limit for a body is {most_bytes:,} bytes.", field="body", limit=most_bytes
        )
    try:
        return from_json(data.removeprefix("\ufeff".encode()))
    except ValueError as error:
        raise Invalid("invalid_json", f"The body is not JSON ({error}).", field="body") from error

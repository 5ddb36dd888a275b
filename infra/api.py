"""The HTTP API, which sends each path to its function."""

import json
from collections.abc import Iterable
from typing import cast

from aws_cdk import Stack
from aws_cdk import aws_apigatewayv2 as http
from aws_cdk import aws_lambda as lambda_
from aws_cdk.aws_apigatewayv2_integrations import HttpLambdaIntegration
from constructs import Construct

from infra.functions import log_group
from infra.nag import excuse
from peer_revenue.web.routing import routes, routes_of, trees_of

# No address and no header: the log says what was asked and how it went, not by whom.
ACCESS_LOG = {
    "id": "$context.requestId",
    "method": "$context.httpMethod",
    "path": "$context.path",
    "status": "$context.status",
    "ms": "$context.responseLatency",
    "error": "$context.integrationErrorMessage",
}


def _routes(paths: Iterable[str]) -> list[http.HttpRouteKey]:
    return [http.HttpRouteKey.with_(path, http.HttpMethod.ANY) for path in paths]


def _paths_of(function: str) -> list[str]:
    """Each of its trees with whatever is below it, and then its routes in trees that it shares."""
    trees = trees_of(function)
    paths = (served.route.path for served in routes_of(function))
    apart = {path for path in paths if not any(f"{path}/".startswith(f"{tree}/") for tree in trees)}
    # API Gateway wants sibling routes to give a segment one name.
    apart = {path.replace("{archive}", "{id}") for path in apart}
    return [*(f"{tree}{below}" for tree in trees for below in ("", "/{proxy+}")), *sorted(apart)]


ROUTES = {
    "site": [http.HttpRouteKey.DEFAULT],
    "feed": _routes(["/api/{proxy+}"]),
    "search": _routes(_paths_of("search")),
    "orders": _routes(_paths_of("orders")),
    "assistant": _routes(_paths_of("assistant")),
}
# The share of `requestsPerSecond` that each of these routes gets.
RATE_SHARES = {route.key: 0.25 for route in ROUTES["search"] + ROUTES["assistant"]}
for costly in (served for served in routes() if served.route.costly):
    (route,) = _routes([costly.route.path])
    if route.key not in RATE_SHARES:
        ROUTES[costly.function].append(route)
    RATE_SHARES[route.key] = 0.05


class Api(Construct):
    def __init__(
        self, scope: Construct, functions: dict[str, lambda_.Function], requests_per_second: int
    ) -> None:
        super().__init__(scope, "Api")
        self.api = http.HttpApi(self, "Http", api_name=Stack.of(self).stack_name, create_default_stage=False)
        # Feed readers all poll on the hour, so even a slow route allows the whole burst.
        burst = max(100, 2 * requests_per_second)
        throttle = http.ThrottleSettings(rate_limit=requests_per_second, burst_limit=burst)
        stage = self.api.add_stage("Stage", auto_deploy=True, throttle=throttle)
        # The typed way to set this wants a class of our own, for two values.
        resource = cast(http.CfnStage, stage.node.default_child)
        resource.access_log_settings = http.CfnStage.AccessLogSettingsProperty(
            destination_arn=log_group(self).log_group_arn, format=json.dumps(ACCESS_LOG)
        )
        resource.route_settings = {
            key: {"ThrottlingRateLimit": round(requests_per_second * share, 2), "ThrottlingBurstLimit": burst}
            for key, share in RATE_SHARES.items()
        }
        self.host = f"{self.api.api_id}.execute-api.{Stack.of(self).region}.{Stack.of(self).url_suffix}"
        excuse(self, "APIG4", "Papers and prices are public, and `orders` checks players' tokens itself.")
        for name, keys in ROUTES.items():
            # CDK's one permission for many routes asks for a path, which the default route does not have.
            integration = HttpLambdaIntegration(
                name, functions[name], scope_permission_to_route=name == "site"
            )
            for key in keys:
                route = http.HttpRoute(
                    self, key.key, http_api=self.api, route_key=key, integration=integration
                )
                if key.key in RATE_SHARES:
                    # A stage that names a route before it exists is refused.
                    resource.add_resource_dependency(cast(http.CfnRoute, route.node.default_child))

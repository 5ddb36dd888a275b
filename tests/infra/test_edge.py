"""Each of the product's routes, followed through the template's CloudFront and HTTP API."""

import re
from fnmatch import fnmatchcase

import pytest

from infra.cache_key import dropping_function
from infra.sizing import READERS
from peer_revenue.web.assets import static_files, static_url
from peer_revenue.web.request import EDGE_SECRET_HEADER
from peer_revenue.web.routing import FUNCTIONS, function_for
from tests.infra.routes import requests_to
from tests.infra.synthesis import function_name, logical_id

# AWS's managed policies.
CACHING_DISABLED = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"
ALL_VIEWER_EXCEPT_HOST = "b689b0a8-53d0-40ab-baf2-68738e2966ac"


@pytest.fixture
def distribution(template):
    return template.one("CloudFront::Distribution")["DistributionConfig"]


def behaviour_for(distribution, path):
    matching = (it for it in distribution["CacheBehaviors"] if fnmatchcase(path, it["PathPattern"]))
    return next(matching, distribution["DefaultCacheBehavior"])


def route_key(template, path):
    """As the HTTP API chooses: an exact route, or else the longest greedy one, or else the default."""
    keys = [route["RouteKey"] for route in template.all("ApiGatewayV2::Route").values()]
    patterns = {key: re.sub(r"{\w+}", "[^/]+", key.replace("{proxy+}", ".+")) for key in keys}
    matching = [key for key in keys if re.fullmatch(patterns[key], f"ANY {path}")]
    return max(matching, key=lambda key: ("+" not in key, len(key)), default="$default")


def routed_to(template, path):
    key = route_key(template, path)
    (route,) = (it for it in template.all("ApiGatewayV2::Route").values() if it["RouteKey"] == key)
    integration = template.follow(route["Target"]["Fn::Join"][1][1])
    return function_name(template.follow(integration["IntegrationUri"]))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_route_reaches_its_function_on_aws_as_on_a_laptop(template, function):
    assert {(routed_to(template, path), function_for(path)) for _, path in requests_to(function)} == {
        (function, function)
    }


def test_nothing_personal_is_cached_not_even_an_error(distribution):
    questions = [one for one in requests_to("search") if "/closest" in one[1]]
    for method, path in requests_to("orders") + requests_to("assistant") + questions:
        behaviour = behaviour_for(distribution, path)
        assert behaviour["CachePolicyId"] == CACHING_DISABLED, path
        assert behaviour["OriginRequestPolicyId"] == ALL_VIEWER_EXCEPT_HOST
        assert behaviour["ViewerProtocolPolicy"] == "https-only"
        assert method in behaviour["AllowedMethods"]
    kept = {error["ErrorCode"]: error["ErrorCachingMinTTL"] for error in distribution["CustomErrorResponses"]}
    assert kept == dict.fromkeys((404, 414, 500, 501, 502, 503, 504), 0)


@pytest.mark.parametrize("function", READERS)
def test_what_is_cached_is_compressed_and_never_learns_who_asked(template, distribution, function):
    for _, path in requests_to(function):
        if path.startswith("/static/") or "/closest" in path:
            continue
        behaviour = behaviour_for(distribution, path)
        (association,) = behaviour["FunctionAssociations"]
        assert template.follow(association["FunctionARN"])["FunctionCode"] == dropping_function()
        policy = template.follow(behaviour["CachePolicyId"])["CachePolicyConfig"]
        assert behaviour["Compress"]
        assert "OriginRequestPolicyId" not in behaviour
        assert policy["ParametersInCacheKeyAndForwardedToOrigin"] == {
            "CookiesConfig": {"CookieBehavior": "none"},
            "HeadersConfig": {"HeaderBehavior": "none"},
            "QueryStringsConfig": {"QueryStringBehavior": "all"},
            "EnableAcceptEncodingBrotli": True,
            "EnableAcceptEncodingGzip": True,
        }
        assert (policy["MinTTL"], policy["DefaultTTL"], policy["MaxTTL"]) == (0, 0, 300)


def test_static_files_come_from_a_bucket_that_is_filled_before_any_page_names_them(template, distribution):
    name, upload, folder = template.static_upload()
    behaviour = behaviour_for(distribution, static_url("site.css"))
    (group,) = distribution["OriginGroups"]["Items"]
    assert group["Id"] == behaviour["TargetOriginId"]
    (origin,) = (it for it in distribution["Origins"] if it["Id"] == group["Members"]["Items"][0]["OriginId"])
    assert logical_id(origin["DomainName"]) == logical_id(upload["DestinationBucketName"])
    assert (behaviour["Compress"], upload["Prune"]) == (True, False)
    assert (folder / static_url("site.css")[1:]).read_bytes() == static_files()["site.css"]
    (site,) = (it for it in template.resources.values() if it.get("Properties") == template.functions["site"])
    assert name in site["DependsOn"]


def test_a_file_that_the_bucket_lacks_is_asked_of_site_which_may_be_an_older_release(template, distribution):
    (group,) = distribution["OriginGroups"]["Items"]
    assert group["Members"]["Items"][1]["OriginId"] == distribution["DefaultCacheBehavior"]["TargetOriginId"]
    assert 404 in group["FailoverCriteria"]["StatusCodes"]["Items"]
    assert routed_to(template, "/static/older/site.css") == "site"


def test_every_feed_and_export_has_a_low_rate_limit_on_a_route_that_exists_before_it(template):
    ((name, stage),) = template.all("ApiGatewayV2::Stage").items()
    public = [path for function in READERS for _, path in requests_to(function)]
    paths = [path for path in public if re.search(r"\.atom$|bibtex", path)]
    limits = {path: stage["RouteSettings"].get(route_key(template, path)) for path in paths}
    # It reads no papers.
    del limits["/new-listings/feed.atom"]
    assert limits == {path: {"ThrottlingRateLimit": 1, "ThrottlingBurstLimit": 100} for path in limits}
    awaited = {template.follow({"Ref": it}).get("RouteKey") for it in template.resources[name]["DependsOn"]}
    assert set(stage["RouteSettings"]) <= awaited


def test_cloudfront_and_orders_share_a_secret_that_is_not_in_the_template(template, distribution):
    (origin,) = (it for it in distribution["Origins"] if "CustomOriginConfig" in it)
    secret = template.environment("orders")["PEER_REVENUE_EDGE_SECRET"]
    assert origin["OriginCustomHeaders"] == [{"HeaderName": EDGE_SECRET_HEADER, "HeaderValue": secret}]
    assert secret["Fn::Join"][1][0] == "{{resolve:secretsmanager:"

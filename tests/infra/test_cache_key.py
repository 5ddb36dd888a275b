"""CloudFront drops the parameters that it does not know, so it must know all that a route reads."""

import json
import os
import subprocess

from infra.cache_key import dropping_function, known_parameters
from infra.sizing import READERS
from peer_revenue.web.routing import function_for


def test_every_parameter_that_a_page_declares_is_in_the_key():
    assert {"watch", "ids", "searches"} <= set(known_parameters())


def test_every_public_parameter_of_the_api_is_in_the_key(world):
    documented = {
        parameter["name"]
        for path, methods in world.get("/openapi.json")["paths"].items()
        for route in methods.values()
        for parameter in route.get("parameters", [])
        if parameter["in"] == "query" and function_for(path) in READERS
    }
    assert {"category", "limit"} <= documented <= set(known_parameters())


def test_the_function_drops_only_what_no_route_reads():
    query = {
        "utm_source": {"value": "mail"},
        "watch": {"value": "cs.DC%2CRSNG"},
        "constructor": {"value": ""},
    }
    script = (
        f"{dropping_function()}; console.log(JSON.stringify(handler({{request: {{querystring: {query}}}}})))"
    )
    printed = subprocess.check_output([os.environ["JSII_NODE"], "-e", script])
    assert json.loads(printed) == {"querystring": {"watch": query["watch"]}}
    # CloudFront's limit.
    assert len(dropping_function()) < 10_000

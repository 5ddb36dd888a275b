"""The query parameters that public routes read. CloudFront drops any other before it looks in its cache.

A cache policy can list only ten names, so a CloudFront function does the dropping.
"""

import json

from infra.sizing import READERS
from peer_revenue.web.request import FILTER_NAMES
from peer_revenue.web.resolver import query_of
from peer_revenue.web.routing import routes


def known_parameters() -> list[str]:
    read = {name for served in routes() if served.function in READERS for name in query_of(served)}
    # A route that cannot apply one of these says so, which it could not do if it never saw it.
    return sorted(read.union(FILTER_NAMES))


def dropping_function() -> str:
    return f"""var known = {json.dumps(known_parameters())};
function handler(event) {{
    var query = event.request.querystring;
    Object.keys(query).forEach(function (name) {{
        if (known.indexOf(name) < 0) delete query[name];
    }});
    return event.request;
}}"""

"""Stands in for API Gateway: turns a request into its event, and calls the function that it is routed to."""

import threading
from base64 import b64encode
from urllib.parse import parse_qs

from peer_revenue.cli.invoke import LocalContext
from peer_revenue.web.request import Event, clean_path
from peer_revenue.web.routing import function_for

# As on Lambda, one request at a time: the resolver keeps the current event in a class attribute.
_one_at_a_time = threading.Lock()


def http_event(
    method: str, path: str, query: str, headers: dict[str, str], body: bytes, address: str
) -> Event:
    """Payload format 2.0, in which repeated parameters are joined by commas and cookies stand apart."""
    headers = {name.lower(): value for name, value in headers.items()}
    cookies = headers.pop("cookie", "")
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": path,
        "rawQueryString": query,
        "cookies": [cookie.strip() for cookie in cookies.split(";") if cookie.strip()],
        "headers": headers,
        "queryStringParameters": {
            name: ",".join(values) for name, values in parse_qs(query, keep_blank_values=True).items()
        },
        "requestContext": {
            "stage": "$default",
            "http": {"method": method, "path": path, "sourceIp": address},
        },
        "body": b64encode(body).decode(),
        "isBase64Encoded": True,
    }


def invoke(event: Event) -> Event:
    # Imported on first use, so that commands which serve nothing start sooner.
    from peer_revenue.web.handler import respond

    name = function_for(clean_path(event))
    with _one_at_a_time:
        return respond(name, event, LocalContext(name))

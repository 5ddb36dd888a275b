"""Between uvicorn and the workers: from a request to an event, and from its response to bytes."""

import asyncio
from base64 import b64decode
from collections.abc import Awaitable, Callable
from contextlib import suppress

from uvicorn._types import ASGIReceiveCallable, ASGISendCallable, HTTPScope

from peer_revenue.cli.gateway import http_event
from peer_revenue.cli.server.fair_queue import Lane, lane_of
from peer_revenue.cli.server.proxy import TrustedProxies
from peer_revenue.errors import Refusal, TooLarge
from peer_revenue.web.request import Event, subscriber
from peer_revenue.web.resolver import problem_response

# The handlers refuse far smaller bodies, in their own words.
MAX_REQUEST_BYTES = 1_000_000
# A reply is written in parts, so that a slow reader can be told from one that has stopped.
PART_BYTES = 65_536
Answer = Callable[[Lane, Event], Awaitable[Event]]


class Application:
    def __init__(self, answer: Answer, proxies: TrustedProxies) -> None:
        self._answer, self._proxies = answer, proxies

    async def __call__(self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        # A request is cancelled only when the server stops without waiting for it.
        with suppress(asyncio.CancelledError):
            try:
                if scope["client"] and (body := await _read_body(receive)) is not None:
                    await _send(send, await self._respond(scope, scope["client"][0], body), scope["method"])
            except Refusal as refusal:
                await _send(send, _refused(refusal), scope["method"])

    async def _respond(self, scope: HTTPScope, peer: str, body: bytes) -> Event:
        headers = _joined_headers(scope)
        client, headers["x-forwarded-proto"] = self._proxies.client_and_scheme(peer, headers)
        path, query = scope["raw_path"].decode(), scope["query_string"].decode()
        event = http_event(scope["method"], path, query, headers, body, client)
        return await self._answer(lane_of(subscriber(client), scope["path"]), event)


def _joined_headers(scope: HTTPScope) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, value in scope["headers"]:
        values.setdefault(name.decode(), []).append(value.decode("latin-1"))
    return {name: (";" if name == "cookie" else ",").join(each) for name, each in values.items()}


async def _read_body(receive: ASGIReceiveCallable) -> bytes | None:
    """None if the client hung up first."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message["body"]
        if len(body) > MAX_REQUEST_BYTES:
            sentence = f"The limit for a request is {MAX_REQUEST_BYTES:,} bytes."
            raise TooLarge("too_large", sentence, field="body", limit=MAX_REQUEST_BYTES)
        if not message["more_body"]:
            return bytes(body)
    return None


def _refused(refusal: Refusal) -> Event:
    problem = problem_response(refusal)
    return {
        "statusCode": problem.status_code,
        "headers": problem.headers,
        "cookies": [],
        "body": problem.body,
        "isBase64Encoded": False,
    }


async def _send(send: ASGISendCallable, response: Event, method: str) -> None:
    status, text = response["statusCode"], response["body"] or ""
    body = b64decode(text) if response["isBase64Encoded"] else text.encode()
    headers = [*response["headers"].items(), *(("Set-Cookie", cookie) for cookie in response["cookies"])]
    if method != "HEAD" and status not in (204, 304):
        headers.append(("Content-Length", str(len(body))))
    encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    for start in range(0, len(body) or 1, PART_BYTES):
        end = start + PART_BYTES
        await send({"type": "http.response.body", "body": body[start:end], "more_body": end < len(body)})

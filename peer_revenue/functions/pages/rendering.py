"""From a template to a response, with what every page shares."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.api_gateway import Router
from jinja2 import Environment, FileSystemLoader, ModuleLoader, StrictUndefined

from peer_revenue.functions.pages import formats
from peer_revenue.functions.pages.assets import static_url
from peer_revenue.functions.runtime import current
from peer_revenue.functions.web import CACHE_BRIEFLY, explain
from peer_revenue.shared.following.progress import STATE_KEYS, state_of
from peer_revenue.shared.following.report import notice, read_history
from peer_revenue.shared.store.base import Item, Key

Page = Response[str]
HTML = "text/html; charset=utf-8"
GUARDS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}
TEMPLATES = Path(__file__).with_name("templates")
# Only a Lambda's bundle has this folder. Compiling the templates would be an eighth of its cold start.
COMPILED = Path(__file__).with_name("compiled")
_any_route = Router()


def parameter(name: str) -> str:
    return _any_route.current_event.query_string_parameters.get(name, "").strip()


def link(path: str, **parameters: object) -> str:
    """The path with those parameters that have a value."""
    query = urlencode({name: value for name, value in parameters.items() if value}, safe=",/")
    return f"{path}?{query}" if query else path


templates = Environment(
    loader=ModuleLoader(COMPILED) if COMPILED.is_dir() else FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update({function.__name__: function for function in formats.FILTERS})
templates.globals.update(static=static_url, link=link, parameter=parameter)


def _state(items: Mapping[Key, Item]) -> dict[str, Any]:
    """Whether the market is open, and why the newest listing is not in."""
    runtime = current()
    now = runtime.clock()
    calendar, progress = state_of(items)
    is_following = calendar.follows_arxiv(offline=runtime.offline)
    return {
        "calendar": calendar,
        "market_is_open": calendar.market_is_open(now, offline=runtime.offline),
        "notice": is_following and notice(calendar, progress, now),
        "catching_up": is_following and read_history(calendar, progress),
        "offline": runtime.offline,
        "today": now.date(),
    }


def page(template: str, items: Mapping[Key, Item] | None = None, status: int = 200, **context: Any) -> Page:
    """A route that has read `STATE_KEYS` along with something else passes the items, to save a call."""
    state = _state(current().store.get_many(STATE_KEYS) if items is None else items)
    html = templates.get_template(template).render(context | state, demo=current().demo)
    return Response(status, HTML, html, (CACHE_BRIEFLY if status == 200 else {}) | GUARDS)


def error_page(error: Exception) -> Page:
    status, refusal = explain(error)
    if status < 500:
        return page("error.html", status=status, refusal=refusal, not_found=status == 404)
    # The store may be what failed, so the page does without it.
    html = templates.get_template("error.html").render(refusal=refusal, calendar=None, demo=current().demo)
    return Response(status, HTML, html, dict(GUARDS))


def redirect(location: str) -> Page:
    return Response(302, HTML, "", CACHE_BRIEFLY | {"Location": location})

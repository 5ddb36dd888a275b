"""A request for every route that the HTTP functions have."""

import re

from peer_revenue.web.assets import static_url
from peer_revenue.web.routing import routes_of


def requests_to(function, paper_id="2509.00001"):
    """Each route's method, and a path that it matches."""
    examples = {"{step}": "confirm", "{ticker}": "RSNG", "{name}": "cs.DC"}
    examples |= {"{archive}/{number}": "hep-th/9901001", "/static/{digest}/{name+}": static_url("site.css")}
    pattern = "|".join([*map(re.escape, examples), r"\{\w+\+?\}"])
    return [
        (route.method, re.sub(pattern, lambda found: examples.get(found[0], paper_id), route.path))
        for _, _, route in routes_of(function)
    ]

"""The one box that goes to a category, a word or a paper."""

import json
import re
from typing import NamedTuple

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.api_gateway import Router

from peer_revenue.functions.pages.rendering import Page, page, parameter, redirect
from peer_revenue.functions.runtime import current
from peer_revenue.functions.web import CACHE_BRIEFLY
from peer_revenue.shared.arxiv.ids import parse_id
from peer_revenue.shared.arxiv.taxonomy import ALIASES, ARCHIVES, categories
from peer_revenue.shared.exchange.stocks import read_stocks

router = Router()
_ARXIV_LIST = re.compile(r".*arxiv\.org/(?:list|archive|catchup)/([^/?#]+).*", re.IGNORECASE)


class Destination(NamedTuple):
    # What names it and nothing else.
    code: str
    name: str
    path: str
    also: tuple[str, ...] = ()

    @property
    def spellings(self) -> set[str]:
        return {_fold(text) for text in (self.code, self.name, *self.also)}


def _fold(text: str) -> str:
    return " ".join(text.casefold().replace("-", " ").split())


def _destinations() -> list[Destination]:
    places = [Destination(archive, name, f"/papers/{archive}") for archive, name in ARCHIVES.items()]
    for one in categories().values():
        aliases = [alias for alias, category in ALIASES.items() if category == one.id]
        places.append(Destination(one.id, one.short_name, f"/papers/{one.id}", (one.name, *aliases)))
    for word in (stock.word for stock in read_stocks(current().store)):
        places.append(
            Destination(f"${word.ticker}", word.name, f"/words/{word.ticker}", (word.ticker, *word.forms))
        )
    return places


@router.get("/go")
def go() -> Page:
    text = parameter("q")[:200]
    if paper_id := parse_id(text):
        return redirect(f"/abs/{paper_id}")
    wanted, places = _fold(_ARXIV_LIST.sub(r"\1", text)), _destinations()
    matches = (
        [place for place in places if wanted == _fold(place.code)]
        or [place for place in places if wanted in place.spellings]
        or [place for place in places if wanted and any(wanted in one for one in place.spellings)]
    )
    return redirect(matches[0].path) if len(matches) == 1 else page("go.html", text=text, matches=matches)


@router.get("/go/suggestions")
def suggestions() -> Page:
    names = {place.code: place.name for place in _destinations()}
    return Response(200, "application/json", json.dumps(names), dict(CACHE_BRIEFLY))

"""The whole product on one store, with a clock that a test sets, driven through the real handlers."""

import json
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.schedule import announcement, next_listing_day
from peer_revenue.cli.stand_ins import http_event, invoke, run_indexer, run_pricer
from peer_revenue.market.word import launch_words
from peer_revenue.papers.intake import record_listing
from peer_revenue.runtime import Runtime, configure
from peer_revenue.store.files import FolderFiles

MONDAY = date(2025, 9, 1)
PASSWORD = "correct horse"
_numbers = count(1)


def entry(day=MONDAY, **fields):
    defaults = {
        "id": f"2509.{next(_numbers) % 100_000:05d}",
        "announced": day,
        "type": "new",
        "title": "A title",
        "abstract": "Nothing to see.",
        "authors": ["Ada Nemo"],
        "categories": ["cs.DC"],
    }
    return Entry(**defaults | fields)


def listing(day, total=25, **using):
    """`listing(day, reasoning=3)` is 25 new papers, three of which say "reasoning"."""
    texts = (" and ".join(word for word, papers in using.items() if n < papers) for n in range(total))
    return [entry(day, abstract=f"About {text or 'nothing'}.") for text in texts]


@dataclass
class Reply:
    status: int
    headers: dict
    text: str
    cookies: list

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def refusal(self):
        return self.status, self.json.get("code")


class World:
    def __init__(self, store, **settings):
        self.store = store
        self.day = None
        self.now = announcement(MONDAY)
        self.runtime = Runtime(store, clock=lambda: self.now)
        if not self.runtime.files:
            self._folder = TemporaryDirectory(prefix="peer-revenue-")
            self.runtime = replace(self.runtime, files=FolderFiles(Path(self._folder.name)))
        self.set(**settings)

    def set(self, **settings):
        self.runtime = replace(self.runtime, **settings)
        configure(self.runtime)

    def price(self):
        run_pricer(self.store)

    def index(self):
        """Builds or mends the search index. `price` indexes only new listings."""
        run_indexer(self.store)

    @property
    def next_day(self):
        return next_listing_day(self.day) if self.day else MONDAY

    def close(self):
        """arXiv announces the next listing."""
        self.now = announcement(self.next_day)

    def settle(self, entries=None, **using):
        """The next listing arrives and settles, and it is three hours after its announcement."""
        self.day = self.next_day
        self.now = announcement(self.day) + timedelta(hours=3)
        record_listing(self.store, self.day, entries or listing(self.day, **using), "import")
        self.price()

    def request(self, method, target, body=None, token=None, headers=None, address="192.0.2.1"):
        path, _, query = target.partition("?")
        sent = {
            "host": "example.org",
            **({"authorization": f"Bearer {token}"} if token else {}),
            **(headers or {}),
        }
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        response = invoke(http_event(method, path, query, sent, data, address))
        return Reply(response["statusCode"], response["headers"], response["body"], response["cookies"])

    def api(self, method, target, *args, **kwargs):
        return self.request(method, f"/api/v1{target}", *args, **kwargs)

    def get(self, target, token=None):
        reply = self.api("GET", target, token=token)
        assert reply.status == 200, reply.text
        return reply.json

    def sign_up(self, handle="ada"):
        reply = self.api("POST", "/accounts", {"handle": handle, "password": PASSWORD})
        assert reply.status == 201, reply.text
        return reply.json["token"]

    def order(self, token, side, shares=None, ticker="RSNG", key=None, **terms):
        body = {"ticker": ticker, "side": side, **({"shares": shares} if shares else {}), **terms}
        return self.api("POST", "/orders", body, token, {"Idempotency-Key": key or f"key-{next(_numbers)}"})


def few_words(patch, *tickers):
    """Shortens the launch list, where a test repeats settlement so often that the rest would only cost time."""
    words = tuple(
        word for word in launch_words() if word.ticker in (tickers or ("RSNG", "MEM", "PRMT", "LANG"))
    )
    patch.setattr("peer_revenue.papers.stocks.launch_words", lambda: words)


def save_listing(path, entries):
    path.write_text("".join(f"{one.model_dump_json(exclude_defaults=True)}\n" for one in entries))

"""A bot that holds the words whose index has risen most over the last 20 listings. Run it once a week.

    PEER_REVENUE_TOKEN=prk_... python examples/trend_bot.py http://127.0.0.1:8000

It sells every other word that the account holds, so give it an account of its own, and make its key on the
portfolio page. It uses the public API alone.
"""

import os
import sys
from decimal import Decimal
from typing import Any

import requests
from requests.adapters import HTTPAdapter, Retry

WORDS_HELD = 5
# Below this index a rise is mostly chance.
LEAST_INDEX = 10
SLIPPAGE = Decimal("1.03")


class Api:
    def __init__(self, site: str, token: str) -> None:
        self.base, self.session = f"{site.rstrip('/')}/api/v1", requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"
        # Sending an order again is safe: its Idempotency-Key places it once.
        retry = Retry(5, backoff_factor=1, status_forcelist=(429, 503), allowed_methods=None)
        self.session.mount(self.base, HTTPAdapter(max_retries=retry))

    def get(self, path: str, **query: str) -> Any:
        reply = self.session.get(self.base + path, params=query, timeout=30)
        if not reply.ok:
            sys.exit(reply.json()["detail"])
        return reply.json()

    def words(self) -> list[Any]:
        words, cursor = [], ""
        while cursor is not None:
            page = self.get("/words", cursor=cursor)
            words += page["words"]
            cursor = page["next"]
        return words

    def order(self, day: str, side: str, ticker: str, **size: object) -> None:
        order, key = (
            {"side": side, "ticker": ticker, **size},
            {"Idempotency-Key": f"trend {day} {side} {ticker}"},
        )
        reply = self.session.post(f"{self.base}/orders", json=order, headers=key, timeout=30).json()
        print(
            side, ticker, f"{reply['shares']} shares {reply['status']}" if "id" in reply else reply["detail"]
        )


def rise(word: Any) -> Decimal:
    then, now = Decimal(word["recent"][0]), Decimal(word["recent"][-1])
    return now / then - 1 if min(then, now) >= LEAST_INDEX and not word["halted"] else Decimal(0)


def rebalance(api: Api) -> None:
    status = api.get("/status")
    if status["market"] != "open":
        sys.exit("The market is closed. Try again once tonight's listing has settled.")
    rising = sorted(
        (word for word in api.words() if word["recent"] and rise(word) > 0), key=rise, reverse=True
    )
    wanted = {word["ticker"]: word for word in rising[:WORDS_HELD]}
    for position in api.get("/me")["positions"]:
        if not wanted.pop(position["ticker"], None) and position["shares"] > 0:
            api.order(status["settled"], "sell", position["ticker"], shares=position["shares"])
    cash = Decimal(api.get("/me")["cash"])
    for ticker, word in wanted.items():
        # The limit is set from the index, so that the bot does not pay for other players' hype.
        limit = f"{Decimal(word['index']) * SLIPPAGE:.4f}"
        api.order(status["settled"], "buy", ticker, amount=f"{cash // len(wanted)}", limit_price=limit)


if __name__ == "__main__":
    if len(sys.argv) != 2 or "PEER_REVENUE_TOKEN" not in os.environ:
        sys.exit(__doc__)
    rebalance(Api(sys.argv[1], os.environ["PEER_REVENUE_TOKEN"]))

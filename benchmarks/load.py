"""32 clients read and trade on `serve` for a minute, without a pause. Half the orders are on one word."""

import http.client
import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks.games import add_players, new_world, play_listings
from tests.support.server import run, serving

CLIENTS, SECONDS = 32, 60
# Low enough that few clients reach the limit of 120 orders a minute.
ORDER_SHARE = 0.2
HOT, OTHERS = "AGNT", ("DIFF", "ROBOT")
READS = ("/papers/cs.LG", "/words/RSNG", "/api/v1/papers?category=cs.CV", "/api/v1/words/AGNT", "/api/v1/me")


def client(address: str, token: str) -> list[tuple[str, int, float]]:
    """The kind, status and milliseconds of each request. A bare connection leaves the cores to the server."""
    connection, chance = http.client.HTTPConnection(address.removeprefix("http://")), random.Random(token)
    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip"}
    results: list[tuple[str, int, float]] = []
    held: Counter[str] = Counter()
    end = time.perf_counter() + SECONDS
    while (started := time.perf_counter()) < end:
        kind = "orders" if chance.random() < ORDER_SHARE else "reads"
        if kind == "orders":
            held[ticker := HOT if chance.random() < 0.5 else chance.choice(OTHERS)] ^= 1
            body = json.dumps({"ticker": ticker, "side": "buy" if held[ticker] else "sell", "shares": 1})
            connection.request(
                "POST", "/api/v1/orders", body, headers | {"Idempotency-Key": str(len(results))}
            )
        else:
            connection.request("GET", chance.choice(READS), headers=headers)
        (response := connection.getresponse()).read()
        results.append((kind, response.status, 1000 * (time.perf_counter() - started)))
    return results


def main() -> None:
    with TemporaryDirectory() as folder:
        play_listings(world := new_world(folder), 20)
        world.now = datetime.now(UTC)
        tokens = add_players(world, CLIENTS)
        with serving("--offline", "--data", folder) as (_, address), ThreadPoolExecutor(CLIENTS) as pool:
            results = [row for rows in pool.map(client, [address] * CLIENTS, tokens) for row in rows]
        print(f"{len(results) / SECONDS:.0f} requests a second")
        for kind in ("reads", "orders"):
            statuses = Counter(status for name, status, _ in results if name == kind)
            cuts = quantiles((taken for name, _, taken in results if name == kind), n=100)
            print(f"{kind}: p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms, statuses {dict(statuses)}")
        print(run("audit", "--data", folder).stdout, end="")

import json

import pytest

from peer_revenue.features.trading.audit import run_audit
from peer_revenue.store.base import Delete, Put
from tests.support.memory import MemoryStore


@pytest.mark.parametrize(
    ("item", "path", "value", "named"),
    [
        ("account#", "portfolio.cash", 1, "cash in cents"),
        ("account#", "portfolio.positions.RSNG.shares", 6, "RSNG shares"),
        ("account#", "portfolio.positions.MEM.collateral", 1, "MEM collateral"),
        ("account#", "portfolio.holds", {}, "reserved cents"),
        ("account#", "ledger_length", 3, "goes on past entry 3"),
        ("stock/RSNG", "quote.hype", "0.5", "$RSNG, quote"),
        ("stock/RSNG", "held", 0, "shares held"),
        ("history#RSNG/2025-09-02", "papers", 9, "index and price on 2025-09-02"),
        ("/0000000002", "movement.fee", 0, "sum of its amounts"),
        ("/0000000002", "movement.house", 1, "value and fee"),
        ("/0000000002", "day", "2025-08-01", "day of movement 1"),
        ("/0000000002", None, None, "number of entries"),
    ],
)
def test_the_audit_names_what_was_tampered_with(market, item, path, value, named):
    token = market.sign_up()
    market.order(token, "buy", 5)
    market.order(token, "short", 5, "MEM")
    market.settle(reasoning=4, memory=4)
    market.close()
    market.order(token, "buy", 1)
    copy = MemoryStore(market.store.scan())
    [found] = [one for one in copy.scan() if item in "/".join(one.key)]
    body = inner = json.loads(found.body)
    if path:
        *parents, last = path.split(".")
        for name in parents:
            inner = inner[name]
        inner[last] = value
    copy.write([Put(found.key, json.dumps(body), None) if path else Delete(found.key)])
    assert any(named in difference for difference in run_audit(copy).differences)

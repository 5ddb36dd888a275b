"""Ingest and the pipeline on a table that throttles as DynamoDB does."""

import gzip
import json
import random
from dataclasses import fields

import pytest

from peer_revenue.ingest import listing
from peer_revenue.store.base import Throttled
from tests.support.fake_arxiv import Paper, paper
from tests.support.following import MON, TUE, Following
from tests.support.throttling import UNITS_A_SECOND, ThrottlingTable
from tests.support.world import few_words


@pytest.fixture
def table(monkeypatch):
    return ThrottlingTable(monkeypatch)


def test_a_subject_larger_than_a_partitions_second_settles(table, arxiv, monkeypatch):
    few_words(monkeypatch)
    rng, system = random.Random(1), Following(table.store, arxiv)
    system.start(*(paper(authors=[rng.randbytes(300).hex() for _ in range(30)]) for _ in range(100)))
    assert (system.totals, system.status["market"]) == ({MON: 100}, "open")
    assert table.throttled > 0
    assert table.largest_write <= UNITS_A_SECOND


def test_the_busiest_real_day_settles_with_every_launch_word(table, arxiv, shared_data, caplog):
    path = shared_data / "all-fields/2025-10-14.jsonl.gz"
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    names = {field.name for field in fields(Paper)}
    system = Following(table.store, arxiv)
    system.announce(MON, *(Paper(**{name: row[name] for name in names & row.keys()}) for row in rows))
    system.at(TUE, "08:00").run(history=2)
    assert system.totals == {MON: sum(row["type"] == "new" for row in rows)}
    system.index()
    assert system.get("/search?q=reasoning")["total"] > 0
    assert system.get(f"/papers/{rows[0]['id']}")["license"]
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    assert table.largest_write <= UNITS_A_SECOND


def test_a_table_that_stays_too_busy_delays_the_day_with_a_reason_and_a_backoff(system, monkeypatch):
    def refuse(*_, **__):
        raise Throttled

    system.announce(MON)
    with monkeypatch.context() as patch:
        patch.setattr(listing, "record_listing", refuse)
        system.at(MON, "08:00").run()
    assert "database is busy" in system.status["delay"]["reason"]
    assert system.run() == []
    system.sleep(15)
    assert not [target for target in system.run() if "/catchup" in target]
    assert system.totals == {MON: 2}

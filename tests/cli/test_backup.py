import json
from itertools import count

import boto3
import pytest
from moto import mock_aws

from peer_revenue.cli.stores import open_folder
from peer_revenue.errors import Rejected
from peer_revenue.features.trading.trading import Broker
from peer_revenue.pipeline.steps import catch_up
from peer_revenue.upgrade.backup import export_lines, restore_lines
from tests.support.aws import create_table
from tests.support.memory import MemoryStore
from tests.support.server import call
from tests.support.stores import Killed, Watched, contents, dying
from tests.support.throttling import ThrottlingTable
from tests.support.world import PASSWORD, World, entry, few_words


@pytest.fixture
def game(world, monkeypatch):
    """Its folder is `tmp_path`. It has a position, a queued order, and text with odd line separators."""
    few_words(monkeypatch)
    world.settle(reasoning=3, memory=5)
    world.token = world.sign_up()
    world.order(world.token, "short", 5)
    world.settle([entry(world.next_day, abstract="On\u2028reasoning\x85and\rmore.")])
    world.close()
    world.order(world.token, "buy", 5, "MEM")
    return world


def succeed(*arguments):
    result = call(*arguments)
    assert result.exit_code == 0, result.output


def test_a_game_moves_to_dynamodb_and_back_and_carries_on(game, tmp_path):
    with mock_aws():
        create_table(boto3.client("dynamodb"), "cloud")
        succeed("export", tmp_path / "up.jsonl.gz", "--data", tmp_path)
        succeed("restore", tmp_path / "up.jsonl.gz", "--table", "cloud")
        succeed("audit", "--table", "cloud")
        succeed("export", tmp_path / "down.jsonl", "--table", "cloud")
    succeed("restore", tmp_path / "down.jsonl", "--data", tmp_path / "back")
    before = contents(game.store)
    game.set(store=(back := open_folder(tmp_path / "back")))
    game.store = back
    game.price()
    assert contents(back) == before
    game.settle(memory=5)
    assert [order["status"] for order in game.get("/orders", game.token)["orders"]] == ["filled", "filled"]


def test_a_backup_that_gained_a_byte_order_mark_and_crlf_restores(game, tmp_path):
    (file := tmp_path / "saved").write_bytes(("\ufeff" + "\r\n\r\n".join(export_lines(game.store))).encode())
    succeed("restore", file, "--data", tmp_path / "new")
    assert contents(open_folder(tmp_path / "new")) == contents(game.store)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [lines[0], *lines[2:]], "altered"),
        (lambda lines: ["hello"], "not a file that"),
        (lambda lines: [json.dumps(json.loads(lines[0]) | {"format": 99}), *lines[1:]], "format 99"),
    ],
)
def test_a_spoilt_or_newer_backup_writes_nothing(game, tmp_path, spoil, cause):
    (file := tmp_path / "backup").write_bytes("\n".join(spoil(list(export_lines(game.store)))).encode())
    assert cause in call("restore", file, "--data", tmp_path / "new").stderr
    assert contents(open_folder(tmp_path / "new")) == {}


def test_nothing_is_overwritten(game, tmp_path):
    succeed("export", tmp_path / "backup", "--data", tmp_path)
    assert "exists" in call("export", tmp_path / "backup", "--data", tmp_path).stderr
    assert "not empty" in call("restore", tmp_path / "backup", "--data", tmp_path).stderr


def test_a_restore_killed_at_any_write_is_not_priced_and_can_be_finished(game):
    lines = list(export_lines(game.store))
    for write_number in count(1):
        try:
            restore_lines(dying(store := MemoryStore(), write_number), lambda: lines)
            break
        except Killed:
            half = contents(store)
            catch_up(Broker.of((early := World(store)).runtime))
            assert early.order(game.token, "short", 1).refusal == (
                (409, "restoring") if half else (401, "invalid_token")
            )
            assert contents(store) == half
            restore_lines(store, lambda: lines)
            assert contents(store) == contents(game.store)
    assert write_number > 3


def test_a_restore_outlasts_throttling(game, monkeypatch):
    table = ThrottlingTable(monkeypatch)
    table.units_left = 0
    restore_lines(table.store, lambda: export_lines(game.store))
    assert table.throttled
    assert contents(table.store) == contents(game.store)


@pytest.mark.parametrize("change", ["order", "deletion"])
def test_a_table_that_changes_during_its_export_is_refused(game, change):
    idle = game.sign_up("idle")
    changes = {
        "order": lambda: game.order(idle, "short", 1),
        "deletion": lambda: game.api("POST", "/me/deletion", {"password": PASSWORD}, idle),
    }
    table = Watched(game.store, before=lambda name, _: name == "scan" and changes[change]())
    table.scans_a_snapshot = False
    with pytest.raises(Rejected, match="changed during the export"):
        list(export_lines(table))

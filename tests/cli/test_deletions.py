"""A deleted account leaves nothing in the store's files, and a restore does not bring it back."""

import json
import os
import random
import re
import shutil

import boto3
import pytest
from moto import mock_aws

from peer_revenue.accounts.account import find_account
from peer_revenue.cli.stores import open_folder
from peer_revenue.features.trading.audit import run_audit
from peer_revenue.store import sqlite
from peer_revenue.store.base import Delete, Key, Put
from peer_revenue.store.sqlite import SqliteStore
from tests.support.aws import create_table
from tests.support.server import call
from tests.support.stores import Killed, contents
from tests.support.world import PASSWORD, few_words

PERSONAL = re.compile(rb"(?i)zelda")


def files_of(store):
    return b"".join(path.read_bytes() for path in store.path.parent.glob(f"{store.path.name}*"))


@pytest.fixture
def game(world, monkeypatch):
    """Two players. All that one of them has typed holds her name."""
    few_words(monkeypatch)
    world.set(offers_mail=True)
    world.settle(reasoning=3)
    world.sign_up("stays")
    token = world.sign_up("Zelda")
    world.order(token, "buy", 1)
    note = {"kind": "note", "key": "2509.00001", "value": "Zelda's note"}
    for method, path, body in [
        ("PUT", "/me/preferences", {"keywords": ["zelda's subject"], "reading_list": ["2509.00001"]}),
        ("POST", "/me/library/changes", {"changes": [note]}),
        ("PUT", "/me/digest", {"email": "zelda@example.org"}),
        ("POST", "/me/keys", {"name": "Zelda's bot"}),
        ("POST", "/labs", {"name": "Zelda's lab"}),
    ]:
        assert world.api(method, path, body, token).status < 300, path
    world.settle(reasoning=4)
    assert b"Zelda's note" in files_of(world.store)
    world.leave = lambda: world.api("POST", "/me/deletion", {"password": PASSWORD}, token).status
    return world


def test_nothing_of_a_deleted_account_is_in_the_files_of_an_open_store(game):
    assert game.leave() == 204
    assert PERSONAL.findall(files_of(game.store)) == []


def test_what_an_export_holds_in_the_journal_goes_once_it_has_finished(game, monkeypatch):
    monkeypatch.setattr(sqlite, "READER_SECONDS", 0)
    next(export := SqliteStore(game.store.path).scan())
    assert game.leave() == 204
    assert PERSONAL.search(files_of(game.store))
    export.close()
    game.store.empty_journal()
    assert PERSONAL.findall(files_of(game.store)) == []


def test_a_large_store_is_rewritten_later_for_the_copies_that_moved_rows_left(store, monkeypatch):
    monkeypatch.setattr(sqlite, "REWRITTEN_AT_ONCE_BYTES", 0)
    rng = random.Random(1)
    for _ in range(200):
        keys = {Key(rng.choice(["zelda", "stays"]), str(rng.randrange(1000))) for _ in range(40)}
        store.write([Put(key, key.pk.ljust(rng.randrange(20, 1500)), None) for key in sorted(keys)])
    *others, last = store.query("zelda")
    for start in range(0, len(others), 100):
        store.write([Delete(item.key) for item in others[start : start + 100]])
    store.write([Delete(last.key, erase=True)])
    assert PERSONAL.search(files_of(store))
    kept = contents(store)

    store.rewrite_after_erasures()
    store.empty_journal()
    assert (PERSONAL.findall(files := files_of(store)), contents(store)) == ([], kept)
    store.rewrite_after_erasures()
    assert files_of(store) == files


@pytest.fixture
def backup(game, tmp_path, tmp_path_factory, monkeypatch):
    """From before her deletion, in a folder of its own. `new` is a folder with no store near it."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("home")))
    file = tmp_path_factory.mktemp("backups") / "monday.jsonl.gz"
    succeed("export", file, "--data", tmp_path)
    # The command has put its own runtime in place of the game's.
    game.set()
    assert game.leave() == 204
    return file


@pytest.fixture
def new(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere") / "new"


def succeed(*arguments):
    result = call(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def is_forgotten(folder):
    store = open_folder(folder)
    assert (find_account(store, "stays").state, run_audit(store).differences) == ("active", [])
    return not PERSONAL.search(files_of(store))


def test_a_restore_says_what_has_come_back_and_the_old_store_can_be_given_later(backup, new, tmp_path):
    assert "back as they were at the backup: 2." in succeed("restore", backup, "--data", new)
    assert find_account(open_folder(new), "zelda").state == "active"
    succeed("suspend", "zelda", "--data", new)
    forget = ("players", "forget", "--deletions-from", tmp_path, "--data", new)
    assert f"recorded in {tmp_path}: 1." in succeed(*forget)
    assert is_forgotten(new)
    assert "No account" in succeed(*forget)


@pytest.mark.parametrize("where", ["given", "beside", "default"])
def test_a_restore_takes_deletions_from_the_old_store(backup, new, tmp_path, monkeypatch, where):
    if where == "beside":
        shutil.copytree(tmp_path, new.with_name("old"))
    if where == "default":
        monkeypatch.setattr("peer_revenue.cli.backup.default_folder", lambda: tmp_path)
    said = succeed("restore", backup, "--data", new, *["--deletions-from", tmp_path] * (where == "given"))
    assert (is_forgotten(new), "deleted again" in said, "are back" in said) == (True, True, where != "given")


@pytest.mark.parametrize("release", ["this", "earlier"])
def test_a_restore_takes_deletions_from_a_newer_backup_beside_it(backup, new, tmp_path, release):
    succeed("export", newer := backup.with_name("tuesday.jsonl"), "--data", tmp_path)
    if release == "earlier":
        header, _, rest = newer.read_text().partition("\n")
        newer.write_text(json.dumps({"kind": json.loads(header)["kind"], "format": 2}) + "\n" + rest)
    else:
        # As after a copy that kept no dates.
        os.utime(newer, (0, 0))
    backup.with_name("other.gz").write_text("Not a backup.")
    said = succeed("restore", backup, "--data", new)
    assert (is_forgotten(new), f"{newer}: 1." in said, "at the backup: 1." in said) == (True, True, True)


def test_a_restore_takes_deletions_from_the_old_table(backup, new, tmp_path):
    succeed("export", tmp_path / "moved", "--data", tmp_path)
    with mock_aws():
        create_table(boto3.client("dynamodb"), "old")
        succeed("restore", tmp_path / "moved", "--table", "old")
        succeed("restore", backup, "--data", new, "--deletions-from-table", "old")
    assert is_forgotten(new)


def test_a_restore_that_is_cut_off_leaves_no_deleted_account_active(backup, new, tmp_path, monkeypatch):
    def die(*_):
        raise Killed

    monkeypatch.setattr("peer_revenue.cli.backup.erase_account", die)
    with pytest.raises(Killed):
        call("restore", backup, "--data", new, "--deletions-from", tmp_path)
    assert find_account(store := open_folder(new), "zelda").state == "closing"
    assert "zelda@" not in str(contents(store))


def test_a_record_of_deletions_that_cannot_be_read_stops_the_restore(backup, new):
    (wrong := backup.with_name("notes.txt")).write_text("hello")
    assert call("restore", backup, "--data", new, "--deletions-from", wrong).exit_code == 1
    assert contents(open_folder(new)) == {}

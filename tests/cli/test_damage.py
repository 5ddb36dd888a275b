"""A store whose file was damaged, and an export that is stopped half way."""

import errno
import os
import random
import signal
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from peer_revenue.cli.stores import STORE_FILE, open_folder
from peer_revenue.search.segments import opened
from peer_revenue.search.state import read_index_state
from tests.support.server import call, run
from tests.support.world import entry, few_words

PAGE = 4096
# Loaded into the command: it gets the signal after its first line.
SIGNALLED = """
import os
from peer_revenue.upgrade import backup
def export_lines(store):
    yield "first"
    os.kill(os.getpid(), {number})
    yield "second"
backup.export_lines = export_lines
"""


@pytest.fixture
def pages(world, tmp_path, monkeypatch):
    """A sound file, with no free page, and with items that run over several."""
    few_words(monkeypatch)
    world.settle([entry(abstract="On reasoning. " * 300), entry()])
    world.order(world.sign_up(), "buy", 5)
    with closing(sqlite3.connect(tmp_path / STORE_FILE)) as db:
        db.execute("VACUUM INTO ?", [str(tmp_path / "sound")])
    return (tmp_path / "sound").read_bytes()


def folder_with(folder, content):
    folder.mkdir()
    (folder / STORE_FILE).write_bytes(content)
    return folder


def refused(result):
    return result.exit_code == 1 and len(result.stderr) < 500 and "Restore a backup" in result.stderr


@pytest.mark.parametrize("filling", [bytes(PAGE), random.Random(1).randbytes(PAGE)], ids=["zeros", "noise"])
def test_damage_to_any_page_is_named_and_never_audits_clean_or_reaches_a_backup(pages, tmp_path, filling):
    sound = folder_with(tmp_path / "whole", pages)
    assert (
        call("audit", "--data", sound).exit_code
        == call("export", sound / "out", "--data", sound).exit_code
        == 0
    )
    for start in range(0, len(pages), PAGE):
        data = folder_with(tmp_path / str(start), pages[:start] + filling + pages[start + PAGE :])
        assert refused(call("audit", "--data", data)), start
        # These two may never read the page.
        if not refused(call("export", data / "out", "--data", data)):
            assert (data / "out").read_bytes() == (sound / "out").read_bytes(), start
        typeset = call("retypeset", "--force", "--data", data)
        assert typeset.exit_code == 0 or refused(typeset), start


@pytest.mark.parametrize("command", ["audit", "export", "retypeset"])
@pytest.mark.parametrize("size", [0, 10, 3 * PAGE])
def test_a_store_that_was_cut_short_is_refused_and_left_alone(pages, tmp_path, command, size):
    data = folder_with(tmp_path / "cut", pages[:size])
    assert refused(call(command, *[data / "out"] * (command == "export"), "--data", data))
    assert ((data / STORE_FILE).read_bytes(), (data / "out").exists()) == (pages[:size], False)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_an_export_that_is_stopped_leaves_nothing(world, tmp_path, number):
    (tmp_path / "sitecustomize.py").write_text(SIGNALLED.format(number=int(number)))
    (backups := tmp_path / "backups").mkdir()
    result = run(
        *("export", backups / "out.gz", "--data", tmp_path),
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    assert (result.returncode, list(backups.iterdir())) == (128 + number, [])


@pytest.mark.parametrize("full", ["temporary folder", "data folder"])
def test_reindex_on_a_full_disk_says_so_and_loses_and_leaves_nothing(data, monkeypatch, full):
    def half_move(source, target):
        Path(target).write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device", str(target))

    def no_room_for_a_segment(files, segments):
        with opened(files, segments) as (index, folder):
            # As on a full disk, tantivy then cannot record a new file.
            (folder / ".managed.json").unlink(missing_ok=True)
            (folder / ".managed.json").mkdir()
            yield index, folder

    before = sorted((data / "store.index").iterdir())
    with monkeypatch.context() as patch:
        if full == "data folder":
            patch.setattr("shutil.move", half_move)
        else:
            patch.setattr("peer_revenue.search.writing.opened", contextmanager(no_room_for_a_segment))
        result = call("reindex", "--data", data)
    assert result.exit_code == 1
    assert ("No space left" if full == "data folder" else "cannot be written in") in result.stderr
    assert sorted((data / "store.index").iterdir()) == before
    assert sum(segment.papers for segment in read_index_state(open_folder(data)).segments) == 50
    assert "Indexed 50 papers" in call("reindex", "--data", data).output

import sqlite3
from contextlib import closing

from peer_revenue.cli.stores import open_folder
from peer_revenue.features.discovery.recent_papers import LISTING_TERMS
from tests.support.stores import contents


def test_the_archive_is_removed_and_the_next_run_finds_what_is_rising(released_folder, game):
    with closing(sqlite3.connect(released_folder / "store.sqlite3")) as db:
        stored = db.execute("SELECT pk FROM items").fetchall()
    assert ("discovery#postings#0",) in stored
    world = game.play(open_folder(released_folder))
    world.index()
    world.price()
    assert {key.pk for key in contents(world.store) if key.pk.startswith("discovery#")} == {LISTING_TERMS}
    assert world.get("/rising")["listings"] >= 40

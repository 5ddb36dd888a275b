"""The games that released commits wrote. The READMEs in tests/upgrade say what is in each."""

import gzip
import json
import tarfile
from datetime import date
from pathlib import Path

from tests.support.world import World

FORMATS = (1, 2)


class Game:
    """The facts in its game.json are attributes."""

    def __init__(self, stored_format):
        self.format = stored_format
        self.files = Path(__file__).parents[1] / "upgrade" / f"format_{stored_format}"
        self.backup = self.files / "backup.jsonl.gz"
        vars(self).update(json.loads((self.files / "game.json").read_bytes()))
        # A lab's line of authors is for show, and is now worded as every other is.
        for lab in (answer for path, answer in self.answers.items() if path.startswith("/labs/")):
            for paper in lab["papers"]:
                paper["authors"] = paper["authors"].replace(", ", " and ")

    def unpack(self, name, folder):
        (path := folder / name).write_bytes(gzip.decompress((self.files / f"{name}.gz").read_bytes()))
        return path

    def data_folder(self, folder):
        folder.mkdir()
        self.unpack("store.sqlite3", folder)
        if self.format > 1:
            with tarfile.open(self.files / "store.index.tar.xz") as index:
                index.extractall(folder, filter="data")
        return folder

    def play(self, store):
        """A world at the moment when the game was saved."""
        world = World(store, offers_mail=self.format > 1)
        world.day = date.fromisoformat(self.day)
        world.close()
        return world


def like(answer, released):
    """The answer without the fields that it has gained since."""
    if isinstance(released, dict):
        return {name: like(answer[name], value) for name, value in released.items()}
    if isinstance(released, list):
        return [like(*pair) for pair in zip(answer, released, strict=True)]
    return answer

"""Files that never change once written, in a folder (here) or in S3 (`s3`). The search index is made of them."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol
from uuid import uuid4


class FileInfo(NamedTuple):
    size: int
    # Unix seconds.
    modified: float


class Files(Protocol):
    def put(self, name: str, source: Path) -> None:
        """Stores the file whole or not at all. `source` is used up."""

    def fetch(self, name: str) -> Path:
        """Where the file can be read on this machine, or `FileNotFoundError`."""

    def is_local(self, name: str) -> bool:
        """Whether `fetch` would download nothing."""

    def keep_copies(self, names: Collection[str]) -> None:
        """Frees what `fetch` has downloaded, other than these."""

    def list(self) -> dict[str, FileInfo]: ...

    def delete(self, name: str) -> None:
        """Does nothing if there is no such file."""

    def beside(self, name: str) -> "Files":
        """Another set of files, kept in the same place."""


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Gives a path to write to. `target` never names part of a file, and a failure leaves nothing behind."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{uuid4().hex}.part")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def move_whole(source: Path, target: Path) -> None:
    with written_whole(target) as partial:
        shutil.move(source, partial)


class FolderFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def put(self, name: str, source: Path) -> None:
        move_whole(source, self.folder / name)

    def fetch(self, name: str) -> Path:
        path = self.folder / name
        path.stat()
        return path

    def is_local(self, name: str) -> bool:
        return True

    def keep_copies(self, names: Collection[str]) -> None:
        """Files are read where they lie, so there are no copies."""

    def list(self) -> dict[str, FileInfo]:
        found = {}
        for path in self.folder.glob("*"):
            # Another process may be deleting it.
            with suppress(FileNotFoundError):
                if path.is_file():
                    status = path.stat()
                    found[path.name] = FileInfo(status.st_size, status.st_mtime)
        return found

    def delete(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def beside(self, name: str) -> Files:
        return FolderFiles(self.folder.with_suffix(f".{name}"))

"""The cloud's files: objects in a bucket, with a copy on this machine of each one that has been used."""

import shutil
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import get_session

from peer_revenue.store.base import Unavailable
from peer_revenue.store.files import FileInfo, move_whole, written_whole

PREFIX = "index/"
CONFIG = Config(
    connect_timeout=3,
    read_timeout=8,
    retries={"mode": "standard", "max_attempts": 3},
    max_pool_connections=16,
)


@contextmanager
def _reaching_s3() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        if isinstance(error, ClientError) and error.response["Error"].get("Code") == "NoSuchKey":
            raise FileNotFoundError(str(error)) from error
        raise Unavailable(f"S3 did not answer: {error}") from error


class S3Files:
    def __init__(self, bucket: str, copies: Path, *, client: Any = None, prefix: str = PREFIX) -> None:
        self.bucket, self._prefix = bucket, prefix
        self._copies = copies
        self._made = client
        self._making = threading.Lock()

    @property
    def _client(self) -> Any:
        """Made on first use, as many runs of a function touch no file."""
        with self._making:
            self._made = self._made or get_session().create_client("s3", config=CONFIG)
        return self._made

    def put(self, name: str, source: Path) -> None:
        with _reaching_s3(), source.open("rb") as body:
            self._client.put_object(Bucket=self.bucket, Key=self._prefix + name, Body=body)
        move_whole(source, self._copies / name)

    def fetch(self, name: str) -> Path:
        path = self._copies / name
        if not path.exists():
            with written_whole(path) as partial, _reaching_s3(), partial.open("wb") as file:
                body = self._client.get_object(Bucket=self.bucket, Key=self._prefix + name)["Body"]
                shutil.copyfileobj(body, file, 1 << 20)
        return path

    def is_local(self, name: str) -> bool:
        return (self._copies / name).exists()

    def keep_copies(self, names: Collection[str]) -> None:
        for path in self._copies.glob("*"):
            if path.name not in names:
                path.unlink(missing_ok=True)

    def list(self) -> dict[str, FileInfo]:
        with _reaching_s3():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket, Prefix=self._prefix
            )
            return {
                one["Key"].removeprefix(self._prefix): FileInfo(one["Size"], one["LastModified"].timestamp())
                for page in pages
                for one in page.get("Contents", [])
            }

    def delete(self, name: str) -> None:
        with _reaching_s3():
            self._client.delete_object(Bucket=self.bucket, Key=self._prefix + name)
        (self._copies / name).unlink(missing_ok=True)

    def beside(self, name: str) -> "S3Files":
        copies = self._copies.with_suffix(f".{name}")
        return S3Files(self.bucket, copies, client=self._made, prefix=f"{name}/")

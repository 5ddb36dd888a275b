"""`peer-revenue export` and `restore`, and keeping deleted accounts deleted through a restore."""

import gzip
import signal
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from peer_revenue.accounts.account import read_account, read_roster
from peer_revenue.cli.stores import (
    STORE_FILE,
    Command,
    default_folder,
    open_folder,
    open_table,
    upgrade_aloud,
    with_store,
)
from peer_revenue.errors import Refusal
from peer_revenue.features.account.own_data import erase_account
from peer_revenue.features.mail.subscription import ask_again
from peer_revenue.features.trading.membership import set_suspended
from peer_revenue.features.trading.trading import Broker
from peer_revenue.runtime import current
from peer_revenue.store.base import Put, Store, Unavailable
from peer_revenue.store.sqlite import SqliteStore
from peer_revenue.upgrade.backup import closed, deleted_in, export_lines, restore_lines

# Far above any item, and room in the header for a million deleted accounts.
LONGEST_LINE = 25_000_000


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_store(read_only=True)
def export(store: Store, file: Path) -> None:
    """Write the whole store to a new file, gzipped if its name ends in .gz."""
    if file.exists():
        raise click.ClickException(f"{file} exists. Choose a new name, so that no backup is lost.")
    try:
        # The file appears whole or not at all, and only its owner can read the password hashes in it.
        with (
            _cleaning_up_on_a_signal(),
            TemporaryDirectory(prefix=f"{file.name}.partial-", dir=file.parent) as folder,
        ):
            partial = Path(folder, file.name)
            partial.touch(0o600)
            with (
                gzip.open(partial, "wb", compresslevel=3)
                if file.suffix == ".gz"
                else partial.open("wb") as out
            ):
                out.writelines(f"{line}\n".encode() for line in export_lines(store))
            partial.replace(file)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from error
    click.echo(f"Exported the store to {file} ({file.stat().st_size / 1e6:.1f} MB).")


@contextmanager
def _cleaning_up_on_a_signal() -> Iterator[None]:
    """`kill` and a closed terminal unwind as Ctrl-C does, where they would end the process at once."""
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    # One that is ignored, as under `nohup`, stays so.
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _deletion_options(command: Command) -> Command:
    paths = click.option(
        "--deletions-from",
        "paths",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        help="The old data folder, or a newer backup, for the accounts that have been deleted since.",
    )
    tables = click.option(
        "--deletions-from-table",
        "tables",
        multiple=True,
        metavar="NAME",
        help="The same, from the old table.",
    )
    return paths(tables(command))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--keep-mail",
    is_flag=True,
    help="The site stopped before this export, so subscribers need not confirm again.",
)
@_deletion_options
@with_store(create=True, any_format=True)
def restore(store: Store, file: Path, keep_mail: bool, paths: list[Path], tables: list[str]) -> None:
    """Fill an empty store from an export, without the accounts that are known to have been deleted since."""
    deletions = _Deletions(paths, tables)
    # A store that is merely at hand may itself be an earlier restore, and know no more than the backup.
    in_old_store = set(deletions.in_stores)
    deletions.look_around(file, store)

    def amend(put: Put) -> list[Put]:
        if put.key.pk.partition("#")[2] in deletions.sources:
            return closed(put)
        return [put] if keep_mail else ask_again(put, current().clock())

    click.echo(f"Restored {restore_lines(store, lambda: _lines(file), amend):,} items.")
    upgrade_aloud(store)
    deletions.apply(store)
    roster = read_roster(store)
    if (back := len(roster) - sum(roster.values())) and in_old_store.isdisjoint(roster):
        click.echo(
            f"Accounts that are back as they were at the backup: {back:,}. Any that was deleted since, and that no "
            "store or backup at hand records, is among them with all its data. If the old store or a newer backup "
            "is elsewhere, run `peer-revenue players forget --deletions-from PATH`."
        )


@click.command()
@_deletion_options
@with_store()
def forget(store: Store, paths: list[Path], tables: list[str]) -> None:
    """After a restore, delete the accounts that another store or a newer backup records as deleted."""
    if not (paths or tables):
        raise click.UsageError("Give --deletions-from or --deletions-from-table.")
    if not _Deletions(paths, tables).apply(store):
        click.echo("No account here is recorded there as deleted.")


class _Deletions:
    """What other stores and backups record. Ids are random, so another site's records touch no account here."""

    def __init__(self, paths: list[Path], tables: list[str]) -> None:
        # For each deleted account, where that is recorded.
        self.sources: dict[str, str] = {}
        # All the accounts of the stores that were read.
        self.in_stores: set[str] = set()
        for table in tables:
            self._read_store(open_table(table, any_format=True), f"the table {table}")
        for path in paths:
            self._read(path.parent if path.name == STORE_FILE else path, scan=True)

    def look_around(self, backup: Path, target: Store) -> None:
        """In the backup's folder, the default data folder, and the folders beside the new one."""
        new = target.path.resolve().parent if isinstance(target, SqliteStore) else None
        beside = [found.parent for found in new.parent.glob(f"*/{STORE_FILE}")] if new else []
        files = [one for one in backup.parent.glob("*") if one.suffix in (backup.suffix, ".jsonl", ".gz")]
        for path in [backup.parent, default_folder(), *beside, *sorted(filter(Path.is_file, files))]:
            # Most of these are no store or backup at all.
            with suppress(click.ClickException, Refusal, Unavailable, OSError):
                if path.resolve() not in (new, backup.resolve()):
                    self._read(path, scan=path.stat().st_mtime >= backup.stat().st_mtime)

    def apply(self, store: Store) -> bool:
        """Returns whether there was any to delete."""
        due = [
            one for one, is_deleted in read_roster(store).items() if one in self.sources and not is_deleted
        ]
        for account_id in due:
            # The suspension was lifted before the deletion.
            if (account := read_account(store, account_id)).state == "suspended":
                set_suspended(store, account.handle, suspended=False)
            erase_account(Broker.of(current()), account_id)
        for source, accounts in Counter(map(self.sources.get, due)).items():
            click.echo(f"Accounts deleted again, as recorded in {source}: {accounts:,}.")
        return bool(due)

    def _read(self, path: Path, *, scan: bool) -> None:
        if path.is_dir():
            self._read_store(open_folder(path, create=False, read_only=True), str(path))
        else:
            self.sources = dict.fromkeys(deleted_in(_lines(path), scan=scan), str(path)) | self.sources

    def _read_store(self, store: Store, name: str) -> None:
        roster = read_roster(store)
        self.in_stores.update(roster)
        self.sources = {one: name for one, is_deleted in roster.items() if is_deleted} | self.sources


def _lines(file: Path) -> Iterator[str]:
    try:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as text:
            yield from iter(lambda: text.readline(LONGEST_LINE), "")
    except UnicodeDecodeError as error:
        raise click.ClickException(
            f"{file} is not UTF-8 text. A gzipped backup's name ends in .gz."
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        raise click.ClickException(f"Cannot read {file}: {error}") from error

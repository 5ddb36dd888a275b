"""`peer-revenue export` and `restore`."""

import gzip
import signal
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from peer_revenue.cli.stores import upgrade_aloud, with_store
from peer_revenue.features.mail.subscription import ask_again
from peer_revenue.runtime import current
from peer_revenue.store.base import Put, Store
from peer_revenue.upgrade.backup import export_lines, restore_lines


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_store(any_format=True)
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


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--keep-mail",
    is_flag=True,
    help="The site stopped before this export, so subscribers need not confirm again.",
)
@with_store(create=True, any_format=True)
def restore(store: Store, file: Path, keep_mail: bool) -> None:
    """Fill an empty store from an export."""

    def read() -> Iterator[str]:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
            yield from lines

    def amend(put: Put) -> list[Put]:
        return [put] if keep_mail else ask_again(put, current().clock())

    try:
        click.echo(f"Restored {restore_lines(store, read, amend):,} items.")
    except UnicodeDecodeError as error:
        raise click.ClickException(
            f"{file} is not UTF-8 text. A gzipped backup's name ends in .gz."
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        raise click.ClickException(f"Cannot read {file}: {error}") from error
    upgrade_aloud(store)

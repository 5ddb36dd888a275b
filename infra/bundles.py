"""A zip for each function: its libraries, the product, and the Lambda entries."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from infra.libraries import (
    LAMBDA_PLATFORM,
    PYTHON,
    ROOT,
    add_to_zip,
    compile_folder,
    find_python,
    library_zip,
)
from infra.sizing import MEGABYTES
from peer_revenue.web.assets import STATIC

FUNCTIONS = tuple(MEGABYTES)


def handler_module(function: str) -> str:
    return f"functions.{function}"


@contextmanager
def build_bundles(platform: str | None = LAMBDA_PLATFORM) -> Iterator[dict[str, Path]]:
    """Each function's zip, for as long as the block lasts. With no platform, they run on this machine."""
    if not (STATIC / "vendor").is_dir():
        raise click.ClickException("The site's fonts have not been built. Run `make -B setup`.")
    python = find_python()
    if not python:
        click.echo(
            f"Warning: Python {PYTHON} was not found and could not be downloaded, so the bundles have no "
            ".pyc files. They work, but are slow to start. Install it, and run this again.",
            err=True,
        )
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        for package in (ROOT / "shared" / "peer_revenue", ROOT / "functions"):
            shutil.copytree(
                package, source / package.name, ignore=shutil.ignore_patterns("__pycache__", ".*")
            )
        compile_folder(source, python)
        bundles = {function: Path(scratch, f"{function}.zip") for function in FUNCTIONS}
        for function, bundle in bundles.items():
            shutil.copyfile(library_zip(f"function-{function}", platform, python), bundle)
            add_to_zip(bundle, source)
        yield bundles

"""A folder of code for each function, built from the hashed pins without Docker."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from filelock import FileLock

from infra.imports import PACKAGE, imported_by, libraries_for, source_of

ROOT = Path(__file__).parents[1]
PINS = ROOT / "requirements" / "runtime.txt"
UV = str(Path(sys.executable).with_name("uv"))
PYTHON = "3.13"
LAMBDA_PLATFORM = "aarch64-manylinux_2_34"
FUNCTIONS = ("ingest", "pricer", "feed", "site", "orders")
# Beyond the data files that lie beside a module.
DATA_FOLDERS = {"site": ("static", "functions/pages/templates")}


def handler_module(function: str) -> str:
    return f"{PACKAGE}.functions.{function}"


def find_python() -> Path | None:
    """An interpreter of Lambda's minor version. uv downloads one if there is none, unless it is told not to."""
    # A pyenv shim answers only for the version that is selected.
    environment = os.environ | {"PYENV_VERSION": PYTHON}
    command = [UV, "run", "--quiet", "--no-project", "--python", PYTHON, "python", "-c"]
    found = subprocess.run(
        [*command, "import sys; print(sys.executable)"], env=environment, capture_output=True, text=True
    )
    return None if found.returncode else Path(found.stdout.strip())


@contextmanager
def build_bundles(platform: str | None = LAMBDA_PLATFORM) -> Iterator[dict[str, Path]]:
    """Each function's folder, for as long as the block lasts. With no platform, they run on this machine."""
    if not (ROOT / PACKAGE / "static" / "vendor").is_dir():
        raise click.ClickException("The site's fonts have not been built. Run `make -B setup`.")
    python = find_python()
    if not python:
        click.echo(
            f"Warning: Python {PYTHON} was not found and could not be downloaded, so the bundles have no "
            ".pyc files. They work, but start about three times as slowly. Install it, and run this again.",
            err=True,
        )
    installed = _install_libraries(platform, python)
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        shutil.copytree(ROOT / PACKAGE, source / PACKAGE, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        _compile(source, python)
        bundles = {function: Path(scratch, function) for function in FUNCTIONS}
        for function, bundle in bundles.items():
            imported = imported_by(source, handler_module(function))
            _copy(_own_files(source, imported, DATA_FOLDERS.get(function, ())), source, bundle)
            _copy(_library_files(installed, imported), installed, bundle)
        yield bundles


def _install_libraries(platform: str | None, python: Path | None) -> Path:
    """Kept under build/ until the pins change."""
    name = sha256(PINS.read_bytes() + f"{PYTHON} {platform} {bool(python)}".encode()).hexdigest()[:12]
    folder = ROOT / "build" / f"libraries-{name}"
    folder.parent.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            partial = Path(scratch, "libraries")
            options = ["--quiet", "--require-hashes", "--only-binary", ":all:", "--python-version", PYTHON]
            options += ["--python-platform", platform] if platform else []
            command = [UV, "pip", "install", "--python", sys.executable, "--target", partial, "-r", PINS]
            if subprocess.run([*map(str, command), *options]).returncode:
                raise click.ClickException("The functions' libraries could not be installed: see above.")
            _compile(partial, python)
            partial.rename(folder)
    return folder


def _compile(folder: Path, python: Path | None) -> None:
    # Lambda's folder is read-only and a zip loses file times, so these files must be trusted as they are.
    options = ["-q", "-j0", "--invalidation-mode", "unchecked-hash", "-d", "/var/task"]
    if python:
        subprocess.run([python, "-m", "compileall", *options, folder], check=True)


def _own_files(source: Path, imported: set[str], folders: Iterable[str]) -> set[Path]:
    modules = {path for name in imported if (path := source_of(source, name))}
    packages = {source / module.parent for module in modules}
    data = [path for package in packages for path in package.iterdir() if path.suffix != ".py"]
    data += [path for folder in folders for path in (source / PACKAGE / folder).rglob("*")]
    return modules | {path.relative_to(source) for path in data if path.is_file()}


def _library_files(installed: Path, imported: set[str]) -> Iterator[Path]:
    for library in libraries_for(imported, installed):
        for file in map(Path, library.files or ()):
            # botocore describes 400 other services, in 25 MB that it lists at every start.
            other_service = file.parts[:2] == ("botocore", "data") and file.parent.name != "data"
            # Scripts, and the record of their hashes, hold this machine's paths.
            is_local = file.parts[0] == "bin" or file.name == "RECORD"
            if not is_local and (not other_service or file.parts[2] == "dynamodb"):
                yield file


def _copy(files: Iterable[Path], origin: Path, bundle: Path) -> None:
    tag = f"cpython-{PYTHON.replace('.', '')}"
    for file in files:
        for path in (file, file.parent / "__pycache__" / f"{file.stem}.{tag}.pyc"):
            if (origin / path).exists():
                (bundle / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(origin / path, bundle / path)

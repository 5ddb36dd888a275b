"""A zip for each function: the product, the Lambda entries, and its pinned libraries, built without Docker."""

import os
import shutil
import stat
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import click
from filelock import FileLock

from infra.sizing import MEGABYTES, MODEL_USERS
from peer_revenue.errors import NotReady
from peer_revenue.search.sentence_model import SHA256, model_folder
from peer_revenue.web.assets import STATIC
from peer_revenue.web.rendering import compile_templates

ROOT = Path(__file__).parents[1]
PINS = ROOT / "requirements" / "runtime.txt"
UV = str(Path(sys.executable).with_name("uv"))
PYTHON = "3.13"
FUNCTIONS = tuple(MEGABYTES)
COMMON = "every-function"
LAMBDA_PLATFORM = "aarch64-manylinux_2_34"


def find_python() -> Path | None:
    """An interpreter of Lambda's minor version. uv downloads one if there is none, unless it is told not to."""
    # A pyenv shim answers only for the version that is selected.
    environment = os.environ | {"PYENV_VERSION": PYTHON}
    command = [UV, "run", "--quiet", "--no-project", "--python", PYTHON, "python", "-c"]
    found = subprocess.run(
        [*command, "import sys; print(sys.executable)"], env=environment, capture_output=True, text=True
    )
    return None if found.returncode else Path(found.stdout.strip())


def _library_zip(group: str, platform: str | None, python: Path | None) -> Path:
    """A dependency group, which is kept under build/ for as long as it and the pins stay the same."""
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]
    inputs = f"{groups[COMMON]} {groups[group]} {PYTHON} {platform} {bool(python)}"
    archive = _folder_for_the_pins() / f"{sha256(inputs.encode()).hexdigest()[:12]}.zip"
    with FileLock(archive.with_suffix(".lock")), TemporaryDirectory(dir=archive.parent) as scratch:
        if not archive.exists():
            folder, partial = Path(scratch, "libraries"), Path(scratch, archive.name)
            _install(group, platform, folder)
            if group != COMMON:
                # Bundles are mostly alike, and what they share is compiled and compressed only once.
                shutil.copyfile(_library_zip(_largest_within(group, groups), platform, python), partial)
                with ZipFile(partial) as shared:
                    for name in shared.namelist():
                        (folder / name).unlink(missing_ok=True)
            _compile_folder(folder, python)
            _add_to_zip(partial, folder)
            partial.rename(archive)
    return archive


def _largest_within(group: str, groups: dict[str, list[object]]) -> str:
    named = {name: set(map(str, entries)) for name, entries in groups.items() if name.startswith("function-")}
    within = (name for name in named if named[name] < named[group])
    return max(within, key=lambda name: len(named[name]), default=COMMON)


def _folder_for_the_pins() -> Path:
    """Those of other pins are removed, as each holds hundreds of megabytes."""
    folder = ROOT / "build" / f"libraries-{sha256(PINS.read_bytes()).hexdigest()[:12]}"
    for other in set(folder.parent.glob("libraries-*/")) - {folder}:
        shutil.rmtree(other, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _install(group: str, platform: str | None, folder: Path) -> None:
    command = [UV, "pip", "install", "--quiet", "--python", sys.executable, "--target", str(folder)]
    command += ["--group", group, "--constraints", str(PINS), "--require-hashes", "--only-binary", ":all:"]
    command += ["--python-version", PYTHON, *(["--python-platform", platform] if platform else [])]
    # tokenizers asks for it, but no function fetches a model.
    (unwanted := folder.with_name("unwanted.txt")).write_text("huggingface-hub")
    if subprocess.run([*command, "--excludes", str(unwanted)], cwd=ROOT).returncode:
        raise click.ClickException("The functions' libraries could not be installed: see above.")
    # Scripts, and the record of their hashes, hold this machine's paths.
    shutil.rmtree(folder / "bin")
    for record in folder.glob("*.dist-info/RECORD"):
        record.unlink()
    # For programs in C. Python's module has the same code within it.
    for library in folder.glob("onnxruntime/capi/libonnxruntime.so*"):
        library.unlink()


def _compile_folder(folder: Path, python: Path | None) -> None:
    """Saves 62% of `site`'s cold start: 470 ms of CPU against 1,240."""
    # Lambda's folder is read-only and a zip loses file times, so these files must be trusted as they are.
    options = ["-q", "-j0", "--invalidation-mode", "unchecked-hash", "-d", "/var/task"]
    if python:
        subprocess.run([python, "-m", "compileall", *options, folder], check=True)


def _add_to_zip(archive: Path, folder: Path) -> None:
    """The same files always give the same bytes, so an unchanged function is not deployed again."""
    with ZipFile(archive, "a") as out:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = ZipInfo(path.relative_to(folder).as_posix())
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            out.writestr(entry, path.read_bytes(), ZIP_DEFLATED, compresslevel=1)


def _copy_model(folder: Path) -> None:
    try:
        source = model_folder(fetch=True)
        for name in SHA256:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, folder / name)
    except (NotReady, OSError) as error:
        raise click.ClickException(f"The sentence model cannot be bundled. {error}") from error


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
        compile_templates(source / "peer_revenue" / "web")
        _compile_folder(source, python)
        _copy_model(Path(scratch, "with-model", "model"))
        bundles = {function: Path(scratch, f"{function}.zip") for function in FUNCTIONS}
        for function, bundle in bundles.items():
            shutil.copyfile(_library_zip(f"function-{function}", platform, python), bundle)
            _add_to_zip(bundle, source)
            if function in MODEL_USERS:
                _add_to_zip(bundle, Path(scratch, "with-model"))
        yield bundles

"""The pinned libraries, installed and compiled for Lambda's Python without Docker."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from filelock import FileLock

ROOT = Path(__file__).parents[1]
PINS = ROOT / "requirements" / "runtime.txt"
UV = str(Path(sys.executable).with_name("uv"))
PYTHON = "3.13"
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


def install_libraries(platform: str | None, python: Path | None) -> Path:
    """Their folder, which is kept under build/ for as long as the pins stay the same."""
    name = sha256(PINS.read_bytes() + f"{PYTHON} {platform} {bool(python)}".encode()).hexdigest()[:12]
    folder = ROOT / "build" / f"libraries-{name}"
    folder.parent.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            partial = Path(scratch, "libraries")
            command = [UV, "pip", "install", "--quiet", "--python", sys.executable, "--target", str(partial)]
            command += ["--require-hashes", "-r", str(PINS), "--only-binary", ":all:"]
            command += ["--python-version", PYTHON, *(["--python-platform", platform] if platform else [])]
            if subprocess.run(command).returncode:
                raise click.ClickException("The functions' libraries could not be installed: see above.")
            compile_folder(partial, python)
            partial.rename(folder)
    return folder


def compile_folder(folder: Path, python: Path | None) -> None:
    # Lambda's folder is read-only and a zip loses file times, so these files must be trusted as they are.
    options = ["-q", "-j0", "--invalidation-mode", "unchecked-hash", "-d", "/var/task"]
    if python:
        subprocess.run([python, "-m", "compileall", *options, folder], check=True)

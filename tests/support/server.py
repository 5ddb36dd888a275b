"""The installed command, as a real process."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("peer-revenue"))


def run(*arguments, **options):
    return subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


@contextmanager
def serving(*arguments, port=0, **options):
    """Yields the process and its address."""
    command = [COMMAND, "serve", "--port", str(port), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, next(line for line in process.stdout if " is at " in line).split()[-1]
        finally:
            process.terminate()

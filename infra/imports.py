"""What a function imports, read from its source: our modules, and the libraries behind them."""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

PACKAGE = "peer_revenue"


def _reachable(start: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = set(), list(start)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += neighbours(name)
    return found


def source_of(root: Path, module: str) -> Path | None:
    """None for anything but a module of ours."""
    path = Path(*module.split("."))
    sources = (path.with_suffix(".py"), path / "__init__.py") if path.parts[0] == PACKAGE else ()
    return next((source for source in sources if (root / source).is_file()), None)


def imported_by(root: Path, entry: str) -> set[str]:
    """Every name that the entry can come to import, inside functions too."""

    def imports(module: str) -> Iterator[str]:
        if "." in module:
            yield module.rpartition(".")[0]
        source = source_of(root, module)
        for node in ast.walk(ast.parse((root / source).read_bytes())) if source else ():
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = source.parents[node.level - 1].parts if source and node.level else ()
                yield from (".".join(filter(None, (*base, node.module, name.name))) for name in node.names)

    return _reachable([entry], imports)


def libraries_for(imported: set[str], installed: Path) -> list[Distribution]:
    """The distributions that hold these modules, and those that they require."""
    libraries = {_name(library.name): library for library in Distribution.discover(path=[str(installed)])}
    holders = {
        file.parts[0].partition(".")[0]: name
        for name, library in libraries.items()
        for file in library.files or ()
    }
    modules = {name for name in imported if "." not in name} - sys.stdlib_module_names - {PACKAGE}
    if "zoneinfo" in imported:
        # It falls back on this package, and Lambda does not promise zones of its own.
        modules.add("tzdata")

    def requirements(name: str) -> set[str]:
        needed = {_name(line) for line in libraries[name].requires or () if "extra ==" not in line}
        # What is not installed was for another platform or Python.
        return needed & libraries.keys()

    return [libraries[name] for name in _reachable((holders[module] for module in modules), requirements)]


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()

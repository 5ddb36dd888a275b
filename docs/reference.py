"""`make docs`: writes the manual's pages of routes and commands from the code."""

import json
import re
from collections.abc import Iterable, Iterator
from inspect import cleandoc
from pathlib import Path

import click

from peer_revenue.cli.main import main
from peer_revenue.features.status.openapi import document
from peer_revenue.web.declaration import API
from peer_revenue.web.routing import routes

ROUTES = """# Routes

`make docs` writes this page from the code. [HTTP API](api.md) has the conventions and the rules.

## The API

All are under `/api/v1`. A route may need a `sign-in` or any `key`. Where it names a [scope](api.md#signing-in),
a sign-in will do too. `idempotency-key` is a header.

| Route | Needs | Takes | |
|---|---|---|---|
{api}

## Pages and feeds

| Address | Takes |
|---|---|
{pages}
"""
COMMANDS = """# Commands

`make docs` writes this page from the code. `--help` after a command says the same.

Every `peer-revenue` command takes `--data DIR`, by default your user data folder, such as
`~/.local/share/peer-revenue`. All but `serve` take `--table NAME` instead, for DynamoDB with your usual AWS
credentials. They are safe beside a running server. `--version` prints the version.

| Command | |
|---|---|
{commands}
"""


def row(*cells: str) -> str:
    return "|" + "|".join(f" {cell} ".replace("|", r"\|") if cell else " " for cell in cells) + "|"


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def api_rows() -> Iterator[str]:
    described = json.loads(document())
    schemas = described["components"]["schemas"]
    for _, _, route in sorted(routes(), key=lambda one: one.route.path):
        if route.kind != "api":
            continue
        operation = described["paths"][route.path][route.method.lower()]
        takes = [one["name"] for one in operation.get("parameters", []) if one["in"] != "path"]
        takes = [name for name in takes if name != "fields"]
        for name in re.findall(r'schemas/([^"]+)', json.dumps(operation.get("requestBody"))):
            takes += schemas[name]["properties"]
        needs = "" if route.access.value in ("anyone", "optional") else route.access.value
        yield row(
            f"`{route.method} {route.path.removeprefix(API)}`", needs, code(takes), operation["summary"]
        )


def page_rows() -> Iterator[str]:
    """Addresses that take the same share a row."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for _, _, route in sorted(routes(), key=lambda one: one.route.path):
        if route.kind == "page" and route.method == "GET":
            alike.setdefault(tuple(sorted(route.query)), []).append(route.path.replace("+}", "}"))
    return (row(code(paths), code(query)) for query, paths in alike.items())


def meaning_of(option: click.Option) -> str:
    sentences = [option.help or ""]
    if type(option.default) in (int, str) and option.default and "Default" not in sentences[0]:
        sentences.append(f"Default: {option.default}.")
    if option.envvar:
        sentences.append(f"Or `{option.envvar}`.")
    return " ".join(sentences).strip()


def command_rows(command: click.Command, path: str, told: set[str]) -> Iterator[str]:
    """An option that several commands share is explained where it first comes."""
    if isinstance(command, click.Group):
        for name, subcommand in command.commands.items():
            yield from command_rows(subcommand, f"{path} {name}".strip(), told)
        return
    context = click.Context(command)
    usage, explained = [path], []
    for one in command.params:
        if not isinstance(one, click.Option):
            usage += one.get_usage_pieces(context)
        elif one.opts[-1] not in ("--data", "--table"):
            name = one.opts[-1] + (
                "" if one.is_flag else f" {one.make_metavar(context).removesuffix(' RANGE')}"
            )
            meaning = meaning_of(one)
            if name + meaning in told:
                usage.append(f"[{one.opts[-1]}]")
            else:
                explained.append(row(f"`{name}`", meaning))
            told.add(name + meaning)
    summary = " ".join(cleandoc(command.help or "").partition("\n\n")[0].split())
    yield row(f"**`{' '.join(usage)}`**", summary)
    yield from explained


def pages() -> dict[Path, str]:
    here = Path(__file__).parent
    return {
        here / "routes.md": ROUTES.format(api="\n".join(api_rows()), pages="\n".join(page_rows())),
        here / "commands.md": COMMANDS.format(commands="\n".join(command_rows(main, "", set()))),
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")

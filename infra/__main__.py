"""Writes the template to cdk.out. The CDK command runs this too, and its context and folder then win."""

import json
import os
from pathlib import Path

import click
from aws_cdk import App

from infra.bundles import ROOT, build_bundles
from infra.settings import read_settings
from infra.stack import PeerRevenue


@click.command()
@click.option("-c", "--context", "pairs", multiple=True, metavar="NAME=VALUE", help="Overrides cdk.json.")
def main(pairs: tuple[str, ...]) -> None:
    try:
        saved = json.loads((ROOT / "cdk.json").read_text("utf-8-sig")).get("context", {})
    except ValueError as error:
        raise click.ClickException(f"cdk.json is not JSON: {error}") from error
    given = {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
    app = App(context=saved | given, outdir=os.environ.get("CDK_OUTDIR", "cdk.out"))
    settings = read_settings(app.node.get_all_context())
    if settings.generation != read_settings({"generation": saved.get("generation", 1)}).generation:
        raise click.ClickException(
            "Set generation in cdk.json. The next deployment without it would start on an empty table."
        )
    if not settings.email:
        click.echo(
            "Warning: no alarm will reach you, not even the budget's. Set email in cdk.json.", err=True
        )
    with build_bundles() as bundles:
        stack = PeerRevenue(app, settings, bundles)
        click.echo(f"Wrote {Path(app.synth().directory, stack.template_file)}", err=True)


if __name__ == "__main__":
    main()

"""`peer-revenue search`."""

import json
import re
import shutil
import sys
import textwrap

import click

from peer_revenue.cli.stores import with_store
from peer_revenue.errors import NotReady
from peer_revenue.features.assistants.coverage import coverage
from peer_revenue.papers.paper import Paper
from peer_revenue.search.index import Sort
from peer_revenue.search.scope import read_scope
from peer_revenue.store.base import Store

# An author's text must not drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--category", metavar="NAME", help="Such as cs.LG, or an archive such as math.")
@click.option("--from", "since", metavar="DATE", help="A day, a month or a year.")
@click.option("--to", "until", metavar="DATE", help="Inclusive, like --from.")
@click.option("--sort", type=click.Choice(["relevance", "date"]), default="relevance")
@click.option("--limit", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="The papers as the API has them.")
@click.option("--bibtex", is_flag=True, help="Their BibTeX entries.")
@with_store(read_only=True)
def search(
    store: Store,
    query: tuple[str, ...],
    category: str | None,
    since: str | None,
    until: str | None,
    sort: Sort,
    limit: int,
    as_json: bool,
    bibtex: bool,
) -> None:
    """Find papers by words or by a question. Put -- before a query that has a -word."""
    # Here, as below, so that other commands start sooner.
    from peer_revenue.features.closest.answers import search_then_closest

    if as_json and bibtex:
        raise click.UsageError("Give --json or --bibtex, not both.")
    text, scope = " ".join(query), read_scope(store, category, since, until)
    try:
        found = search_then_closest(text, scope, limit, sort)
    except NotReady as error:
        raise click.ClickException("The search index is not ready. Run `peer-revenue reindex`.") from error
    near = [one.paper for one in found.closest.results] if found.closest else []
    covers, papers = coverage(store), [*found.matches, *near]
    if as_json:
        from peer_revenue.web.paper_views import PaperView

        views = [PaperView.of_paper(one).model_dump(mode="json") | {"closest": one in near} for one in papers]
        click.echo(json.dumps({"total": found.total, "covers": covers, "papers": views}))
    elif bibtex:
        from peer_revenue.web.tex.bibtex import bibtex_entry

        click.echo("\n".join(map(bibtex_entry, papers)), nl=False)
    else:
        for paper in papers:
            click.echo(_readable(paper, paper in near))
    # A pipe gets only the papers.
    more = " Raise --limit for more." * bool(found.next)
    count = f"Papers with every word: {found.total:,}" + f". Closest: {len(near)}" * bool(near)
    click.echo(
        " ".join([f"{count}.{more}", *found.notes(text, scope), f"This store covers {covers}."]), err=True
    )


def _readable(paper: Paper, is_closest: bool) -> str:
    marks = ["closest"] * is_closest + ["withdrawn"] * paper.withdrawn
    facts = " · ".join([paper.byline(), paper.appeared.isoformat(), paper.categories[0], *marks])
    # In a pipe nothing is wrapped, so that grep sees whole lines.
    width = min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else sys.maxsize
    title, *rest = (
        textwrap.fill(_CONTROLS.sub("", line), width, initial_indent=start, subsequent_indent=" " * 12)
        for start, line in [
            (f"{paper.id}  ", paper.title_plain),
            (" " * 12, facts),
            (" " * 12, paper.gist or ""),
        ]
    )
    return "\n".join([click.style(title, bold=True), *filter(None, rest), ""])

"""`peer-revenue words`."""

import click

from peer_revenue.cli.stand_ins import run_pricer
from peer_revenue.cli.stores import with_store
from peer_revenue.features.discovery.new_words import why_added
from peer_revenue.market.money import four_places
from peer_revenue.market.quote import DORMANT_BELOW
from peer_revenue.market.typed import clean_forms, clean_text, clean_ticker
from peer_revenue.market.word import FIELDS, Word
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.pipeline.by_hand import add_word, set_halted, set_hidden
from peer_revenue.runtime import current
from peer_revenue.store.base import Store


@click.group()
def words() -> None:
    """Add a word by hand, or halt or hide one."""


@words.command()
@click.argument("ticker")
@click.argument("forms", nargs=-1, required=True)
@click.option("--name", default="", help="What pages call it. Default: the first form.")
@click.option(
    "--field",
    type=click.Choice(list(FIELDS), case_sensitive=False),
    help="Default: that of most of its papers.",
)
@click.option("--any-case", is_flag=True, help="Let its acronyms match in lower case too.")
@with_store()
def add(
    store: Store, ticker: str, forms: tuple[str, ...], name: str, field: str | None, any_case: bool
) -> None:
    """Add a word, with its history and its earlier papers.

    Quote a form of several words, and give the plural too. Forms can never be changed.

    \b
        peer-revenue words add VIBE "vibe coding" "vibe coder" "vibe coders"
    """
    ticker, forms = clean_ticker(ticker), clean_forms(forms)
    word = Word(
        ticker=ticker, name=clean_text(name) or forms[0], forms=forms, field=field or "", any_case=any_case
    )
    # No word can be added during a settlement, so one that is under way, or was cut short, ends first.
    if read_calendar(store).settling:
        run_pricer(store)
    stock = add_word(store, current().files, word)
    click.echo(f"Added ${ticker}, which counts {', '.join(map(repr, forms))}.")
    if not (new_word := why_added(store, stock)):
        click.echo("It gets a price when the first listing settles.")
        return
    papers = new_word.recent.papers + new_word.before.papers
    click.echo(
        f"It opens at an index of {four_places(stock.quote.index)}. Papers in its history: {papers:,}."
    )
    if stock.quote.dormant:
        click.echo(f"It is dormant: nobody can open a position until its index reaches {DORMANT_BELOW}.")


@words.command()
@click.argument("ticker")
@with_store()
def halt(store: Store, ticker: str) -> None:
    """Forbid opening a position in a word. It keeps settling."""
    stock = set_halted(store, ticker, halted=True)
    click.echo(f"${stock.ticker} is halted: positions can be closed, but not opened.")


@words.command()
@click.argument("ticker")
@with_store()
def resume(store: Store, ticker: str) -> None:
    """End a halt."""
    click.echo(f"${set_halted(store, ticker, halted=False).ticker} is no longer halted.")


@words.command()
@click.argument("ticker")
@with_store()
def hide(store: Store, ticker: str) -> None:
    """Halt a word, and take it off the board, the lists and the papers. It may be a proposal that is waiting."""
    word = set_hidden(store, current().files, ticker, hidden=True)
    click.echo(f"${word.ticker} is hidden. It keeps settling, and positions in it can be closed.")


@words.command()
@click.argument("ticker")
@with_store()
def unhide(store: Store, ticker: str) -> None:
    """Show a hidden word again, and end its halt."""
    click.echo(f"${set_hidden(store, current().files, ticker, hidden=False).ticker} is no longer hidden.")

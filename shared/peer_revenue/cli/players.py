"""`peer-revenue players`: who has an account, inviting more, and helping one who is locked out."""

from datetime import timedelta
from urllib.parse import urlsplit

import click

from peer_revenue.accounts.account import Account, read_roster
from peer_revenue.accounts.credentials import issue_recovery_code
from peer_revenue.accounts.links import create_invitation, revoke_invitations
from peer_revenue.cli.backup import forget
from peer_revenue.cli.stores import with_store
from peer_revenue.features.calls.call import hide_call
from peer_revenue.features.trading.ledger import LedgerEntry
from peer_revenue.runtime import current
from peer_revenue.store.base import Store
from peer_revenue.store.retry import batched


@click.group()
def players() -> None:
    """List, invite and help players."""


players.add_command(forget)


@players.command("list")
@with_store(read_only=True)
def list_players(store: Store) -> None:
    """Every account, by handle, with the day that it joined."""
    rows = []
    for ids in batched(read_roster(store), 100):
        grants = LedgerEntry.get_many(store, (LedgerEntry.key_of(account_id, 1) for account_id in ids))
        for account in Account.get_many(store, map(Account.key_of, ids)).values():
            if account.state != "deleted":
                joined = grants[LedgerEntry.key_of(account.id, 1)].at
                rows.append(
                    f"{account.handle:32}  {joined:%Y-%m-%d}  {account.orders_placed:6}  {account.state}"
                )
    click.echo("\n".join([f"{'handle':32}  {'joined':10}  orders  state", *sorted(rows, key=str.lower)]))


@players.command()
@click.argument("handle")
@with_store()
def recover(store: Store, handle: str) -> None:
    """Issue a recovery code for a player who is locked out. Their old one stops working."""
    click.echo(issue_recovery_code(store, handle))
    click.echo("Whoever has this code can take the account, with Recover on the sign-in page.", err=True)


@players.command("hide-call")
@click.argument("call")
@click.option("--lift", is_flag=True, help="Show it again.")
@with_store()
def hide(store: Store, call: str, lift: bool) -> None:
    """Take a call off the site, given its id or its address. It still counts in its player's record."""
    call_id = urlsplit(call.strip()).path.rstrip("/").rpartition("/")[2]
    claim = hide_call(store, call_id, hidden=not lift).claim
    click.echo(f"The call that {claim} is {'no longer ' if lift else ''}hidden.")


@players.command()
@click.option(
    "--days", default=14, show_default=True, type=click.IntRange(1, 3650), help="How long it lasts."
)
@click.option("--revoke-all", is_flag=True, help="End every invitation made here, and make none.")
@with_store()
def invite(store: Store, days: int, revoke_all: bool) -> None:
    """Make a link with which anyone can sign up, on a site that is invitation-only."""
    if revoke_all:
        click.echo(f"Invitations revoked: {revoke_invitations(store)}.")
        return
    ends = (now := current().clock()) + timedelta(days=days)
    click.echo(f"/portfolio#invite={create_invitation(store, now, ends)}")
    click.echo(f"Put the site's address before this. It works until {ends:%Y-%m-%d %H:%M} UTC.", err=True)

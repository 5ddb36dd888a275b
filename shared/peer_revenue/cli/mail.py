"""Mail on one machine: `serve`'s options and its job, and `peer-revenue mail` for what comes back."""

import os
import time
from collections.abc import Callable
from typing import BinaryIO

import click

from peer_revenue.cli.stores import with_store
from peer_revenue.errors import NotFound
from peer_revenue.features.mail.api import parse_address
from peer_revenue.features.mail.mailboxes import STOP_DAYS, stop_address
from peer_revenue.features.mail.mailer import Mailer
from peer_revenue.features.mail.messages import Sender
from peer_revenue.features.mail.smtp import PASSWORD_VARIABLE, SmtpServer, SmtpTransport, read_report
from peer_revenue.features.mail.subscription import find_by_unsubscribe_token, resume_address
from peer_revenue.features.mail.transport import parse_sender
from peer_revenue.runtime import current
from peer_revenue.store.base import Store

# So that a confirmation waits no longer than this behind the morning's digests.
SECONDS_A_RUN = 10
PAUSE_AFTER_FAILURE = 10


def mail_job(smtp_url: str | None, mail_from: str | None, site: str) -> Callable[[], None] | None:
    """What `serve` repeats, in a thread of its own. None if mail is off."""
    if not (smtp_url or mail_from):
        return None
    if not (smtp_url and mail_from):
        raise click.UsageError("Give --smtp-url and --mail-from together, or neither.")
    sender = Sender(parse_sender(mail_from), site)
    server = SmtpServer.parse(smtp_url, os.environ.get(PASSWORD_VARIABLE, ""))
    mailer = Mailer(SmtpTransport(server, sender.address), sender)

    def run() -> None:
        deadline = time.monotonic() + SECONDS_A_RUN
        if mailer.run(current(), lambda: time.monotonic() < deadline):
            time.sleep(PAUSE_AFTER_FAILURE)

    return run


@click.group()
def mail() -> None:
    """Stop or resume mail to an address."""


@mail.command()
@click.argument("address")
@with_store()
def stop(store: Store, address: str) -> None:
    """End an address's mail, and send it no confirmation for 90 days."""
    stop_address(store, parse_address(address), "complaint", current().clock())
    click.echo(f"Stopped. It can be subscribed again in {STOP_DAYS} days.")


@mail.command()
@click.argument("address")
@with_store()
def resume(store: Store, address: str) -> None:
    """Undo a stop, after a bounce that was a mistake or when the address's owner asks."""
    states = {one.state for one in resume_address(store, parse_address(address), current().clock())}
    if "on" in states:
        click.echo("Resumed. Its next mail covers the days that it has missed.")
    elif states:
        click.echo("Resumed. It was never confirmed, and is asked again.")
    else:
        click.echo("Nobody subscribes with that address. It is not stopped now, so anyone can.")


@mail.command()
@click.argument("message", type=click.File("rb"), default="-")
@with_store()
def returned(store: Store, message: BinaryIO) -> None:
    """Read a bounce or a complaint, from a file or a pipe, and stop the address that it is about."""
    report = read_report(message.read())
    try:
        email = find_by_unsubscribe_token(store, report.token).email if report else ""
    except NotFound:
        email = ""
    if report and report.is_about(email):
        stop_address(store, email, report.reason, current().clock())
        click.echo(f"Stopped an address, for a {report.reason}.")
    else:
        # Not a failure, or a mail server that pipes to this would bounce the bounce.
        click.echo("This is no lasting bounce or complaint about a subscriber's digest. Nothing was stopped.")

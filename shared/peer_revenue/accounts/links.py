"""Secret links: a private feed, a shared tag, a mail's links, and invitations to a lab or to the site.

A link carries a code, `ID.SECRET`, where the id finds a record and the record says which codes open it. A link that
must not show whose it is has only the secret, which is then its record's id. An API key is never given a link, since
the link would outlive it.
"""

import re
import secrets
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypeVar

from peer_revenue.accounts.tokens import digest_of
from peer_revenue.clock import is_in_the_future
from peer_revenue.store.base import Delete, Key, Store
from peer_revenue.store.record import Record, each_item
from peer_revenue.store.retry import write_all

R = TypeVar("R", bound=Record)
INVITATIONS = "invitations"
_CODE = re.compile(r"([\w-]{1,64})(\.[\w-]{1,64})?", re.ASCII)


def new_secret() -> str:
    return secrets.token_hex(16)


def code_of(record_id: str, secret: str) -> str:
    return f"{record_id}.{secret}"


def code_in(link: str) -> str:
    """People paste the code, or the whole link."""
    return link.strip().rpartition("=")[2]


def code_digest(code: str, bound_to: str = "") -> str:
    """A code that is bound to something, such as an address, stops working when that changes."""
    return digest_of(f"{code} {bound_to}" if bound_to else code)


def follow(
    store: Store,
    kind: type[R],
    link: str,
    digests: Callable[[R], Iterable[str]],
    bound_to: Callable[[R], str] = lambda _: "",
) -> R | None:
    """The record that a link opens. `digests` gives those of the codes that open a record now."""
    code = _CODE.fullmatch(code_in(link))
    if not (code and (record := kind.find(store, code[1]))):
        return None
    offered = code_digest(code[0], bound_to(record))
    return record if any(secrets.compare_digest(offered, one) for one in digests(record)) else None


class SignUpInvitation(Record):
    """The operator's, for a site where sign-up needs one. It admits anyone who has it, until it ends."""

    KEY = Key(INVITATIONS, "{digest}")
    digest: str
    ends: datetime
    made: datetime | None = None


def create_invitation(store: Store, now: datetime, ends: datetime) -> str:
    code = new_secret()
    store.write(
        [SignUpInvitation(digest=digest_of(code), ends=ends, made=now).put(expires=int(ends.timestamp()))]
    )
    return code


def is_invitation(store: Store, code: str, now: datetime) -> bool:
    invitation = SignUpInvitation.find(store, digest_of(code))
    return (
        invitation is not None and now < invitation.ends and not is_in_the_future(invitation.made or now, now)
    )


def revoke_invitations(store: Store) -> int:
    keys = [item.key for item in each_item(store, INVITATIONS)]
    write_all(store, map(Delete, keys))
    return len(keys)

"""The operator's invitations, for a site where sign-up needs one. Each admits anyone who has it, until it ends."""

import secrets
from datetime import datetime

from peer_revenue.accounts.tokens import digest_of
from peer_revenue.store.base import Delete, Key, Store
from peer_revenue.store.record import Record, each_item
from peer_revenue.store.retry import write_all

INVITATIONS = "invitations"


class SignUpInvitation(Record):
    KEY = Key(INVITATIONS, "{digest}")
    digest: str
    ends: datetime


def create_invitation(store: Store, ends: datetime) -> str:
    code = secrets.token_hex(12)
    store.write([SignUpInvitation(digest=digest_of(code), ends=ends).put(expires=int(ends.timestamp()))])
    return code


def is_invitation(store: Store, code: str, now: datetime) -> bool:
    invitation = SignUpInvitation.get(store, Key(INVITATIONS, digest_of(code)))
    return invitation is not None and now < invitation.ends


def revoke_invitations(store: Store) -> int:
    keys = [item.key for item in each_item(store, INVITATIONS)]
    write_all(store, map(Delete, keys))
    return len(keys)

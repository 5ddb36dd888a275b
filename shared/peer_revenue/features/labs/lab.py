"""A lab and who is in it. Its one item decides who may see it, so a removal takes effect at once."""

import re
from datetime import date, datetime
from decimal import Decimal

from peer_revenue.accounts.account import personal_key
from peer_revenue.accounts.links import code_of
from peer_revenue.errors import Forbidden, NotFound
from peer_revenue.model import Model
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record

MAX_MEMBERS = 200
MAX_LABS = 10
# Every lab, for the work that follows a settlement to walk.
LABS = "labs"
LAB_ID = r"[0-9a-f]{16}"


class Member(Model):
    joined: datetime
    # How things stood then: the last settled listing, their growth under Foresight, and their ledger's length.
    since: date | None
    growth: Decimal
    entries: int


class Lab(Record):
    KEY = Key("lab#{id}", "-")
    id: str
    name: str
    owner: str
    secret: str
    # By account, in the order in which they joined.
    members: dict[str, Member]
    # The ids of the papers on its list.
    papers: list[str] = []
    # Those of the last few that were taken off, oldest first. Their notes and votes are kept, for an Undo.
    taken_off: list[str] = []
    # Names the request that made it, so that the same request makes no second.
    made_by_request: str = ""

    @property
    def invite(self) -> str:
        return code_of(self.id, self.secret)


class OwnLabs(Record):
    """Where to look for an account's labs. It may still name one that the account has left."""

    KEY = personal_key("{account_id}", "labs")

    account_id: str
    ids: list[str] = []


def find_lab(store: Store, lab_id: str) -> Lab | None:
    return Lab.find(store, lab_id) if re.fullmatch(LAB_ID, lab_id) else None


def lab_for_member(store: Store, lab_id: str, account_id: str) -> Lab:
    """An outsider cannot tell a lab that exists from one that does not."""
    lab = find_lab(store, lab_id)
    if not lab or account_id not in lab.members:
        raise NotFound("unknown_lab", "You are in no lab at this address. To join one, open its invitation.")
    return lab


def lab_for_owner(store: Store, lab_id: str, account_id: str) -> Lab:
    lab = lab_for_member(store, lab_id, account_id)
    if lab.owner != account_id:
        raise Forbidden("not_the_owner", "Only the lab's owner can do that.")
    return lab


def read_own_labs(store: Store, account_id: str) -> tuple[OwnLabs, list[Lab]]:
    """In the order in which the account joined them."""
    own = OwnLabs(account_id=account_id).load(store)
    found = Lab.get_many(store, map(Lab.key_of, own.ids)) if own.ids else {}
    labs = (found.get(Lab.key_of(lab_id)) for lab_id in own.ids)
    return own, [lab for lab in labs if lab and account_id in lab.members]

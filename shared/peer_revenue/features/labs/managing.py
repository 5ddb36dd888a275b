"""What an owner can do to a lab, and how anyone leaves it."""

from contextlib import suppress

from peer_revenue.accounts.account import Handle, handle_key
from peer_revenue.errors import NotFound
from peer_revenue.features.labs.joining import new_secret
from peer_revenue.features.labs.journal_club import erase_traces
from peer_revenue.features.labs.lab import (
    LABS,
    Lab,
    find_lab,
    lab_for_member,
    lab_for_owner,
    lab_key,
    read_own_labs,
)
from peer_revenue.store.base import Delete, Key, Store
from peer_revenue.store.retry import retried, write_all


@retried
def rename_lab(store: Store, lab_id: str, owner_id: str, name: str) -> None:
    lab = lab_for_owner(store, lab_id, owner_id)
    lab.name = name
    store.write([lab.put()])


@retried
def replace_invite(store: Store, lab_id: str, owner_id: str) -> Lab:
    lab = lab_for_owner(store, lab_id, owner_id)
    lab.secret = new_secret()
    store.write([lab.put()])
    return lab


def _member_called(store: Store, lab: Lab, handle: str) -> str:
    found = Handle.get(store, handle_key(handle.strip()[:100]))
    if not found or found.account_id not in lab.members:
        raise NotFound(
            "unknown_member", f"Nobody in this lab has the handle “{handle[:40]}”.", field="handle"
        )
    return found.account_id


@retried
def hand_on(store: Store, lab_id: str, owner_id: str, handle: str) -> None:
    lab = lab_for_owner(store, lab_id, owner_id)
    lab.owner = _member_called(store, lab, handle)
    store.write([lab.put()])


def remove_member(store: Store, lab_id: str, asker_id: str, handle: str) -> None:
    """Anyone can remove themselves, and the owner anyone."""
    account_id = _member_called(store, lab_for_member(store, lab_id, asker_id), handle)
    if account_id != asker_id:
        lab_for_owner(store, lab_id, asker_id)
    _depart(store, lab_id, account_id, asker_id)


def leave_every_lab(store: Store, account_id: str) -> None:
    for lab in read_own_labs(store, account_id)[1]:
        # The owner may have removed them, or deleted the lab, since it was read.
        with suppress(NotFound):
            _depart(store, lab.id, account_id, account_id)


def _depart(store: Store, lab_id: str, account_id: str, asker_id: str) -> None:
    # First, so that a departure which fails can be repeated.
    erase_traces(store, lab_id, account_id)
    _take_off(store, lab_id, account_id, asker_id)
    tidy(store, lab_id)


@retried
def _take_off(store: Store, lab_id: str, account_id: str, asker_id: str) -> None:
    is_removal = account_id != asker_id
    lab = (lab_for_owner if is_removal else lab_for_member)(store, lab_id, asker_id)
    lab.members.pop(account_id, None)
    if is_removal:
        # They have the link, and could come back by it under any handle.
        lab.secret = new_secret()
    if lab.owner == account_id and lab.members:
        lab.owner = next(iter(lab.members))
    store.write([lab.put() if lab.members else lab.delete()])


@retried
def delete_lab(store: Store, lab_id: str, owner_id: str) -> None:
    store.write([lab_for_owner(store, lab_id, owner_id).delete()])
    tidy(store, lab_id)


@retried
def tidy(store: Store, lab_id: str) -> Lab | None:
    """Erases what former members or a deleted lab have left. It runs after each settlement too, in case of a crash."""
    if lab := find_lab(store, lab_id):
        erase_traces(store, lab_id)
    else:
        left = [item.key for item in store.query(lab_key(lab_id).pk)]
        write_all(store, map(Delete, [*left, Key(LABS, lab_id)]))
    return lab

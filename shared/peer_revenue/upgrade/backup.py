"""A whole store as JSON Lines: a header, one line an item, and a last line that counts and hashes them."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from typing import Any

from peer_revenue.accounts.account import DELETED, ROSTER, Account, read_roster
from peer_revenue.errors import Invalid, Rejected
from peer_revenue.features.calls.call import OPEN
from peer_revenue.features.for_you.background import PROGRESS
from peer_revenue.features.mail.subscription import Subscription
from peer_revenue.features.overview.subjects import SortedListings
from peer_revenue.papers.calendar import CALENDAR, Calendar, read_calendar
from peer_revenue.papers.stocks import STOCKS
from peer_revenue.search.state import STATE
from peer_revenue.store.base import FORMAT, Delete, Item, Key, NewerFormat, Put, Store
from peer_revenue.store.record import each_item
from peer_revenue.store.retry import write_all
from peer_revenue.upgrade.runner import UPGRADE, stored_format

KIND = "peer-revenue backup"
# Names the backup that an unfinished restore was reading, so that only the same one can finish it.
RESTORING = Key("meta", "restoring")


def is_derived(key: Key) -> bool:
    """The indexer makes these again: what names the search index's files, For you's terms, and days' subjects."""
    return key.pk.partition("#")[0] in (STATE.pk, PROGRESS.pk, SortedListings.KEY.pk)


def export_lines(store: Store) -> Iterator[str]:
    calendar = read_calendar(store)
    calendar.require_not_restoring()
    if store.get(UPGRADE):
        calendar.require_writable()
    before = _activity(store)
    # In the header too, so that restoring an older backup need not read all of this one.
    deleted = [account_id for account_id, is_deleted in read_roster(store).items() if is_deleted]
    yield json.dumps({"kind": KIND, "format": stored_format(store), "deleted": deleted})
    digest, items = sha256(), 0
    for item in (item for item in store.scan() if not is_derived(item.key)):
        line = json.dumps([*item.key, item.expires, item.body], ensure_ascii=False)
        digest.update(line.encode())
        items += 1
        yield line
    if _activity(store) != before or (calendar.settling and not store.scans_a_snapshot):
        raise Rejected(
            "store_changed",
            "The table changed during the export, which would not add up. Export it while the stack is paused, "
            "or export a point-in-time copy.",
        )
    yield json.dumps({"items": items, "sha256": digest.hexdigest()})


def _activity(store: Store) -> list[Item | None]:
    """Every trade, call, settlement, sign-up and deletion changes one of these."""
    if store.scans_a_snapshot:
        return []
    return [
        store.get(CALENDAR),
        *each_item(store, STOCKS),
        *each_item(store, ROSTER),
        *each_item(store, OPEN),
    ]


def restore_lines(
    store: Store, read: Callable[[], Iterable[str]], amend: Callable[[Put], list[Put]] = lambda put: [put]
) -> int:
    """Reads the backup twice: to check all of it, and then to write it, in its own format. Returns its items."""
    found, items, digest = _verify(read())
    marker = store.get(RESTORING)
    if not marker:
        if next(store.scan(), None):
            raise Rejected("store_not_empty", "The store is not empty. Restore into a new folder or table.")
        # Until the real calendar replaces this one, no pricer, import or ingest does anything.
        store.write([Calendar(restoring=True).put(), Put(RESTORING, json.dumps(digest), 0)])
    elif json.loads(marker.body) != digest:
        raise Rejected(
            "store_not_empty", "The store holds part of another backup. Restore that one, or use a new store."
        )
    last: list[Put | Delete] = [Delete(CALENDAR)]

    def puts() -> Iterator[Put]:
        for row in map(json.loads, _filled(read())):
            if isinstance(row, list) and (key := Key(row[0], row[1])) == CALENDAR:
                last[:] = [Put(key, row[3], expect=1, format=found)]
            elif isinstance(row, list):
                yield from amend(Put(key, row[3], expect=None, expires=row[2], format=found))

    write_all(store, puts())
    store.write([*last, Delete(RESTORING)])
    return items


def deleted_in(lines: Iterable[str], *, scan: bool) -> set[str]:
    """The accounts that a backup records as deleted. Before format 3, only a `scan` of all of it finds them."""
    rows = _filled(lines)
    if "deleted" in (header := _header(rows)) or not scan:
        return set(header.get("deleted", ()))
    roster = (json.loads(row) for row in rows if row.startswith(f'["{ROSTER}"'))
    return {account_id for _, account_id, _, body in roster if body == DELETED}


def closed(put: Put) -> list[Put]:
    """What to restore of an account that is about to be deleted again. Meanwhile it cannot act, or be mailed."""
    account_id = put.key.pk.partition("#")[2]
    if put.key == Account.key_of(account_id) and (body := json.loads(put.body))["state"] != "deleted":
        return [replace(put, body=json.dumps(body | {"state": "closing"}))]
    return [] if put.key == Subscription.key_of(account_id) else [put]


def _header(rows: Iterator[str]) -> dict[str, Any]:
    header = _object(next(rows, ""))
    if header.get("kind") != KIND or not isinstance(header.get("format"), int):
        raise Invalid("not_a_backup", "This is not a file that `peer-revenue export` wrote.")
    if header["format"] > FORMAT:
        raise NewerFormat(header["format"])
    return header


def _filled(lines: Iterable[str]) -> Iterator[str]:
    return filter(None, (line.strip("\r\n ") for line in lines))


def _verify(lines: Iterable[str]) -> tuple[int, int, str]:
    """Its format, its number of items and its digest."""
    rows = _filled(lines)
    header = _header(rows)
    digest, items, row = sha256(), 0, ""
    for row in rows:
        if row.startswith("["):
            digest.update(row.encode())
            items += 1
    if _object(row) != {"items": items, "sha256": digest.hexdigest()}:
        raise Invalid("damaged_backup", "The backup is cut short or was altered. Nothing was restored.")
    return header["format"], items, digest.hexdigest()


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}

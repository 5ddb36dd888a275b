"""Rate limits: so many events in a window that opens with the first of them."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from peer_revenue.clock import must_wait
from peer_revenue.errors import TooMany
from peer_revenue.model import Model
from peer_revenue.store.base import Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried


class RateWindow(Model):
    ends: int
    count: int


def _duration(seconds: int) -> str:
    """Rounded up, so that someone who waits this long has waited enough."""
    count, unit = (seconds, "second") if seconds < 60 else (math.ceil(seconds / 60), "minute")
    return f"{count} {unit}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Limit:
    # Part of the stored key, so it never changes. `what` is for the message.
    name: str
    what: str
    most: int
    seconds: int

    def spend(self, window: RateWindow | None, now: datetime, times: int = 1) -> RateWindow:
        moment = int(now.timestamp())
        if not (
            window
            and must_wait(datetime.fromtimestamp(window.ends, UTC), now, timedelta(seconds=self.seconds))
        ):
            window = RateWindow(ends=moment + self.seconds, count=0)
        if window.count + times > self.most:
            wait = window.ends - moment
            rule = f"The limit is {self.most} {self.what} in {_duration(self.seconds)}."
            message = f"{rule} Try again in {_duration(wait)}."
            raise TooMany("rate_limited", message, wait, limit=self.most)
        return RateWindow(ends=window.ends, count=window.count + times)


SIGN_UPS = Limit("sign_ups", "sign-ups from one address", 60, 3600)
FAILED_SIGN_INS = Limit("wrong_passwords", "wrong passwords from one address", 20, 900)
# Right or wrong, a password costs a slow hash.
PASSWORD_CHECKS = Limit("passwords", "sign-ins and other uses of a password from one address", 100, 900)
ORDERS = Limit("orders", "orders", 120, 60)


class Counter(Record):
    KEY = Key("throttle#{name}", "-")
    name: str
    window: RateWindow | None = None


def _read(store: Store, limit: Limit, address: str) -> Counter:
    return Counter(name=sha256(f"{limit.name} {address}".encode()).hexdigest()[:32]).load(store)


@retried
def spend(store: Store, limit: Limit, address: str, now: datetime, times: int = 1) -> None:
    counter = _read(store, limit, address)
    counter.window = limit.spend(counter.window, now, times)
    store.write([counter.put(expires=counter.window.ends)])


@retried
def refund(store: Store, limit: Limit, address: str) -> None:
    counter = _read(store, limit, address)
    if counter.window and counter.window.count:
        counter.window.count -= 1
        store.write([counter.put(expires=counter.window.ends)])

"""Every request to arXiv goes through here, for its pace, its limits and its backoff."""

import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import requests
import urllib3

from peer_revenue.shared.arxiv.listing import MAX_DOCUMENT_BYTES, Malformed
from peer_revenue.shared.following.progress import Cause, Setback
from peer_revenue.shared.following.settings import PATHS, Service
from peer_revenue.shared.following.shift import Shift

log = logging.getLogger(__name__)
T = TypeVar("T")

USER_AGENT = "peer-revenue/0.1 (Peer Revenue, a reader of arXiv's daily listings)"
# Seconds of silence. A whole answer may take twice as long. /catchup builds 2,000 entries before it sends any.
TIMEOUTS: dict[Service, float] = {"catchup": 45, "rss": 20, "api": 20}
TRIES = 3
# A run sits out a service's first failures. After these, or for a longer wait, it leaves it to a later run.
PATIENT_FAILURES = 6
PATIENT_WAIT = timedelta(minutes=2)
# arXiv treats persisting after a 403 as an attack.
STOP_AFTER_403 = timedelta(hours=24)
LONGEST_RETRY_AFTER = timedelta(days=7)


class Trouble(Exception):
    """arXiv did not give what was asked. The message is shown in public, so it holds no address."""

    def __init__(self, reason: str, cause: Cause = "failed", wait: timedelta = timedelta()) -> None:
        super().__init__(reason)
        self.cause = cause
        self.wait = wait


class Connection:
    def __init__(self, shift: Shift) -> None:
        self._shift = shift
        # A service that has kept this run waiting once is left to the next.
        self._stalled: set[Service] = set()

    def may_ask(self, service: Service) -> bool:
        """Whether the service's turn has come, or is near enough to wait for."""
        if not (setback := self._shift.progress.services.get(service)):
            return True
        patience = PATIENT_WAIT if setback.failures < PATIENT_FAILURES else timedelta()
        return service not in self._stalled and setback.retry_at <= self._shift.now + patience

    def get(self, service: Service, target: str, parse: Callable[[bytes], T]) -> T:
        """What `parse` makes of the answer. An answer that it calls malformed is a failure like any other."""
        setbacks = self._shift.progress.services
        while self.may_ask(service):
            self._take_turn(service)
            try:
                result = self._ask(service, target, parse)
            except Trouble as trouble:
                if trouble.cause == "refused":
                    # The service works: it is this request that it will not serve.
                    setbacks.pop(service, None)
                    raise
                if self._back_off(service, trouble).failures >= TRIES:
                    break
            else:
                setbacks.pop(service, None)
                return result
        raise Trouble(setbacks[service].reason)

    def _take_turn(self, service: Service) -> None:
        shift, progress = self._shift, self._shift.progress
        pace, wait = shift.settings.pace(service), timedelta()
        if progress.last_request:
            # No more than one pace, even if the clock has been put back.
            wait = min(pace, progress.last_request + pace - shift.now)
        if setback := progress.services.get(service):
            wait = max(wait, setback.retry_at - shift.now)
        shift.wait(wait.total_seconds())
        # Stored before the request, so that a worker killed during it still leaves the pace behind.
        progress.last_request = shift.now
        shift.save()

    def _ask(self, service: Service, target: str, parse: Callable[[bytes], T]) -> T:
        name = f"arXiv's {PATHS[service]}"
        try:
            return parse(self._download(service, target, name))
        except Malformed as error:
            raise Trouble(f"{name} gave an answer that cannot be used: {error}") from error
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError) as error:
            self._stalled.add(service)
            raise Trouble(f"{name} did not answer in time") from error
        except requests.exceptions.SSLError as error:
            raise Trouble(f"{name} cannot be reached: its TLS certificate or handshake failed") from error
        except requests.RequestException as error:
            raise Trouble(f"{name} cannot be reached") from error
        except urllib3.exceptions.HTTPError as error:
            raise Trouble(f"{name} broke off its answer") from error
        finally:
            self._shift.progress.last_request = self._shift.now

    def _download(self, service: Service, target: str, name: str) -> bytes:
        deadline = time.monotonic() + 2 * TIMEOUTS[service]
        with requests.get(
            self._shift.settings.address(service) + target,
            headers={"User-Agent": USER_AGENT},
            timeout=TIMEOUTS[service],
            stream=True,
            # A redirect would be a request outside the pace and the size limit.
            allow_redirects=False,
        ) as response:
            if response.status_code != 200:
                raise _trouble(name, response, self._shift.now)
            body = bytearray()
            while chunk := response.raw.read1(65_536, decode_content=True):
                body += chunk
                if len(body) > MAX_DOCUMENT_BYTES:
                    raise Malformed(f"it is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return bytes(body)

    def _back_off(self, service: Service, trouble: Trouble) -> Setback:
        shift, setbacks = self._shift, self._shift.progress.services
        last = setbacks.get(service)
        failures = last.failures + 1 if last else 1
        setback = Setback(
            cause=trouble.cause,
            reason=str(trouble),
            failures=failures,
            retry_at=shift.now + max(trouble.wait, shift.settings.backoff(service, failures)),
            overtaken=last.overtaken if last else 0,
        )
        # The API's failures never hold up a day, not even this one.
        stopped = list(PATHS) if trouble.cause == "forbidden" and service != "api" else [service]
        setbacks.update({name: setback.model_copy() for name in stopped})
        shift.save()
        if failures <= 1 or trouble.cause == "forbidden":
            log.warning("%s.", trouble)
        return setback


def _trouble(name: str, response: requests.Response, now: datetime) -> Trouble:
    status = response.status_code
    if status == 403:
        return Trouble(
            f"{name} refused access (403), so requests stop for 24 hours", "forbidden", STOP_AFTER_403
        )
    if wait := _retry_after(response.headers.get("Retry-After", "").strip(), now):
        return Trouble(f"{name} answered {status} and asked for a pause", "throttled", wait)
    return Trouble(f"{name} answered {status}", "refused" if status in (400, 404, 410) else "failed")


def _retry_after(value: str, now: datetime) -> timedelta:
    try:
        seconds = mktime_tz(moment) - now.timestamp() if (moment := parsedate_tz(value)) else float(value)
        return timedelta(seconds=min(max(0, seconds), LONGEST_RETRY_AFTER.total_seconds()))
    except (ValueError, OverflowError):
        return timedelta()

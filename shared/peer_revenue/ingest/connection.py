"""Every request to arXiv goes through here, for its pace, its limits and its backoff."""

import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from typing import TypeVar

import requests
import urllib3
from protego import Protego

from peer_revenue.arxiv.documents import MAX_DOCUMENT_BYTES, Malformed
from peer_revenue.arxiv.schedule import page_address
from peer_revenue.arxiv.taxonomy import SUBJECTS
from peer_revenue.ingest.settings import MAX_DELAY, PATHS, ROBOT_NAME, Service
from peer_revenue.ingest.state import Backoff, Cause, IngestRun, Robots

log = logging.getLogger(__name__)
T = TypeVar("T")

# Seconds of silence. A whole answer may take twice as long. /catchup and OAI-PMH build a page before they send it.
TIMEOUTS: dict[Service, float] = {"catchup": 45, "rss": 20, "api": 20, "oai": 60}
TRIES = 3
# A run waits through a service's first failures. After this many, or for a longer wait, a later run tries.
MOST_FAILURES_IN_A_RUN = 6
LONGEST_WAIT_IN_A_RUN = timedelta(minutes=2)
# arXiv treats persisting after a 403 as an attack.
STOP_AFTER_403 = timedelta(hours=24)
LONGEST_RETRY_AFTER = timedelta(days=7)
ROBOTS = "/robots.txt"
STORE_FAILED = "the site's database is busy or cannot be reached"


class FetchError(Exception):
    """arXiv did not give what was asked. The message is shown in public, so it holds no address."""

    def __init__(self, reason: str, cause: Cause = "failed", wait: timedelta = timedelta()) -> None:
        super().__init__(reason)
        self.cause = cause
        self.wait = wait

    def followed_by(self, other: "FetchError | None") -> "FetchError":
        return FetchError(f"{self}, and {other}", self.cause) if other and str(other) != str(self) else self


def may_wait_for(backoff: Backoff, now: datetime) -> bool:
    patience = LONGEST_WAIT_IN_A_RUN if backoff.failures < MOST_FAILURES_IN_A_RUN else timedelta()
    return backoff.retry_at <= now + patience


class Connection:
    def __init__(self, run: IngestRun) -> None:
        self._run = run
        # A service that has timed out is not asked again in this run.
        self._stalled: set[Service] = set()

    def may_ask(self, service: Service) -> bool:
        """Whether the service's turn has come, or is near enough to wait for."""
        if not (backoff := self._run.state.services.get(service)):
            return True
        return service not in self._stalled and may_wait_for(backoff, self._run.now)

    def get(self, service: Service, target: str, parse: Callable[[bytes], T]) -> T:
        """What `parse` makes of the answer. An answer that it calls malformed is a failure like any other."""
        backoffs = self._run.state.services
        while self.may_ask(service):
            try:
                if service == "catchup":
                    self._obey_robots()
                result = self._ask(service, PATHS[service], target, parse)
            except FetchError as failure:
                # The service works: it is this request that it will not serve. OAI-PMH says that with a 200.
                if failure.cause == "refused" and service != "oai":
                    backoffs.pop(service, None)
                    raise
                if self.back_off(service, failure).failures >= TRIES:
                    break
            else:
                backoffs.pop(service, None)
                return result
        raise FetchError(backoffs[service].reason)

    def _obey_robots(self) -> None:
        run = self._run
        if not (robots := run.state.robots) or not robots.is_current(run.now):
            try:
                robots = self._ask("catchup", ROBOTS, "", partial(_parse_robots, run.now))
            except FetchError as failure:
                if failure.cause != "refused":
                    raise
                # A site without the file sets no rules.
                robots = Robots(read_at=run.now)
            run.state.robots = robots
        if not robots.allows_catchup:
            raise FetchError("arXiv's robots.txt does not allow /catchup", wait=timedelta(hours=1))
        if robots.crawl_delay > MAX_DELAY and run.settings.delay is None:
            reason = f"arXiv's robots.txt asks for over {MAX_DELAY} seconds between pages, so none is read"
            raise FetchError(reason, wait=timedelta(hours=1))

    def _take_turn(self, service: Service) -> None:
        run, state = self._run, self._run.state
        pace, wait = run.pace(service), timedelta()
        if state.last_request:
            # No more than one pace, even if the clock has been put back.
            wait = min(pace, state.last_request + pace - run.now)
        if backoff := state.services.get(service):
            wait = max(wait, backoff.retry_at - run.now)
        run.wait(wait.total_seconds())
        # Stored before the request, so that the next worker keeps the pause even if this one is killed.
        state.last_request = run.now
        run.save()

    def _ask(self, service: Service, path: str, target: str, parse: Callable[[bytes], T]) -> T:
        self._take_turn(service)
        name = f"arXiv's {path}"
        try:
            return parse(self._download(service, path + target, name))
        except Malformed as error:
            raise FetchError(f"{name} gave an answer that cannot be used: {error}") from error
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError) as error:
            self._stalled.add(service)
            raise FetchError(f"{name} did not answer in time") from error
        except requests.exceptions.SSLError as error:
            raise FetchError(f"{name} cannot be reached: its TLS certificate or handshake failed") from error
        except requests.RequestException as error:
            raise FetchError(f"{name} cannot be reached") from error
        except urllib3.exceptions.HTTPError as error:
            raise FetchError(f"{name} broke off its answer") from error
        finally:
            self._run.state.last_request = self._run.now

    def _download(self, service: Service, target: str, name: str) -> bytes:
        deadline = time.monotonic() + 2 * TIMEOUTS[service]
        with requests.get(
            self._run.settings.address(service, target),
            headers={"User-Agent": self._run.settings.user_agent},
            timeout=TIMEOUTS[service],
            stream=True,
            # A redirect would be a request outside the pace and the size limit.
            allow_redirects=False,
        ) as response:
            if target == ROBOTS and response.is_redirect:
                raise FetchError(f"{name} has moved", "refused")
            if response.status_code != 200:
                raise _fetch_error(name, response, self._run.now)
            body = bytearray()
            while chunk := response.raw.read1(65_536, decode_content=True):
                body += chunk
                if len(body) > MAX_DOCUMENT_BYTES:
                    raise Malformed(f"it is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return bytes(body)

    def back_off(self, service: Service, failure: FetchError) -> Backoff:
        run, backoffs = self._run, self._run.state.services
        last = backoffs.get(service)
        failures = last.failures + 1 if last else 1
        backoff = Backoff(
            cause=failure.cause,
            reason=str(failure),
            failures=failures,
            retry_at=run.now + max(failure.wait, run.settings.backoff(service, failures)),
            overtaken=last.overtaken if last else 0,
        )
        # A 403 stops every service, unless it came from one whose failures must not hold up a day.
        stopped = list(PATHS) if failure.cause == "forbidden" and service in ("catchup", "rss") else [service]
        backoffs.update({name: backoff.model_copy() for name in stopped})
        run.save()
        if failures <= 1 or failure.cause == "forbidden":
            log.warning("%s.", failure)
        return backoff


def _fetch_error(name: str, response: requests.Response, now: datetime) -> FetchError:
    status = response.status_code
    if status == 403:
        return FetchError(
            f"{name} refused access (403), so requests stop for 24 hours", "forbidden", STOP_AFTER_403
        )
    if wait := _retry_after(response.headers.get("Retry-After", "").strip(), now):
        return FetchError(f"{name} answered {status} and asked for a pause", "throttled", wait)
    return FetchError(f"{name} answered {status}", "refused" if status in (400, 404, 410) else "failed")


def _retry_after(value: str, now: datetime) -> timedelta:
    try:
        seconds = mktime_tz(moment) - now.timestamp() if (moment := parsedate_tz(value)) else float(value)
        return timedelta(seconds=min(max(0, seconds), LONGEST_RETRY_AFTER.total_seconds()))
    except (ValueError, OverflowError):
        return timedelta()


def _parse_robots(now: datetime, body: bytes) -> Robots:
    """What it says of /catchup. RSS and the API are on other hosts, under arXiv's API terms."""
    rules = Protego.parse(body.decode("utf-8-sig", errors="replace"))
    pages = (PATHS["catchup"] + page_address(subject, now.date(), 1, 0) for subject in SUBJECTS)
    return Robots(
        read_at=now,
        allows_catchup=all(rules.can_fetch(page, ROBOT_NAME) for page in pages),
        crawl_delay=rules.crawl_delay(ROBOT_NAME) or 0,
    )

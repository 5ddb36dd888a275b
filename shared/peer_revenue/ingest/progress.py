"""Records in the state how far a day has come, and when to ask for it again."""

import logging
from datetime import date, timedelta

from peer_revenue.arxiv.schedule import feed_day, newest_due, next_look, pages_final
from peer_revenue.ingest.connection import FetchError
from peer_revenue.ingest.run import IngestRun
from peer_revenue.ingest.state import Backoff

log = logging.getLogger(__name__)
SECOND_LOOK_AFTER = timedelta(hours=24)
# arXiv adds nothing to an older day, so it needs no second look.
RECENT = timedelta(days=5)
# An empty listing is asked for again as after this many failures: in 16 minutes, at arXiv's pace.
POLL_AS_FAILURES = 7


def note_readable(run: IngestRun, day: date) -> None:
    """Saved before the papers are, so that no page shows them without saying that more may come."""
    run.state.partial[day] = run.now
    run.save()


def note_next_look(run: IngestRun, day: date) -> None:
    run.state.days.pop(day, None)
    run.state.partial[day] = next_look(day, run.now)


def queue_follow_ups(run: IngestRun, day: date, *, needs_feeds: bool) -> None:
    """Saved before the seal, since a worker that died after it would never come back to the day."""
    if feed_day(run.now) - day <= RECENT:
        run.state.add_follow_up("second_look", day, run.now + SECOND_LOOK_AFTER)
    if needs_feeds and day == feed_day(run.now):
        run.state.add_follow_up("cross_lists", day, run.now + timedelta(hours=1))
    run.save()


def note_complete(run: IngestRun, day: date, *, has_papers: bool) -> None:
    state = run.state
    state.days.pop(day, None)
    state.partial.pop(day, None)
    if has_papers and day in (feed_day(run.now), newest_due(run.now)):
        earlier = [backoff for other, backoff in state.days.items() if other < day]
        for backoff in filter(None, [*earlier, state.services.get("catchup")]):
            backoff.overtaken += 1


def note_failure(run: IngestRun, day: date, failure: FetchError) -> None:
    last, now = run.state.days.get(day), run.now
    failures = last.failures + 1 if last else 1
    steps = max(failures, POLL_AS_FAILURES) if failure.cause == "empty" else failures
    retry_at = now + run.settings.backoff("catchup", steps)
    if now < pages_final(day):
        # Before the next look, an empty page would come from the cache again.
        retry_at = next_look(day, now) if failure.cause == "empty" else min(retry_at, next_look(day, now))
    run.state.days[day] = Backoff(
        cause=failure.cause,
        reason=str(failure),
        failures=failures,
        retry_at=retry_at,
        overtaken=last.overtaken if last else 0,
    )
    if not last or last.reason != str(failure):
        log.warning("%s is not complete yet: %s.", day, failure)

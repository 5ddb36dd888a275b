"""The product following a fake arXiv at arXiv's own pace, on a clock that sleeping moves on."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from peer_revenue.arxiv.schedule import NEW_YORK, announcement, feeds_open, newest_due, previous_listing_day
from peer_revenue.ingest.loop import follow
from peer_revenue.ingest.settings import IngestSettings
from peer_revenue.ingest.state import Worker, read_state
from peer_revenue.ingest.status import late_hours
from peer_revenue.papers.calendar import Seal, read_calendar
from peer_revenue.papers.paper import read_papers
from tests.support.fake_arxiv import paper
from tests.support.world import World

MON, TUE, WED, THU, FRI, SAT, SUN, NEXT_MON = (date(2026, 2, 2 + n) for n in range(8))


class Following(World):
    def __init__(self, store, arxiv):
        super().__init__(store)
        self.arxiv = arxiv
        arxiv.clock = lambda: self.now
        self.settings = IngestSettings(url=arxiv.url, history=1)

    def at(self, day, clock):
        """Sets the clock, in New York time."""
        self.now = datetime.combine(day, time.fromisoformat(clock), NEW_YORK).astimezone(self.now.tzinfo)
        return self

    def sleep(self, seconds):
        self.now += timedelta(seconds=seconds)

    def run(self, seconds=100_000, name="worker", at_once=False, unblock=False, **settings):
        """One run of ingest and then of the pricer. Returns the targets that it asked for."""
        deadline, before = self.now + timedelta(seconds=seconds), len(self.arxiv.requests)
        worker = Worker(name, lambda: self.now, self.sleep, lambda: (deadline - self.now).total_seconds())
        self.settings = replace(self.settings, **settings)
        follow(self.store, self.settings, worker, at_once=at_once, unblock=unblock)
        self.price()
        return self.arxiv.asked()[before:]

    def night(self, day, until="00:20"):
        """A run every five minutes, as on Lambda, from the announcement of `day`'s listing or from now."""
        start = max(self.now, announcement(day))
        end, self.now = self.at(day - timedelta(days=until >= "20:00"), until).now, start
        while self.now <= end:
            self.run(seconds=690)
            self.sleep(300 - self.now.timestamp() % 300)

    def announce(self, day, *papers):
        """By default a paper in cs, which says "reasoning", and one in maths."""
        return self.arxiv.announce(
            day, papers or [paper(abstract="On reasoning."), paper(categories=["math.CO"])]
        )

    def start(self, *papers):
        """Monday's listing is in and settled, and it is Monday morning."""
        announced = self.announce(MON, *papers)
        self.at(MON, "08:00").run()
        return announced

    @property
    def status(self):
        return self.get("/status")

    @property
    def outcomes(self):
        """Of the days that are complete."""
        missing = read_calendar(self.store).missing
        return {
            seal.day: seal.outcome
            for seal in map(Seal.of, self.store.query("seal"))
            if seal.day not in missing
        }

    @property
    def totals(self):
        """The new papers that each settled day counted."""
        points = self.get("/words/RSNG/history?limit=100")["history"]
        return {date.fromisoformat(point["day"]): point["total"] for point in points}

    @property
    def late_hours(self):
        return late_hours(*read_state(self.store), self.now)

    def stored(self, announced):
        return read_papers(self.store, [announced.id]).get(announced.id)

    def listed(self, day, category=None):
        query = f"day={day}&limit=100" + (f"&category={category}" if category else "")
        return sorted(found["id"] for found in self.get(f"/papers?{query}")["papers"])


def newest_complete(now):
    """For tests on the real clock, which may run while a listing is still coming."""
    day = newest_due(now)
    return day if now >= feeds_open(day) else previous_listing_day(day)


def ids(papers):
    return sorted(announced.id for announced in papers)

"""arXiv on loopback: /catchup, /rss, /api/query, /oai and /robots.txt, over papers that a test announces.

A listing can fill in gradually, and a /catchup page is cached for a week under its exact address.

    with FakeArxiv() as arxiv:
        arxiv.announce(day, [paper(title="On nothing"), paper(categories=["math.CO", "cs.DM"])])
        run("ingest", "--arxiv-url", arxiv.url, "--arxiv-delay", 0)

By hand, `python -m tests.support.fake_arxiv [PORT]` serves invented papers for the last 90 days.
"""

import gzip
import re
import sys
import threading
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, groupby
from urllib.parse import parse_qs, urlsplit

from peer_revenue.arxiv.schedule import NEW_YORK, announcement, newest_announced, previous_listing_day
from peer_revenue.arxiv.taxonomy import SUBJECTS, subject_of
from peer_revenue.clock import system_clock
from tests.support.fake_oai import FakeOai

ROBOTS = "User-agent: *\nCrawl-delay: 15\nAllow: /catchup\nDisallow: /search\nDisallow: /api\n"
CACHED_FOR = timedelta(days=7)
_numbers = count(1)
_SECTIONS = {"new": "New", "cross": "Cross", "replace": "Replacement"}


@dataclass(frozen=True)
class Paper:
    id: str
    # What the mailing did to it: new, cross or replace.
    type: str = "new"
    title: str = "A title"
    abstract: str = "Nothing to see."
    authors: tuple = ("Ada Nemo",)
    categories: tuple = ("cs.DC",)
    comments: str | None = None
    version: int = 1
    submitted: str = "2025-01-01"
    # Only in the catalogue.
    journal_ref: str | None = None
    withdrawn: bool = False


def paper(**fields):
    """Ids rise in the order of the calls, as arXiv's do."""
    return Paper(**{"id": f"2601.{next(_numbers) % 100_000:05d}"} | fields)


@dataclass
class Answer:
    status: int = 200
    body: bytes | str = b""
    headers: dict = field(default_factory=dict)
    # Accepts the request and says nothing.
    stall: bool = False


@dataclass(frozen=True)
class Request:
    target: str
    at: datetime
    user_agent: str


class FakeArxiv:
    def __init__(self, clock=system_clock, port=0):
        self.clock = clock
        self.page_size = 2000
        self.feed_cap = 2000
        self.robots = ROBOTS
        self.mailings = {}
        self.oai = FakeOai(self)
        self._shown_from = {}
        self._cache = {}
        self.requests = []
        self._faults = []
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def announce(self, day, papers, after=timedelta(), over=timedelta()):
        """Adds to the listing dated `day`. The papers appear one by one `over` a time, from `after` 20:00."""
        self.mailings.setdefault(day, []).extend(papers)
        for number, one in enumerate(papers, 1):
            self._shown_from[day, one.id] = announcement(day) + after + over * number / len(papers)
        return papers

    def announce_recent(self, listings, papers=12, over=timedelta()):
        """Fills the newest listings by the clock, and returns their days. One paper in three says "reasoning"."""
        days = [newest_announced(self.clock())]
        while len(days) < listings:
            days.insert(0, previous_listing_day(days[0]))
        fields = [("cs.LG", "stat.ML"), ("cs.DC",), ("math.CO",), ("quant-ph",)]
        for day in days:
            texts = ("Invented for a test." + " It is about reasoning." * (n % 3 == 0) for n in range(papers))
            invented = [paper(abstract=text, categories=fields[n % 4]) for n, text in enumerate(texts)]
            self.announce(day, invented, over=over)
        return days

    def serve_saved(self, folder, day):
        """Serves a folder of saved pages, one for each subject, as the listing dated `day`."""
        for path in folder.iterdir():
            text = (
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            ).decode()
            saved_day = re.search(r"entries for (\w+, \d+ \w+ \d+)", text)[1]
            self.fail(
                f"/catchup/{path.name.partition('.')[0]}/{day}",
                Answer(body=text.replace(saved_day, _long(day))),
            )

    def fail(self, pattern, answer, times=None):
        """Answers targets that match with `answer`: a status, an Answer, or a function of the true body."""
        self._faults.insert(0, [pattern, Answer(answer) if isinstance(answer, int) else answer, times])

    def recover(self):
        self._faults.clear()

    def asked(self, pattern=""):
        return [request.target for request in self.requests if re.search(pattern, request.target)]

    def answer(self, target):
        for fault in self._faults:
            pattern, answer, times = fault
            if times != 0 and re.search(pattern, target):
                fault[2] = times and times - 1
                return answer if isinstance(answer, Answer) else Answer(body=answer(self._true(target).body))
        return self._cached(target) if target.startswith("/catchup") else self._true(target)

    def _cached(self, target):
        until, answer = self._cache.get(target, (self.clock(), None))
        if self.clock() >= until and (answer := self._true(target)).status == 200:
            self._cache[target] = self.clock() + CACHED_FOR, answer
        return answer

    def _true(self, target):
        address = urlsplit(target)
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        match address.path.split("/")[1:]:
            case _ if len(target) > 8192:
                return Answer(414)
            case ["catchup", subject, day] if subject in SUBJECTS and query.keys() <= {"abs", "page"}:
                if not timedelta() <= self.clock().date() - date.fromisoformat(day) <= timedelta(days=91):
                    return Answer(400, "<html><h1>Invalid date</h1></html>")
                return Answer(body=self.page(subject, date.fromisoformat(day), int(query.get("page", 1))))
            case ["robots.txt"]:
                return Answer(body=self.robots)
            case ["rss", names]:
                return Answer(body=self.feed(names))
            case ["oai"]:
                return Answer(body=self.oai.answer(query))
            case ["api", "query"]:
                return Answer(body=self._results(query))
        return Answer(404)

    def _mailing(self, day):
        """Each paper as it is now, with what that day's mailing did to it. Versions from the sixth are left out."""
        current, now = self._current(), self.clock()
        shown = (paper for paper in self.mailings.get(day, []) if self._shown_from[day, paper.id] <= now)
        return [replace(current[paper.id], type=paper.type) for paper in shown if paper.version < 6]

    def _current(self, until=date.max):
        days = sorted(day for day in self.mailings if announcement(day) <= self.clock() and day <= until)
        return {paper.id: paper for day in days for paper in self.mailings[day]}

    def page(self, subject, day, number=1):
        rows = []
        for paper in self._mailing(day):
            subjects = list(map(subject_of, paper.categories))
            at_home = subjects[0] == subject
            if subject in subjects and not (at_home and paper.type == "cross"):
                rows.append(("cross" if paper.type == "new" and not at_home else paper.type, paper))
        rows.sort(key=lambda row: (list(_SECTIONS).index(row[0]), row[1].id))
        sections = ""
        shown = rows[(number - 1) * self.page_size : number * self.page_size]
        for kind, group in groupby(shown, key=lambda row: row[0]):
            entries = [_page_entry(paper) for _, paper in group]
            counts = f"showing {len(entries)} of {sum(row[0] == kind for row in rows)} entries"
            sections += f"<dl id='articles'><h3>{_SECTIONS[kind]} submissions ({counts})</h3>\n"
            sections += f"{''.join(entries)}</dl>\n"
        total = f"<div>Total of {len(rows)} entries for {_long(day)}</div>\n"
        heading = f"<h1>Catchup results for {SUBJECTS[subject]} on {_long(day)}</h1>\n"
        return (
            f"<!DOCTYPE html>\n<html><body><main>\n{heading}{total}{sections}{total}</main></body></html>\n"
        )

    def feed(self, names, batch=None):
        """Dated today. `batch` names another day whose papers it holds."""
        today, asked = self.clock().astimezone(NEW_YORK).date(), set(names.split("+"))
        rows = []
        for paper in self._mailing(batch or today):
            inside = [bool(asked & {category, category.partition(".")[0]}) for category in paper.categories]
            if any(inside):
                outside = {"new": "cross", "replace": "replace-cross"}.get(paper.type, paper.type)
                rows.append((paper.type if inside[0] else outside, paper))
        rows.sort(key=lambda row: ["replace-cross", "replace", "cross", "new"].index(row[0]))
        return (
            "<?xml version='1.0' encoding='UTF-8'?>\n"
            '<rss xmlns:dc="http://purl.org/dc/elements/1.1/" version="2.0"><channel>\n'
            f"<link>http://rss.arxiv.org/rss/{names}</link>\n"
            f"<pubDate>{format_datetime(datetime.combine(today, time(), NEW_YORK))}</pubDate>\n"
            f"{''.join(_feed_item(*row) for row in rows[: self.feed_cap])}</channel></rss>\n"
        )

    def _results(self, query):
        """Knows a listing only from midnight, keeps no order, and leaves out the ids that it does not know."""
        current = {paper.id: paper for _, paper in self.oai.changes}
        current |= self._current(until=self.clock().astimezone(NEW_YORK).date())
        found = [current[id_] for id_ in reversed(query.get("id_list", "").split(",")) if id_ in current]
        start = int(query.get("start", 0))
        shown = found[start : start + min(int(query.get("max_results", 10)), self.page_size)]
        return (
            '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
            'xmlns:os="http://a9.com/-/spec/opensearch/1.1/">'
            f"<os:totalResults>{len(found)}</os:totalResults>{''.join(map(_result, shown))}</feed>"
        )


def _long(day):
    return f"{day:%a, %d %b %Y}"


def _linked(text):
    text = re.sub(r"\n +", "\n<br>", escape(text, quote=False))
    return re.sub(r"(https?)://[^\s<]*[\w/]", r'<a href="\g<0>">this \1 URL</a>', text)


def _page_entry(paper):
    names = ", ".join(f"<a href='/search'>{escape(name)}</a>" for name in paper.authors[:100])
    subjects = "; ".join(f"Some Field ({category})" for category in paper.categories)

    def div(name, html):
        return (
            f"<div class='list-{name} mathjax'><span class='descriptor'>{name.title()}:</span> {html}</div>\n"
        )

    return (
        f'<dt><a href ="/abs/{paper.id}" title="Abstract">arXiv:{paper.id}</a></dt>\n<dd><div class="meta">\n'
        f"{div('title', escape(paper.title))}<div class='list-authors'>{names}</div>\n"
        f"{div('comments', _linked(paper.comments)) if paper.comments else ''}{div('subjects', subjects)}"
        f"<p class='mathjax'>{_linked(paper.abstract)}</p></div></dd>\n"
    )


def _feed_item(kind, paper):
    return (
        f"<item><title>{escape(paper.title)}</title>\n<description>arXiv:{paper.id}v{paper.version} "
        f"Announce Type: {kind} \nAbstract: {escape(paper.abstract)}</description>\n"
        f"{''.join(f'<category>{category}</category>' for category in paper.categories)}\n"
        f"<dc:creator>{escape(', '.join(paper.authors))}</dc:creator></item>\n"
    )


def _result(paper):
    authors = "".join(f"<author><name>{escape(name)}</name></author>" for name in paper.authors)
    categories = "".join(f'<category term="{category}"/>' for category in paper.categories)
    comment = f"<arxiv:comment>{escape(paper.comments)}</arxiv:comment>" if paper.comments else ""
    return (
        f"<entry><id>http://arxiv.org/abs/{paper.id}v{paper.version}</id><title>As the API rewrote it</title>"
        f"<published>{paper.submitted}T12:00:00Z</published><updated>{paper.submitted}T12:00:00Z</updated>"
        f"<summary>As the API rewrote it</summary>{comment}{authors}{categories}</entry>"
    )


def _handler(arxiv):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            arxiv.requests.append(Request(self.path, arxiv.clock(), self.headers["User-Agent"]))
            answer = arxiv.answer(self.path)
            if answer.stall:
                arxiv._closing.wait()
                return
            body = answer.body.encode() if isinstance(answer.body, str) else answer.body
            self.send_response(answer.status)
            for name, value in {"Content-Length": len(body), **answer.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return Handler


if __name__ == "__main__":
    with FakeArxiv(port=int(sys.argv[1]) if sys.argv[1:] else 0) as fake:
        fake.announce_recent(66, over=timedelta(hours=2.5))
        print(f"A fake arXiv is at {fake.url}", flush=True)
        threading.Event().wait()

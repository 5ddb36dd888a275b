"""A month's AWS bill, from the real handlers' counted calls on real papers, and the assumptions below."""

import gzip
from collections import Counter
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from playwright.sync_api import expect

from benchmarks.games import a_day, add_players, new_world
from benchmarks.mail import subscribe_everyone
from benchmarks.metering import Meter, MeteredFiles
from benchmarks.prices import FIXED, MONTHS_STORED, PRICES, Usage, dollars, one_run, times
from benchmarks.support import new_papers
from infra.api import RATE_SHARES
from infra.settings import Settings
from infra.sizing import EVERY_MINUTES
from peer_revenue.accounts.preferences import MAX_WATCHED
from peer_revenue.arxiv.description import Entry
from peer_revenue.arxiv.schedule import announcement, feeds_open, previous_listing_day
from peer_revenue.cli.stand_ins import LocalContext, invoke
from peer_revenue.features.mail.progress import PROGRESS
from peer_revenue.features.status.health import watch_progress
from peer_revenue.features.trading.settlement import begin_settlement, continue_settlement
from peer_revenue.ingest.loop import follow
from peer_revenue.ingest.state import Worker
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.intake import record_listing
from peer_revenue.papers.lists import EVERYTHING, FIRST_LOOK_DAYS, read_page
from peer_revenue.papers.publishing import publish_day, read_vocabulary
from peer_revenue.pipeline import indexer
from peer_revenue.search.embedding import embed_some
from peer_revenue.search.sentence_model import load_model
from peer_revenue.store.base import Delete
from peer_revenue.web.assets import STATIC
from peer_revenue.web.request import Event
from peer_revenue.web.routing import function_for
from peer_revenue.web.selection import MAX_IDS
from tests.support.browser import chromium, sign_up, wait_until_sent
from tests.support.fake_arxiv import FakeArxiv, Paper
from tests.support.following import Following
from tests.support.mail import MailServer
from tests.support.server import serving_here
from tests.support.world import listing

DAYS, LISTINGS = 30, 22
NEW_PAPERS_A_LISTING, REPLACEMENTS_A_NEW_PAPER = 1500, 0.6
# Each reader has an account, makes one visit a day, and fetches the static files once a month.
ORDERS_A_READER, SHARE_WITH_MAIL = 2, 0.5
PLAYERS = 300
SECONDS_FOR_SES = 0.1


def ingest(world: Following) -> Usage:
    """With the time that it spends keeping to arXiv's pace."""
    started, worker = world.now, Worker("bill", lambda: world.now, world.sleep, lambda: 900)
    with world.store.counting() as used:
        follow(world.store, world.settings, worker)
    return one_run("ingest", used, (world.now - started).total_seconds())


def price(world: Following) -> Usage:
    with world.store.counting() as used:
        world.price()
    return one_run("pricer", used)


def index(world: Following) -> Usage:
    with world.store.counting() as used:
        watch_progress(world.runtime)
        indexer.handler({}, LocalContext("indexer"))
    return one_run("indexer", used)


def mail(world: Following) -> Usage:
    with MailServer() as server, world.store.counting() as used:
        assert not server.mailer().run(world.runtime)
    sent = len(server.received)
    return one_run("mailer", used, sent * SECONDS_FOR_SES) + Counter({"SES mails": sent})


def index_gigabytes(world: Following) -> float:
    return sum(path.stat().st_size for path in world.runtime.files.folder.iterdir()) / 2**30


def next_evening(world: Following) -> None:
    world.day = world.next_day
    world.now = announcement(world.day) + timedelta(hours=1, minutes=5)


def settle_directly(world: Following, entries: list[Entry]) -> None:
    record_listing(world.store, world.day, entries, "arxiv")
    world.price()


def a_month_of_arxiv(world: Following) -> Usage:
    """The last month of the real listings, fetched from the fake arXiv with the rest as history, then scaled."""
    days, usage = [rows for _, rows in new_papers()], Counter[str]()
    for rows in days[:-LISTINGS]:
        next_evening(world)
        settle_directly(world, [Entry(**row | {"announced": world.day}) for row in rows])
    index(world)
    older = (row for rows in days for row in rows)
    for rows in days[-LISTINGS:]:
        next_evening(world)
        again = [
            next(older) | {"type": "replace", "comments": "Revised"}
            for _ in range(round(len(rows) * REPLACEMENTS_A_NEW_PAPER))
        ]
        fields = ("id", "type", "title", "abstract", "authors", "categories", "comments")
        world.arxiv.announce(
            world.day, [Paper(**{name: row.get(name) for name in fields}) for row in rows + again]
        )
        # The evening's look at arXiv, and the one after midnight that completes the day.
        for moment in (world.now, feeds_open(world.day) + timedelta(minutes=5)):
            world.now = moment
            usage.update(ingest(world) + price(world) + index(world))
        assert read_calendar(world.store).settled == world.day
    a_month = LISTINGS * NEW_PAPERS_A_LISTING
    stored = Counter({"S3 GB": index_gigabytes(world) / sum(map(len, days)) * a_month * MONTHS_STORED})
    return times(usage, a_month / sum(map(len, days[-LISTINGS:]))) + stored


def a_month_of_waiting(world: Following) -> Usage:
    usage = Counter[str](FIXED)
    for function, run in (("ingest", ingest), ("pricer", price), ("indexer", index), ("mailer", mail)):
        run(world)
        usage.update(
            times(run(world) + Counter({"schedule runs": 1}), DAYS * 24 * 60 / EVERY_MINUTES[function])
        )
    return usage


def a_month_of_vectors(arxiv: FakeArxiv) -> Usage:
    """One real listing in a store of its own, scaled as if every replacement changed its text, and the idle runs."""

    def embed() -> Usage:
        with world.store.counting() as used:
            while embed_some(world.store, world.runtime.files, load_model) is not None:
                pass
        return one_run("embedder", used)

    with TemporaryDirectory() as folder:
        world, (_, rows) = Following(Meter(new_world(folder).store), arxiv), next(new_papers())
        world.set(files=MeteredFiles(Path(folder, "index"), world.store))
        next_evening(world)
        settle_directly(world, [Entry(**row | {"announced": world.day}) for row in rows])
        index(world)
        load_model(fetch=True)
        papers = LISTINGS * NEW_PAPERS_A_LISTING * (1 + REPLACEMENTS_A_NEW_PAPER)
        working, runs = times(embed(), papers / len(rows)), DAYS * 24 * 60 / EVERY_MINUTES["embedder"]
        return working + times(embed() + Counter({"schedule runs": 1}), runs)


def a_night(world: Following) -> Usage:
    """Settlement alone, with a few papers."""
    next_evening(world)
    record_listing(world.store, world.day, listing(world.day), "arxiv")
    counted = publish_day(world.store, world.day, read_vocabulary(world.store))
    with world.store.counting() as used:
        begin_settlement(world.store, read_calendar(world.store), world.day, counted.total, counted.using)
        while (calendar := read_calendar(world.store)).settling:
            continue_settlement(world.store, calendar, world.now)
    world.price()
    return one_run("pricer", used)


def one_request(path: str, used: Usage, body: str) -> Usage:
    """It is not answered from CloudFront's cache."""
    sent = len(gzip.compress(body.encode())) / 2**30
    each = dict.fromkeys(("HTTP API requests", "CloudFront requests", "CloudFront function runs"), 1)
    return one_run(function_for(path), used) + Counter(each | {"CloudFront GB": sent})


def requests(world: Following, token: str, *steps: tuple[str, str, object]) -> Usage:
    """Each is made twice, and counted warm."""
    usage = Counter[str]()
    for method, target, body in steps:
        for _ in range(2):
            with world.store.counting() as used:
                reply = world.request(method, target, body, token, {"Idempotency-Key": uuid4().hex})
        assert reply.status in (200, 201), reply.text
        usage.update(one_request(target.partition("?")[0], used, reply.text))
    return usage


def a_visit(world: Following) -> Usage:
    """Whatever Chromium asks for while a signed-in reader opens five pages and saves two papers."""
    usage = Counter[str]()

    async def answer(_: object, event: Event) -> Event:
        with world.store.counting() as used:
            response = invoke(event)
        if not event["rawPath"].startswith("/static/"):
            usage.update(one_request(event["rawPath"], used, response["body"] or ""))
        return response

    paper = world.get("/papers")["papers"][0]["id"]
    with serving_here(answer) as address, chromium() as browser:
        page = browser.new_context(base_url=address).new_page()
        page.clock.set_system_time(world.now)
        page.set_default_timeout(300_000)
        expect.set_options(timeout=300_000)
        sign_up(page, "reader")
        # The last visit is counted, when the reader has a library and the functions are warm.
        for _ in range(3):
            usage.clear()
            for path in (
                "/papers/cs.LG",
                "/for-you",
                f"/abs/{paper}",
                "/search?q=language+model",
                "/words/RSNG",
            ):
                page.goto(path)
                for _ in range(2 if path == "/papers/cs.LG" else 0):
                    page.locator(".paper button[aria-pressed=false]").first.click()
                    wait_until_sent(page)
                # Until the page's scripts have asked for all that they want.
                before = None
                while usage != before:
                    before = usage.copy()
                    page.wait_for_timeout(3000)
    return usage


def a_morning(world: Following) -> Usage:
    """For each subscriber."""
    papers = [row for _, rows in new_papers() for row in rows]
    subscribe_everyone(world, papers, previous_listing_day(world.day))
    world.store.write([Delete(PROGRESS)])
    usage = mail(world)
    return times(usage, 1 / usage["SES mails"])


def an_order(world: Following, token: str) -> Usage:
    """As the site's ticket places one."""
    terms = {"ticker": "RSNG", "side": "buy", "shares": 1}
    opening = [("GET", f"/api/v1{path}", None) for path in ("/words/RSNG", "/quotes/RSNG?mine=true")]
    return requests(
        world,
        token,
        *opening,
        *(("POST", f"/api/v1/{path}", terms) for path in ("quotes", "quotes", "orders")),
    )


def static_files() -> Usage:
    """Every script and style sheet, and the fonts for Latin text and common maths, from CloudFront's cache."""
    patterns = ("*.js", "*.css", "*-latin-wght-*.woff2", "*-common.woff2")
    sizes = [len(gzip.compress(path.read_bytes())) for pattern in patterns for path in STATIC.rglob(pattern)]
    return Counter({"CloudFront requests": len(sizes), "CloudFront GB": sum(sizes) / 2**30})


def floods(world: Following, token: str) -> dict[str, Usage]:
    """A day of one costly request, never cached, at the most that its route allows by default."""
    words = ",".join(word["ticker"] for word in world.get("/words")["words"][:MAX_WATCHED])
    ids = ",".join(paper.paper.id for paper in read_page(world.store, [EVERYTHING], limit=MAX_IDS).papers)
    targets = (
        f"/bibtex?ids={ids}",
        "/feed.atom",
        f"/papers?watch={words}",
        "/api/v1/papers?limit=100",
        "/search?q=model",
    )
    a_day_of = {}
    for target in targets:
        path = target.partition("?")[0]
        rate = Settings().requests_per_second * RATE_SHARES.get(f"ANY {path}", 1)
        a_day_of[path] = times(requests(world, token, ("GET", target, None)), rate * 86_400)
    return a_day_of


def report(readers: int, parts: dict[str, Usage]) -> None:
    total = sum(parts.values(), Counter[str]())
    listed, paid = dollars(total, allowances=False), dollars(total, allowances=True)
    print(f"\n{readers:,} readers and {readers * ORDERS_A_READER:,} orders a day")
    print(f"{'':26}{'a month':>18}{'list price':>12}{'less free':>12}")
    for name in PRICES:
        print(f"{name:26}{total[name]:18,.1f}{listed[name]:12.2f}{paid[name]:12.2f}")
    print(f"{'Dollars':44}{sum(listed.values()):12.2f}{sum(paid.values()):12.2f}")
    shares = (f"{name} {sum(dollars(part, allowances=False).values()):.2f}" for name, part in parts.items())
    print(f"At list price, by cause: {', '.join(shares)}")


def main() -> None:
    with TemporaryDirectory() as folder, FakeArxiv() as arxiv:
        vectors = a_month_of_vectors(arxiv)
        world = Following(Meter(new_world(folder).store), arxiv)
        world.set(files=MeteredFiles(Path(folder, "index"), world.store))
        shared = {"vectors": vectors, "arXiv": a_month_of_arxiv(world), "waiting": a_month_of_waiting(world)}
        without_players = a_night(world)
        add_players(world, PLAYERS)
        a_night(world)
        each_reader = {"rankings": times(a_night(world) - without_players, LISTINGS / PLAYERS)}
        # A page reads the last few days' lists, which must be of full size.
        for _ in range(FIRST_LOOK_DAYS):
            next_evening(world)
            settle_directly(world, list(a_day(world.day, NEW_PAPERS_A_LISTING)))
        index(world)
        each_reader["mail"] = times(a_morning(world), LISTINGS * SHARE_WITH_MAIL)
        each_reader["reading"] = times(a_visit(world), DAYS) + static_files()
        token = world.sign_up("trader")
        each_reader["trading"] = times(an_order(world, token), DAYS * ORDERS_A_READER)
        flooded = floods(world, token)
    print(f"Storage is as it stands after {MONTHS_STORED} months. No page or JSON is counted as cached.")
    for readers in (1000, 100_000):
        report(readers, shared | {name: times(usage, readers) for name, usage in each_reader.items()})
    print("\nA day's flood, at list price:")
    for path, usage in flooded.items():
        print(f"{path:26}{sum(dollars(usage, allowances=False).values()):8.2f}")

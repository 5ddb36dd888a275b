"""The template, deployed to the emulator and driven from outside. Each function runs under its own role."""

import gzip
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from infra.bundles import ROOT
from peer_revenue.accounts.throttle import FAILED_SIGN_INS
from peer_revenue.arxiv.schedule import next_listing_day
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.intake import record_listing
from peer_revenue.web.assets import FOR_EVER, static_files, static_url
from peer_revenue.web.request import EDGE_SECRET_HEADER, VIEWER_ADDRESS_HEADER
from tests.infra.deployment import HISTORY, Deployment, deployed_clock
from tests.infra.emulator import eventually
from tests.infra.routes import requests_to
from tests.infra.synthesis import function_name
from tests.support.assistant import converse
from tests.support.fake_arxiv import FakeArxiv
from tests.support.mail import first_link
from tests.support.server import run
from tests.support.world import PASSWORD, listing


@pytest.fixture(scope="module")
def stack(emulator, template, local_bundles):
    """After its first run: ingest's schedule has fired, and the stream has had the days settled."""
    with FakeArxiv(deployed_clock) as arxiv:
        arxiv.announce_recent(HISTORY + 1)
        stack = Deployment(emulator, template, local_bundles, arxiv.url)
        assert stack.through_cloudfront("GET", "/").status_code == 200
        stack.fire_schedule("ingest")
        eventually(lambda: read_calendar(stack.store).open_until)
        stack.fire_schedule("indexer")
        stack.fire_schedule("mailer")
        yield stack


def sign_up(stack, handle):
    reply = stack.api("POST", "/accounts", {"handle": handle, "password": PASSWORD})
    assert reply.status_code == 201, reply.text
    return {"Authorization": f"Bearer {reply.json()['token']}"}


def command(stack, *arguments):
    return run(*arguments, "--table", stack.outputs["TableName"], env=stack.emulator.environment)


def test_the_schedule_reads_arxiv_the_stream_prices_it_and_the_feed_serves_it(stack):
    papers = stack.api("GET", "/papers?word=RSNG&category=cs.DC").json()["papers"]
    assert len(papers) == HISTORY
    assert all("RSNG" in paper["abstract_html"] for paper in papers)
    assert stack.api("GET", "/words/RSNG").json()["index"] == "333.3333"


def test_the_pricer_is_not_started_by_its_own_writes(stack):
    lines = eventually(
        lambda: [line for line in stack.log("pricer").splitlines() if "Days were sealed" in line]
    )
    history = stack.api("GET", "/words/RSNG/history").json()["history"]
    assert {day for line in lines for day in json.loads(line)["days"]} <= {point["day"] for point in history}


@pytest.mark.parametrize("function", ["ingest", "pricer", "indexer", "mailer"])
def test_the_alarms_watch_the_metrics_that_the_functions_report(stack, function):
    line = eventually(lambda: [line for line in stack.log(function).splitlines() if '{"_aws"' in line])[-1]
    report = json.loads(line)
    (metrics,) = report["_aws"]["CloudWatchMetrics"]
    dimensions = [{"Name": name, "Value": report[name]} for name in metrics["Dimensions"][0]]
    assert {(metrics["Namespace"], metric["Name"]) for metric in metrics["Metrics"]} == {
        (alarm["Namespace"], alarm["MetricName"])
        for alarm in stack.template.all("CloudWatch::Alarm").values()
        if alarm.get("Dimensions") == dimensions
    }


@pytest.mark.parametrize("function", ["feed", "site"])
def test_every_public_route_answers_from_its_bundle_under_its_role(stack, function):
    paper = stack.api("GET", "/papers").json()["papers"][0]["id"]
    statuses = {
        path: stack.through_cloudfront(method, path).status_code
        for method, path in requests_to(function, paper)
    }
    # The fake arXiv has no paper with an old-style id, nothing has been shared, and some routes want a parameter.
    absent = ("/api/v1/papers/hep-th/9901001", "/library/shared", "/library/shared.bib")
    absent += (f"/calls/{paper}", f"/players/{paper}")
    assert {statuses.pop(path, 404) for path in absent} == {404}
    assert {path: status for path, status in statuses.items() if status not in (200, 302, 422)} == {}
    assert statuses["/api/v1/words/RSNG" if function == "feed" else f"/abs/{paper}"] == 200


def test_search_answers_from_an_index_in_s3_and_is_mended_when_the_bucket_is_emptied(stack):
    def found():
        return stack.api("GET", "/search?q=reasoning&category=cs.DC").json().get("total")

    assert eventually(found) == HISTORY
    s3, bucket = stack.emulator.client("s3"), stack.environment("search")["PEER_REVENUE_BUCKET"]
    lost = {file["Key"] for file in s3.list_objects_v2(Bucket=bucket)["Contents"]}
    for key in lost:
        s3.delete_object(Bucket=bucket, Key=key)
    stack.fire_schedule("indexer")
    eventually(lambda: {file["Key"] for file in s3.list_objects_v2(Bucket=bucket).get("Contents", [])} - lost)
    assert eventually(found) == HISTORY
    paper = stack.api("GET", "/papers").json()["papers"][0]["id"]
    for method, path in requests_to("search", paper):
        assert stack.through_cloudfront(method, f"{path}?q=reasoning").status_code < 500, path


def test_the_embedder_runs_the_bundled_model_and_search_then_answers_by_meaning(stack):
    def ask():
        return stack.api("POST", "/closest", {"text": "logical thinking and deduction"})

    assert ask().json()["by_meaning"] == 0
    stack.fire_schedule("embedder")
    eventually(lambda: ask().json()["by_meaning"] == 1)
    # No paper has a word of it that says anything.
    assert "reasoning" in ask().json()["papers"][0]["abstract"]
    assert ask().headers["Cache-Control"] == "no-store"
    assert stack.through_cloudfront("POST", "/closest", data={"q": "thinking about reasoning " * 20}).ok
    assert [name for name in stack.template.functions if "thinking" in stack.log(name)] == []


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_mcp_client_searches_by_meaning_and_saves_through_cloudfront(stack, mode):
    stack.fire_schedule("embedder")
    eventually(lambda: stack.api("POST", "/closest", {"text": "logic"}).json()["by_meaning"] == 1)
    player, host = sign_up(stack, f"asks-{mode}"), stack.outputs["Address"].removeprefix("https://")
    key = stack.api("POST", "/me/keys", {"name": "it", "scopes": ["library"]}, **player).json()["token"]
    paper = stack.api("GET", "/papers?fields=id").json()["papers"][0]
    calls = [("search", {"query": "logical thinking and deduction"}), ("save", {"ids": [paper["id"]]})]
    calls += [("subjects", {}), ("for_you", {})]
    _, answers = converse(stack.emulator.url, calls, mode, Host=host, Authorization=f"Bearer {key}")
    assert all(isinstance(one, dict) for one in answers), answers
    assert "reasoning" in stack.api("GET", f"/papers/{answers[0]['papers'][0]['id']}").json()["abstract"]
    assert stack.api("GET", "/me/library?fields=id", **player).json()["papers"] == [paper]
    assert "thinking" not in stack.log("assistant")


def test_a_download_arrives_as_gzip(stack):
    (paper,) = stack.api("GET", "/papers?limit=1&fields=id,day").json()["papers"]
    lines = gzip.decompress(stack.api("GET", f"/listings/{paper['day']}.jsonl.gz").content).splitlines()
    assert paper["id"] in [json.loads(line)["id"] for line in lines]


def test_every_static_file_arrives_from_s3_byte_for_byte_and_runs_no_function(stack):
    page = stack.through_cloudfront("GET", "/").text
    assert static_url("site.css") in page
    for name, content in static_files().items():
        reply = stack.through_cloudfront("GET", static_url(name))
        assert (reply.content, reply.headers["Cache-Control"]) == (content, FOR_EVER["Cache-Control"]), name
    # `site` answers under any digest.
    assert stack.straight_at_the_api("GET", "/static/other/site.css").status_code == 200
    assert stack.through_cloudfront("GET", "/static/other/site.css").status_code in (403, 404)


def test_a_feed_is_compressed_and_not_sent_twice(stack):
    feed = stack.straight_at_the_api("GET", "/feed.atom", headers={"Accept-Encoding": "gzip"})
    assert (feed.headers["Content-Encoding"], feed.text[:5]) == ("gzip", "<?xml")
    again = stack.straight_at_the_api("GET", "/feed.atom", headers={"If-None-Match": feed.headers["ETag"]})
    assert again.status_code == 304


def test_cloudfront_drops_an_unknown_parameter_and_keeps_a_known_one(stack):
    redirect = stack.through_cloudfront("GET", "/feed.atom/?utm_source=mail&watch=cs.DC")
    assert redirect.headers["Location"] == "/feed.atom?watch=cs.DC"


def test_racing_orders_each_go_through_once_and_the_table_audits_clean(stack):
    player, order = sign_up(stack, "ada"), {"ticker": "RSNG", "side": "buy", "shares": 1}
    with ThreadPoolExecutor(3) as pool:
        replies = list(
            pool.map(
                lambda key: stack.api("POST", "/orders", order, **player, **{"Idempotency-Key": key}),
                "abcabc",
            )
        )
    assert {(reply.status_code, reply.headers["Cache-Control"]) for reply in replies} == {(201, "no-store")}
    orders = {reply.json()["id"]: reply.json() for reply in replies}.values()
    assert len(orders) == 3
    me = stack.api("GET", "/me", **player).json()
    assert [(position["ticker"], position["shares"]) for position in me["positions"]] == [("RSNG", 3)]
    assert Decimal(me["cash"]) == 10_000 - sum(Decimal(it["value"]) + Decimal(it["fee"]) for it in orders)
    assert stack.api("POST", "/me/deletion", {"password": PASSWORD}, **player).status_code == 204
    audit = command(stack, "audit")
    assert (audit.returncode, audit.stderr) == (0, "")


def test_without_the_right_to_write_as_in_a_paused_stack_a_sign_up_is_put_off(stack):
    """Which also shows that the emulator holds the functions to their roles."""
    role = stack.emulator.client("lambda").get_function_configuration(FunctionName=stack.function("orders"))[
        "Role"
    ]
    iam, policy = stack.emulator.client("iam"), {"RoleName": role.rpartition("/")[2], "PolicyName": "paused"}
    denial = {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Deny", "Action": "dynamodb:PutItem", "Resource": "*"}],
    }
    iam.put_role_policy(**policy, PolicyDocument=json.dumps(denial))
    try:
        reply = stack.api("POST", "/accounts", {"handle": "bea", "password": PASSWORD})
    finally:
        iam.delete_role_policy(**policy)
    assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")


def test_no_header_escapes_a_rate_limit_through_cloudfront_or_straight_at_the_api(stack):
    def guess(send, number, secret="guess"):
        address = f"203.0.113.{number}"
        claims = {VIEWER_ADDRESS_HEADER: address, "X-Forwarded-For": address, EDGE_SECRET_HEADER: secret}
        body = {"handle": f"nobody{number}", "password": PASSWORD}
        return send("POST", "/api/v1/sessions", json=body, headers=claims).status_code

    ways = [stack.through_cloudfront, stack.straight_at_the_api]
    assert {guess(ways[number % 2], number) for number in range(FAILED_SIGN_INS.most)} == {401}
    assert [guess(way, 200) for way in ways] == [429, 429]
    # Another viewer, named as CloudFront names one, is not held to this one's count.
    deployed = stack.emulator.client("cloudfront").get_distribution_config(
        Id=stack.id_of("CloudFront::Distribution")
    )
    (header,) = deployed["DistributionConfig"]["Origins"]["Items"][0]["CustomHeaders"]["Items"]
    assert guess(stack.straight_at_the_api, 200, header["HeaderValue"]) == 401


def test_the_mailer_confirms_sends_once_and_hears_of_a_complaint(stack):
    stack.emulator.client("ses").verify_domain_identity(Domain="example.org")
    player = sign_up(stack, "reader")
    stack.api("PUT", "/me/preferences", {"searches": ["reasoning"]}, **player)
    assert stack.api("PUT", "/me/digest", {"email": "reader@example.org"}, **player).status_code == 200
    (confirmation,) = stack.run_mailer()
    assert stack.outputs["Address"] in confirmation
    assert stack.through_cloudfront("POST", first_link(confirmation)).status_code == 200
    day = next_listing_day(read_calendar(stack.store).settled)
    record_listing(stack.store, day, listing(day, reasoning=2), "arxiv")
    _, digest = eventually(lambda: len(mails := stack.run_mailer()) > 1 and mails)
    assert (digest.count("/abs/"), len(stack.run_mailer())) == (2, 2)

    complaint = {"complaint": {"complainedRecipients": [{"emailAddress": "reader@example.org"}]}}
    (topic,) = (name for name in stack.template.all("SNS::Topic") if name.startswith("Mail"))
    stack.emulator.client("sns").publish(TopicArn=stack.ids[topic], Message=json.dumps(complaint))
    eventually(lambda: stack.api("GET", "/me/digest", **player).json()["state"] == "stopped")
    assert [name for name in stack.template.functions if "reader@" in stack.log(name)] == []
    assert stack.api("GET", "/health").json() == {"healthy": True}


def test_a_day_that_the_stream_lost_is_settled_by_the_next_scheduled_run(stack):
    mapping = stack.id_of(
        "Lambda::EventSourceMapping",
        lambda it: function_name(stack.template.follow(it["FunctionName"])) == "pricer",
    )
    stack.emulator.client("lambda").update_event_source_mapping(UUID=mapping, Enabled=False)
    day = next_listing_day(read_calendar(stack.store).settled)
    record_listing(stack.store, day, listing(day), "arxiv")
    assert stack.api("GET", "/status").json()["settled"] < str(day)
    runs = stack.log("pricer").count('{"_aws"')
    stack.fire_schedule("pricer")
    eventually(
        lambda: read_calendar(stack.store).settled == day and stack.log("pricer").count('{"_aws"') > runs
    )


def test_the_stores_contract_and_the_races_hold_on_the_emulator(emulator):
    suites = ["tests/store/test_contract.py", "tests/features/trading/test_races.py"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "dynamodb", "-rp", *suites],
        cwd=ROOT,
        env=emulator.environment | {"PEER_REVENUE_TEST_ENDPOINT": emulator.url},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    assert all(f"PASSED {suite}" in result.stdout for suite in suites)

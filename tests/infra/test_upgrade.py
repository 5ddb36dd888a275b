"""Deploying over the released stack."""

import gzip
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from infra import upgrade
from infra.bundles import ROOT
from peer_revenue.papers.stocks import read_stocks
from peer_revenue.store.base import FORMAT
from peer_revenue.upgrade.backup import restore_lines
from tests.infra.deployment import Deployment
from tests.infra.emulator import eventually
from tests.infra.synthesis import Template
from tests.support.released import FORMATS, Game
from tests.support.world import PASSWORD

# Loaded into the upgrade, which writes a history for each word that it adds. tests/upgrade adds them all.
FEWER_LAUNCH_WORDS = """
from peer_revenue.market import word
words = word.launch_words()[::20]
word.launch_words = lambda: words
"""
# From commit 3591e9f. Under another logical id, CloudFormation would make a new, empty one with a new address.
RELEASED = {
    "Table1725C6B72": "AWS::DynamoDB::Table",
    "ApiHttp17514DA7": "AWS::ApiGatewayV2::Api",
    "EdgeSecret2B282A1C": "AWS::SecretsManager::Secret",
    "EdgeDistribution0060737B": "AWS::CloudFront::Distribution",
    "MonitoringAlarms66989066": "AWS::SNS::Topic",
}
KEYS = [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}]


def test_no_table_and_no_address_is_replaced(template):
    assert {name: template.resources.get(name, {}).get("Type") for name in RELEASED} == RELEASED
    table = template.one("DynamoDB::Table")
    # A change to either of these replaces a table too.
    assert (table["KeySchema"], table.get("TableName")) == (KEYS, None)
    assert template.json["Outputs"]["Format"]["Value"] == str(FORMAT)


def test_no_bucket_is_replaced(template, tmp_path):
    """The search index would have to be built again, and open pages would lose their scripts."""
    released = Template(Game(2).unpack("template.json", tmp_path))
    assert template.all("S3::Bucket").keys() >= released.all("S3::Bucket").keys() != set()


@pytest.mark.parametrize(("outputs", "upgraded"), [({"Format": str(FORMAT)}, True), ({}, False)])
def test_the_table_is_upgraded_only_once_this_release_serves_it(tmp_path, monkeypatch, outputs, upgraded):
    (file := tmp_path / "outputs.json").write_text(json.dumps({"PeerRevenue": {"TableName": "T", **outputs}}))
    runs = []
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    monkeypatch.setattr(upgrade.subprocess, "call", lambda command, env: runs.append((command, env)) or 0)
    result = CliRunner().invoke(upgrade.main, [str(file), "--require-approval", "never", "--profile", "mine"])
    assert result.exit_code == 0
    expected = [(["upgrade", "--table", "T"], "mine", "eu-west-1")] if upgraded else []
    assert [(command[1:], env["AWS_PROFILE"], env["AWS_DEFAULT_REGION"]) for command, env in runs] == expected


# An emulator for each, since the stack has one name.
@pytest.mark.parametrize(("emulator", "released"), [(one, one) for one in FORMATS], indirect=["emulator"])
def test_a_released_stack_is_updated_in_place_served_at_once_and_searched_after_the_upgrade(
    emulator, released, template, local_bundles, arxiv, tmp_path
):
    game = Game(released)
    stack = Deployment(emulator, Template(game.unpack("template.json", tmp_path)), {}, arxiv.url)
    for stream in stack.template.all("Lambda::EventSourceMapping"):
        emulator.client("lambda").update_event_source_mapping(UUID=stack.ids[stream], Enabled=False)
    lines = gzip.decompress(game.backup.read_bytes()).decode().splitlines()
    restore_lines(stack.store, lambda: lines)
    before = {name: stack.outputs[name] for name in ("Address", "TableName")}

    stack.update(template, local_bundles)
    assert before.items() <= stack.outputs.items()
    bot, newcomer = {"Authorization": f"Bearer {game.api_key}"}, {"handle": "cy", "password": PASSWORD}
    assert stack.api("GET", "/me", **bot).json()["cash"] == game.answers["/me"]["cash"]
    assert stack.through_cloudfront("GET", "/abs/2509.00001").status_code == 200
    assert stack.api("POST", "/accounts", newcomer).json()["code"] == "upgrading"

    (outputs := tmp_path / "outputs.json").write_text(json.dumps({"PeerRevenue": stack.outputs}))
    (tmp_path / "sitecustomize.py").write_text(FEWER_LAUNCH_WORDS)
    words, environment = len(read_stocks(stack.store)), emulator.environment | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "infra.upgrade", outputs], cwd=ROOT, env=environment, check=True)
    assert (len(read_stocks(stack.store)) > words) == (released == 1)
    stack.fire_schedule("indexer")
    eventually(lambda: stack.api("GET", "/search?q=").json().get("total") == game.papers)
    assert stack.api("POST", "/accounts", newcomer | {"handle": "newcomer"}).status_code == 201

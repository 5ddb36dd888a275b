"""From a new process to its first response: each HTTP function's own bundle, beside a bare boto3 handler.

The clock starts once the interpreter is up, as Lambda's own start is the same for all. The table is on the emulator.
The bare handler runs inside `feed`'s bundle, so it has the same compiled boto3 and whatever else speeds a start.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.support import COMMAND, listing_files
from infra.bundles import PYTHON, build_bundles, find_python, handler_module
from peer_revenue.cli.stand_ins import http_event
from peer_revenue.clock import system_clock
from peer_revenue.store.dynamo import DynamoStore
from tests.infra.emulator import running_emulator
from tests.support.aws import create_table
from tests.support.world import World

ROUNDS = 21
TABLE = "cold-start"
MEASURED = ("feed", "site", "orders")
BARE = f"""
import functions
import boto3
client = boto3.client("dynamodb")
def handler(event, context):
    client.get_item(TableName="{TABLE}", Key={{"pk": {{"S": "meta"}}, "sk": {{"S": "calendar"}}}})
    return {{"statusCode": 200}}
"""
# Lambda's runtime has imported these by the time it loads a handler.
START = """
import decimal, importlib, json, logging, sys, time
event, started = json.loads(sys.argv[2]), (time.perf_counter(), time.process_time())
response = importlib.import_module(sys.argv[1]).handler(event, None)
taken = time.perf_counter() - started[0], time.process_time() - started[1]
assert response["statusCode"] in (200, 201), response
print(json.dumps(taken))
"""


def events(token: str, round_: int) -> dict[str, dict[str, object]]:
    order = json.dumps({"ticker": "RSNG", "side": "buy", "shares": 1}).encode()
    player = {"authorization": f"Bearer {token}", "idempotency-key": f"round-{round_}"}
    return {
        "bare": {},
        "feed": http_event("GET", "/api/v1/papers", "limit=50", {}, b"", "192.0.2.1"),
        "site": http_event("GET", "/", "", {}, b"", "192.0.2.1"),
        "orders": http_event("POST", "/api/v1/orders", "", player, order, "192.0.2.1"),
    }


def main() -> None:
    python = find_python() or sys.exit(f"This needs Python {PYTHON}, which Lambda runs.")
    with running_emulator() as emulator, build_bundles(None) as bundles, TemporaryDirectory() as scratch:
        client = emulator.client("dynamodb")
        create_table(client, TABLE)
        load = [COMMAND, "import", "--table", TABLE, listing_files("all-fields")[0]]
        subprocess.run(load, env=emulator.environment, check=True, capture_output=True)
        token = World(DynamoStore(TABLE, client=client), clock=system_clock).sign_up()

        folders = {name: Path(scratch, name) for name in ("bare", *MEASURED)}
        for name, folder in folders.items():
            shutil.unpack_archive(bundles["feed" if name == "bare" else name], folder)
        (folders["bare"] / "bare.py").write_text(BARE)
        environment = emulator.environment | {
            "PEER_REVENUE_TABLE": TABLE,
            "PEER_REVENUE_OFFLINE": "true",
            "AWS_LAMBDA_FUNCTION_NAME": "cold",
        }

        times: dict[str, list[list[float]]] = {name: [] for name in folders}
        for round_ in range(ROUNDS):
            for name, event in events(token, round_).items():
                module = name if name == "bare" else handler_module(name)
                command = [python, "-S", "-B", "-c", START, module, json.dumps(event)]
                output = subprocess.check_output(command, cwd=folders[name], env=environment)
                times[name].append(json.loads(output))

    medians = {
        name: [1000 * median(column) for column in zip(*rows, strict=True)] for name, rows in times.items()
    }
    print(
        f"Medians of {ROUNDS} starts each, in turn, on Python {PYTHON}. Elapsed time includes the emulator's."
    )
    print(f"{'':8}{'CPU ms':>8}{'ratio':>8}{'elapsed ms':>12}{'ratio':>8}")
    for name, (elapsed, cpu) in medians.items():
        ratios = cpu / medians["bare"][1], elapsed / medians["bare"][0]
        print(f"{name:8}{cpu:8.0f}{ratios[0]:8.2f}{elapsed:12.0f}{ratios[1]:8.2f}")

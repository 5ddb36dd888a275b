"""Each MCP tool, `fields=`, the download and `peer-revenue search`, on a small and a large store.

PEER_REVENUE_STORES may name data folders, with commas between. Otherwise 3 and then all listings are imported.
"""

import json
import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import COMMAND, listing_files, measured, side_by_side
from peer_revenue.cli.stand_ins import http_event, invoke
from peer_revenue.cli.stores import open_folder
from peer_revenue.runtime import Runtime, configure

QUESTION = "can a model be made to forget a book"
HEADERS = {"host": "localhost", "content-type": "application/json", "accept": "application/json"}


def send(method: str, target: str, body: object = None, token: str = "") -> str:
    path, _, query = target.partition("?")
    headers = HEADERS | {"authorization": f"Bearer {token}"}
    reply = invoke(http_event(method, path, query, headers, json.dumps(body).encode(), "192.0.2.1"))
    assert reply["statusCode"] < 300 and '"isError":true' not in reply["body"], reply["body"]
    return reply["body"]


def report(folder: Path) -> None:
    configure(Runtime(open_folder(folder), offline=True))
    player = {"handle": f"b{time.time_ns()}", "password": "correct horse"}
    token = json.loads(send("POST", "/api/v1/accounts", player))["token"]
    ids = [one["id"] for one in json.loads(send("GET", "/api/v1/search?q=reasoning&limit=5"))["papers"]]
    calls = [("search", {"query": "reasoning"}), ("search", {"query": QUESTION}), ("papers", {"ids": ids})]
    calls += [
        ("related", {"id": ids[0]}),
        ("subjects", {}),
        ("subjects", {"from": "2025-10", "to": "2025-10"}),
    ]
    calls += [("curve", {"query": "reasoning"}), ("rising", {}), ("save", {"ids": ids}), ("for_you", {})]
    rpc = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    jobs = {
        f"{name} {' '.join(map(str, given.values()))[:24]}": partial(
            send, "POST", "/mcp", rpc | {"params": {"name": name, "arguments": given}}, token
        )
        for name, given in calls
    }
    targets = ["search?q=reasoning&limit=25", "search?q=reasoning&limit=25&fields=id,title"]
    targets += ["listings/2025-10-31.jsonl.gz", "listings/cs.LG-2025-10.jsonl.gz"]
    jobs |= {target: partial(send, "GET", f"/api/v1/{target}") for target in targets}
    jobs["llms.txt"] = partial(send, "GET", "/llms.txt")
    first, later = (side_by_side(jobs, rounds, time.process_time) for rounds in (1, 5))
    print(f"\n{folder.name:46}CPU ms: first    later    bytes as Lambda returns them")
    for name, job in jobs.items():
        print(f"{name:52} {first[name]:6.0f} {later[name]:8.1f} {len(job().encode()):10,}")
    commands = [["--help"], *(["search", query, "--data", folder] for query in ("reasoning", QUESTION))]
    runs = [[measured(COMMAND, *command)[1] for command in commands] for _ in range(3)]
    least, words, question = map(min, zip(*runs, strict=True))
    print(
        f"--help {least:.2f} s of CPU; search by words {words / least:.2f}×, by a question {question / least:.2f}×"
    )


def main() -> None:
    with TemporaryDirectory() as scratch:
        folders = [Path(name) for name in os.environ.get("PEER_REVENUE_STORES", "").split(",") if name]
        for name, files in () if folders else (("small", listing_files()[-3:]), ("large", listing_files())):
            measured(COMMAND, "import", *files, "--data", folder := Path(scratch, name))
            folders.append(folder)
        for folder in folders:
            report(folder)

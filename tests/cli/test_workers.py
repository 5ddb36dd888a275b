"""The real server and its workers, with requests that last as long as a test likes."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.infra.emulator import eventually
from tests.support.server import serving

# Loaded into each worker: /costly names its process in a file, and spins until the file is gone.
COSTLY = """
import os, pathlib, time
from peer_revenue.cli import stand_ins
invoke, running = stand_ins.invoke, pathlib.Path(os.environ["PYTHONPATH"], "running")
def slowly(event):
    if event["rawPath"] == "/costly":
        running.write_text(str(os.getpid()))
        while running.exists():
            time.sleep(0.01)
    return invoke(event)
stand_ins.invoke = slowly
"""


@pytest.fixture
def held(tmp_path):
    """The server, its address, a costly request that is running, and the process that runs it."""
    (tmp_path / "sitecustomize.py").write_text(COSTLY)
    running, environment = tmp_path / "running", os.environ | {"PYTHONPATH": str(tmp_path)}
    with (
        ThreadPoolExecutor() as pool,
        serving("--offline", "--data", tmp_path, env=environment) as (server, address),
    ):
        costly = pool.submit(requests.get, f"{address}/costly", timeout=60)
        yield server, address, costly, int(eventually(lambda: running.exists() and running.read_text()))
        running.unlink(missing_ok=True)


def test_a_costly_request_holds_up_nobody_and_a_worker_that_dies_costs_one_request(held):
    _, address, costly, worker = held
    assert requests.get(f"{address}/api/v1/status", timeout=60).status_code == 200
    assert not costly.done()
    os.kill(worker, signal.SIGKILL)
    assert (costly.result().status_code, costly.result().json()["code"]) == (503, "unavailable")
    assert requests.get(f"{address}/api/v1/status", timeout=60).status_code == 200


def test_a_busy_worker_ends_with_a_server_that_is_killed(held):
    server, *_ = held
    server.kill()
    # The workers share its output, which ends when the last of them does.
    assert server.communicate(timeout=20)[0] == ""

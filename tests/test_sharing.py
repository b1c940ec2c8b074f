"""The plugin that shares a server, in a run of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# The first process starts the server. Its last test needs a lock that the other then waits for.
RUN = """
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import sharing


def note(event):
    with Path("events").open("a") as events:
        print(event, file=events)


def wait_for(event):
    while event not in Path("events").read_text().split():
        time.sleep(0.01)


@contextmanager
def server():
    note("start")
    yield "address"
    note("stop")


@pytest.fixture(scope="session")
def connection(pytestconfig):
    return sharing.shared(sharing.common_folder(pytestconfig), server())


def test_owner_1(connection): pass
def test_owner_2(): wait_for("joined")
@pytest.mark.{owner}
def test_owner_3(connection): note("ending")

def test_other_1(): wait_for("start")
def test_other_2(connection): assert connection == "address"
def test_other_3():
    note("joined")
    wait_for("ending")
@pytest.mark.{other}
def test_other_4(connection): note("last")
"""
GROUPS = """
from tests.support import sharing

sharing.turn_and_group = lambda item: (0, item.name.split("_")[1])
"""


@pytest.mark.parametrize(("owner", "other"), [("alone", "served"), ("served", "alone")])
def test_the_server_outlasts_a_process_that_waits_for_its_owners_last_test(tmp_path, owner, other):
    (tmp_path / "events").touch()
    (tmp_path / "conftest.py").write_text(GROUPS)
    (tmp_path / "test_run.py").write_text(RUN.format(owner=owner, other=other))
    plugins = ["-pxdist.plugin", "-ppytest_timeout", "-ptests.support.sharing"]
    options = ["-n2", "--dist=loadgroup", "--timeout=60", f"--basetemp={tmp_path / 'run'}"]
    variables = {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }

    result = subprocess.run(
        [sys.executable, "-m", "pytest", *plugins, *options],
        cwd=tmp_path,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=180,
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert (tmp_path / "events").read_text().split() == [
        "start",
        "joined",
        "ending",
        "last",
        "stop",
    ]

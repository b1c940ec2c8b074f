"""`graphmem up` as a process. Neo4j is slow to start, so one test follows a home's whole life."""

import signal
import threading
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest

from graphmem.db.startup import connect
from graphmem.ops.database.access import read_access
from graphmem.ops.database.server import process_file
from graphmem.ops.system import processes
from graphmem.ops.system.ports import LOOPBACK, free_port, listen
from tests.support.processes import (
    run_graphmem,
    running_server,
    started_server,
    variables_for,
    wait_until,
)

WITHOUT_MODELS = {"GRAPHMEM_EMBED_MODEL": "no such model"}
QUICK = {"GRAPHMEM_NEO4J_QUICK_START": "true"}
SESSION = "/v3/workspaces/kept/sessions/first"
# Neo4j packs a short string into fewer bits a letter, where no search of the files would find it.
LONG_SECRET = "I hid it in Zanzibar. " * 10


def java_of(home):
    wait_until(lambda: processes.recall(process_file(home)), "Java", seconds=600)
    return processes.recall(process_file(home))[0]


async def graph_data_science_version(home):
    graph, _ = await connect(read_access(home).connection())
    try:
        return (await graph.driver.execute_query("RETURN gds.version()")).records[0][0]
    finally:
        await graph.close()


def status_of_long_url(port):
    """httpx refuses to send one."""
    with closing(HTTPConnection(LOOPBACK, port)) as http:
        http.request("GET", f"/health?padding={'x' * 1_000_000}")
        return http.getresponse().status


def files_with(text, home):
    return [path for path in home.rglob("*") if path.is_file() and text in path.read_bytes()]


def assert_private(java, home):
    addresses = {found.laddr.ip for found in java.net_connections("inet")}
    assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}
    assert read_access(home).password not in " ".join(java.cmdline())


async def test_a_home_outlives_kill_9_and_a_scrub_and_the_death_of_its_neo4j(tmp_path):
    home = tmp_path / "mémoire 記憶"
    with running_server(home, WITHOUT_MODELS | QUICK | {"LC_ALL": "C"}) as server:
        orphan, access = java_of(home), read_access(home)
        message = {"peer_id": "ana", "content": "I keep bees."}
        server.http.post(f"{SESSION}/messages", json={"messages": [message]}).raise_for_status()
        secret = {"messages": [message | {"content": LONG_SECRET}]}
        [hidden] = server.http.post(f"{SESSION}/messages", json=secret).json()
        server.http.delete(f"{SESSION}/messages/{hidden['id']}").raise_for_status()
        assert_private(orphan, home)
        assert await graph_data_science_version(home)

        told = run_graphmem("browser", "--home", home).stdout
        assert access.password not in told
        assert "Why is this believed?" in server.http.get(told.split()[2]).text

        second = run_graphmem("up", "--home", home, "--port", server.port)
        assert second.returncode == 1
        assert f"(pid {server.process.pid}, {server.url})" in second.stderr

        server.kill()
        assert processes._ends_within(orphan, 30)
        assert files_with(b"anzibar", home)
        assert run_graphmem("scrub", "--home", home, variables=QUICK).stdout.startswith("Kept ")
        assert not processes.is_alive(orphan)
        assert files_with(b"anzibar", home) == []
        server.start()
        server.wait_until_healthy()
        assert read_access(home) == access
        assert "I keep bees." in server.http.post(f"{SESSION}/messages/list").text

        java_of(home).kill()
        wait_until(lambda: "Neo4j is back" in server.output(), "Neo4j")
        server.wait_until_healthy()
        assert "I keep bees." in server.http.post(f"{SESSION}/messages/list").text
        assert "Neo4j stopped by itself" in server.output()
        assert "Traceback" not in server.output()


def test_ctrl_c_while_neo4j_starts_leaves_nothing_behind(tmp_path):
    with started_server(tmp_path) as server:
        java = java_of(tmp_path)
        health = server.http.get("/health")

        assert server.stop(signal.SIGINT) == 0
        assert (health.status_code, health.json()["status"]) == (503, "loading")
        assert not processes.is_alive(java)
        assert "Traceback" not in server.output()


def test_sigterm_does_not_wait_for_a_stalled_download(tmp_path, web):
    over = threading.Event()
    web.reply = lambda path: over.wait() and (404, b"")
    variables = {"GRAPHMEM_CACHE": str(tmp_path / "cache"), "GRAPHMEM_MAVEN_MIRROR": web.url}
    with started_server(tmp_path, variables) as server:
        wait_until(lambda: web.requests, "a download")
        assert server.stop() == 0
    over.set()


def test_a_java_that_dies_at_the_start_is_explained_with_its_log(tmp_path):
    result = run_graphmem(
        "up", "--home", tmp_path, "--port", free_port(), variables={"GRAPHMEM_NEO4J_HEAP": "1m"}
    )

    log = tmp_path / "neo4j/logs/console.log"
    assert result.returncode == 1
    assert str(log) in result.stderr
    assert "heap" in log.read_text()


def test_a_busy_port_is_refused_before_anything_starts(tmp_path):
    with listen(0) as busy:
        port = busy.getsockname()[1]
        result = run_graphmem("up", "--home", tmp_path, "--port", port)

    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: Port {port} is in use.")
    assert not (tmp_path / "neo4j").exists()


@pytest.mark.alone
def test_on_the_users_neo4j_and_without_models_it_takes_writes_until_down(
    tmp_path, connection, graphmem
):
    variables = variables_for(connection) | WITHOUT_MODELS
    with running_server(tmp_path / "home", variables) as server:
        wait_until(lambda: server.http.get("/ready").json()["status"] == "failed", "the failure")
        created = server.http.post("/v3/workspaces", json={"id": "no-models"})
        long_url = status_of_long_url(server.port)
        status = graphmem("status")
        question = graphmem("ask", "Who?", "-w", "no-models", "-p", "ana")
        children = [it.cmdline() for it in psutil.Process(server.process.pid).children()]

        assert f"Stopped graphmem at {server.url}" in graphmem("down").output
        assert server.process.wait() == 0

    assert created.is_success
    assert long_url == 200
    assert children == []
    assert "Models: failed" in status.output
    assert "no-models" in status.output
    assert question.exit_code == 1
    assert "'no such model' is not a catalogue name" in question.output

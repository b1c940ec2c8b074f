"""graphmem as its users run it: a command in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import httpx

from graphmem.db.graph import Neo4jAddress
from graphmem.ops.database.server import end_left_neo4j
from graphmem.ops.system.ports import free_port, local_url

COMMAND = [sys.executable, "-m", "graphmem.ops"]
# Where downloads come from and go to is the developer's to say. Other settings are the test's.
_INHERITED = ("GRAPHMEM_CACHE", "GRAPHMEM_MAVEN_MIRROR")


def environment(variables: Mapping[str, str] | None = None) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in _INHERITED or not name.startswith("GRAPHMEM_")
    }
    return inherited | dict(variables or {})


def own_settings() -> dict[str, str]:
    """For a benchmark's server, which has the models that the developer names."""
    return {name: it for name, it in os.environ.items() if name.startswith("GRAPHMEM_")}


def variables_for(connection: Neo4jAddress) -> dict[str, str]:
    """What makes graphmem use a Neo4j that is running already."""
    return {
        "GRAPHMEM_NEO4J_URI": connection.uri,
        "GRAPHMEM_NEO4J_USER": connection.user,
        "GRAPHMEM_NEO4J_PASSWORD": connection.password,
        # Or it would dream about what other tests have left.
        "GRAPHMEM_DREAM_HOURS": "0",
    }


def run_graphmem(
    *arguments: object, variables: Mapping[str, str] | None = None, timeout: float = 600
) -> subprocess.CompletedProcess[str]:
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(variables), capture_output=True, text=True, timeout=timeout
    )


def wait_until(condition: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)


class Server:
    """`graphmem up` on one home and port. It can be started again after `kill` or `stop`."""

    def __init__(self, home: Path, variables: Mapping[str, str] | None = None) -> None:
        self.home = home
        self.variables = dict(variables or {})
        self.port = free_port()
        self.url = local_url(self.port)
        self.http = httpx.Client(base_url=self.url, timeout=600, trust_env=False)
        self._output = home / "output.log"

    def start(self) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        command = [*COMMAND, "up", "--home", str(self.home), "--port", str(self.port), "--no-open"]
        with self._output.open("ab") as output:
            self.process = subprocess.Popen(
                command, env=environment(self.variables), stdout=output, stderr=subprocess.STDOUT
            )

    def wait_until_healthy(self, seconds: float = 600) -> None:
        wait_until(lambda: self._answers("/health"), "/health", seconds)

    def wait_until_ready(self, seconds: float = 3600) -> None:
        """The default leaves time to download the models."""
        wait_until(lambda: self._answers("/ready"), "/ready", seconds)

    def kill(self) -> None:
        """`kill -9`, which leaves a managed Neo4j running."""
        self.process.kill()
        self.process.wait()

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """The exit status."""
        self.process.send_signal(how)
        return self.process.wait(90)

    def output(self) -> str:
        return self._output.read_text("utf-8")

    def _answers(self, path: str) -> bool:
        assert self.process.poll() is None, f"graphmem exited:\n{self.output()}"
        try:
            response = self.http.get(path, timeout=10)
        except httpx.TransportError:
            return False
        assert response.json().get("status") != "failed", self.output()
        return response.is_success


@contextmanager
def started_server(home: Path, variables: Mapping[str, str] | None = None) -> Iterator[Server]:
    """A server that was launched and not waited for. Nothing of it is left running afterwards."""
    server = Server(home, variables)
    server.start()
    try:
        yield server
    finally:
        server.http.close()
        try:
            server.stop()
        finally:
            server.kill()
            end_left_neo4j(home)


@contextmanager
def running_server(home: Path, variables: Mapping[str, str] | None = None) -> Iterator[Server]:
    """A server that takes writes. Its models may still be loading."""
    with started_server(home, variables) as server:
        server.wait_until_healthy()
        yield server

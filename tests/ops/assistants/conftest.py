import asyncio
import contextlib
import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graphmem.ops.assistants.connectors import installed


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """An empty home folder, and a usual port on which nothing listens."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE_", "CODEX_", "XDG_DATA_")) or name in _VARIABLES:
            monkeypatch.delenv(name)
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GRAPHMEM_PORT", str(silent.getsockname()[1]))
        yield tmp_path / "user"


_VARIABLES = [f"GRAPHMEM_{it}" for it in ("URL", "API_KEY", "HOME", "HOST", "WORKSPACE", "PEER")]


@pytest.fixture
def repo(tmp_path):
    def clone(name, folder=None):
        git = tmp_path / (folder or name) / ".git"
        git.mkdir(parents=True)
        (git / "HEAD").write_text("ref: refs/heads/main\n")
        (git / "config").write_text(f'[remote "origin"]\nurl = git@example.org:acme/{name}.git\n')
        return git.parent

    return clone


class Hook:
    """The installed script, run as an assistant runs it."""

    def __init__(self, home):
        self.home, self.flags = home, ["--peer", "Ana", "--wait", "120"]

    async def run(self, assistant, payload, *flags):
        given = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        words = [assistant, "--home", self.home, *self.flags, *flags]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(installed("graphmem-hook"), *words, **pipes)
        answer, complaint = await process.communicate(given)
        assert (process.returncode, complaint) == (0, b"")
        return json.loads(answer)

    async def play(self, session, *payloads):
        """Returns the context that the last one was given."""
        answers = [await self.run(session.name, it) for it in payloads]
        return session.context(answers[-1])

    def waiting(self, pattern="*"):
        return [it for lane in ("own", "to-*") for it in self._files(lane, pattern)]

    async def delivered(self):
        await self.until(lambda: not self.waiting())

    async def until(self, is_done):
        """Delivery goes on after a hook has ended."""
        for _ in range(12_000):
            if is_done():
                return
            await asyncio.sleep(0.01)
        pytest.fail(self.log)

    @property
    def log(self):
        return "".join(it.read_text() for it in self.home.glob("hooks.log"))

    def _files(self, lane, pattern):
        return sorted(self.home.glob(f"spool/{lane}/[0-9]{pattern}.json"))


@pytest.fixture
def hook(tmp_path):
    return Hook(tmp_path / "home")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(200, {"name": self.server.name})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.append(self.headers["Authorization"])
        if self.path.endswith("/briefing"):
            self.server.asked.append(body)
            self._answer(200, self.server.briefing(body))
        elif (status := self.server.status(self.path, body)) == 201:
            self.server.captured += body["events"]
            self.server.bodies.append(body)
            self._answer(201, {"stored": len(body["events"]), "repeated": 0})
        else:
            self._answer(status, {"detail": "No."})

    def _answer(self, status, body):
        with contextlib.suppress(ConnectionError):  # A hook does not wait for ever.
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def double():
    """Stands in for the server, whose answers come from `status` and `briefing`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.name, server.url = "graphmem", f"http://127.0.0.1:{server.server_port}"
        server.captured, server.bodies, server.asked, server.keys = [], [], [], []
        server.status = lambda path, body: 201
        server.briefing = lambda body: {"text": "", "ids": []}
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()

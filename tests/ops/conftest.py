import contextlib
import logging
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from graphmem.ops.cli import cli


@pytest.fixture
def graphmem(tmp_path, monkeypatch):
    """The command line inside this process, with an empty home and cache in `tmp_path`."""
    for name in [name for name in os.environ if name.startswith("GRAPHMEM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GRAPHMEM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "200")
    (tmp_path / "home").mkdir()
    yield lambda *arguments: CliRunner().invoke(
        cli, [str(argument) for argument in arguments], catch_exceptions=False
    )
    logging.getLogger("graphmem").setLevel(logging.NOTSET)


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with contextlib.suppress(ConnectionError):  # Some tests stop the client in mid-request.
            super().handle()

    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, *promised = self.server.reply(self.path)
        self.send_response(status)
        self.send_header("Content-Length", str(promised[0] if promised else len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def web(monkeypatch):
    """A web server. Its `reply(path)` gives a status, a body and, to cut it short, a length."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests = []
        server.reply = lambda path: (404, b"<html>Not here</html>")
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()

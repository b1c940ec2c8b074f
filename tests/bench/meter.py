"""A relay in front of an OpenAI-compatible endpoint, which adds up the model's work."""

import contextlib
import json
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from graphmem.ops.system.ports import LOOPBACK, local_url


class _Handler(BaseHTTPRequestHandler):
    def _relay(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0))
        # One at a time, so that a wait at the endpoint is not taken for the model's work.
        with server.turn:
            if self.command == "POST":
                self._read_the_prompt(json.loads(body))
            began = time.monotonic()
            reply = server.http.request(self.command, self.path, content=body)
            if self.command == "POST" and reply.is_success:
                usage = reply.json().get("usage") or {}
                cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
                server.spent.update(
                    calls=1,
                    read=usage.get("prompt_tokens", 0),
                    cached=cached,
                    written=usage.get("completion_tokens", 0),
                    model_seconds=time.monotonic() - began,
                )
        self.send_response(reply.status_code)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(reply.content)

    def _read_the_prompt(self, asked):
        """An endpoint reads a prompt's fixed turns once ever, so that is kept out of the totals."""
        server, fixed, began = self.server, asked["messages"][:-1], time.monotonic()
        if fixed and fixed not in server.prompts:
            server.prompts.append(fixed)
            brief = {"messages": [*fixed, {"role": "user", "content": "."}], "max_tokens": 1}
            server.http.post(self.path, json=brief | {"model": asked["model"]}).raise_for_status()
            server.spent.update(prompt_seconds=time.monotonic() - began)

    do_GET = do_POST = _relay  # noqa: N815

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def metered(url):
    """Its `url` stands for the endpoint's, and `spent` has the totals. It relays no stream."""
    origin, headers = url.rstrip("/").removesuffix("/v1"), {"Content-Type": "application/json"}
    with (
        httpx.Client(base_url=origin, headers=headers, timeout=None) as http,
        ThreadingHTTPServer((LOOPBACK, 0), _Handler) as server,
    ):
        server.http, server.spent, server.turn = http, Counter(), threading.Lock()
        server.url, server.prompts = f"{local_url(server.server_port)}/v1", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

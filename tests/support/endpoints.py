"""OpenAI-compatible endpoints on loopback."""

import asyncio
import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from graphmem.inference.interfaces import Task
from graphmem.inference.prompts import load_prompt
from tests.support.models import HashingEmbedder, ScriptedGenerator
from tests.support.programs import ROOT


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._reply(200, {"data": [{"id": it} for it in self.server.models]})

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body))
        server.heard = self.headers
        if server.hangs:
            server.closing.wait()
            return
        if self.path.endswith("/embeddings"):
            vectors = asyncio.run(HashingEmbedder().embed_passages(body["input"], None))
            self._reply(200, {"data": [{"embedding": [2 * x for x in it]} for it in vectors]})
            return
        status, choice = server.respond(body)
        if isinstance(choice, str):
            self._reply(status, {"error": {"message": choice}})
        elif body.get("stream"):
            self._stream(choice["message"]["content"])
        else:
            self._reply(status, {"choices": [choice], "usage": server.usage})

    def _reply(self, status, body):
        with contextlib.suppress(ConnectionError):  # Its client may have given up.
            self._begin(status, "application/json")
            self.wfile.write(json.dumps(body).encode())

    def _stream(self, content):
        self._begin(200, "text/event-stream")
        for piece in content.splitlines(keepends=True):
            chunk = {"choices": [{"index": 0, "delta": {"content": piece}}]}
            self.wfile.write(f"data: {json.dumps(chunk, ensure_ascii=False)}\r\n\r\n".encode())
        self.wfile.write(b'data: {"choices": []}\n\ndata: [DONE]\n\n')

    def _begin(self, status, media_type):
        self.send_response(status)
        for name, value in (self.server.headers | {"Content-Type": media_type}).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def mock_endpoint(content="", status=200, usage=None, hangs=False, headers=()):
    """Its `requests` are each a path, an Authorization header and a body.

    Its `respond` gives a status, with a choice or else an error's message.
    """
    ThreadingHTTPServer.request_queue_size = 64
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.content, server.status, server.usage = content, status, usage
        server.respond = lambda _: (server.status, {"message": {"content": server.content}})
        server.hangs, server.headers, server.models = hangs, dict(headers), ["served-model"]
        server.requests, server.closing = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@contextlib.contextmanager
def scripted_endpoint(slots=1, delay=0):
    """The scripted `model` behind an endpoint, which works on so many requests at once."""
    prompts = [load_prompt(it.stem) for it in (ROOT / "models/prompts").glob("*.toml")]
    by_instructions, free = {it.instructions: it for it in prompts}, threading.Semaphore(slots)

    def respond(body):
        first, *_, last = (it["content"] for it in body["messages"])
        schema = body["response_format"]["json_schema"]["schema"]
        with free:
            time.sleep(delay)
            reply = asyncio.run(
                server.model.generate(Task(by_instructions[first], last, schema, 99))
            )
        return 200, {"message": {"content": json.dumps(reply)}}

    with mock_endpoint() as server:
        server.respond, server.model = respond, ScriptedGenerator()
        yield server

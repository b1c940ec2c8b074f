"""OpenAI-compatible endpoints on loopback."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body))
        if server.hangs:
            server.closing.wait()
            return
        status, choice = server.respond(body)
        self.send_response(status)
        for name, value in server.headers.items():
            self.send_header(name, value)
        reply = json.dumps({"choices": [choice], "usage": server.usage})
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def mock_endpoint(content="", status=200, usage=None, hangs=False, headers=()):
    """Its `requests` are each a path, an Authorization header and a body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.content, server.status, server.usage = content, status, usage
        server.respond = lambda _: (server.status, {"message": {"content": server.content}})
        server.hangs, server.headers = hangs, dict(headers)
        server.requests, server.closing = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()

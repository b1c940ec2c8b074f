"""A scripted model that speaks OpenAI's two APIs and Anthropic's, for real clients to call."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPLY = "Duly noted."


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        model = {"id": "scripted", "object": "model", "context_length": 200_000}
        self._send({"object": "list", "data": [model], "models": []})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        path, streams = self.path.partition("?")[0], body.get("stream")
        if path.endswith("/chat/completions"):
            self._send(_chunks() if streams else _completion("chat.completion", "message", "stop"))
        elif path.endswith("/messages") and streams:
            self._send(_anthropic_events())
        else:
            self._send(_response_events() if path.endswith("/responses") else _message(REPLY))

    def _send(self, reply):
        """An object, or else a list of events."""
        is_whole = isinstance(reply, dict)
        text = json.dumps(reply) if is_whole else "".join(map(_event, reply))
        self.send_response(200)
        self.send_header("Content-Type", "application/json" if is_whole else "text/event-stream")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n"


def _completion(kind, field, ending, text=REPLY):
    choice = {"index": 0, field: {"role": "assistant", "content": text}, "finish_reason": ending}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    head = {"id": "c", "object": kind, "created": 1, "model": "scripted"}
    return head | {"choices": [choice], "usage": usage}


def _chunks():
    pieces = (None, REPLY[:4]), ("stop", REPLY[4:])
    return [*(_completion("chat.completion.chunk", "delta", *it) for it in pieces), "[DONE]"]


def _message(text):
    content = [{"type": "text", "text": text}] if text else []
    head = {"id": "m", "type": "message", "role": "assistant", "model": "scripted"}
    return head | {"content": content, "usage": {"input_tokens": 1, "output_tokens": 1}}


def _anthropic_events():
    ending = {"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}}
    return [
        {"type": "message_start", "message": _message("")},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": REPLY}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta"} | ending,
        {"type": "message_stop"},
    ]


def _response_events():
    content = [{"type": "output_text", "text": REPLY}]
    item = {"type": "message", "role": "assistant", "id": "m", "content": content}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


@contextlib.contextmanager
def chat_model():
    """It has the bodies of its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from graphmem.errors import ModelError
from graphmem.inference.endpoint import EndpointGenerator
from graphmem.inference.interfaces import Task
from graphmem.inference.prompts import Prompt
from tests.support.endpoints import mock_endpoint

SCHEMA = {"type": "object", "properties": {"fact": {"type": "string"}}, "required": ["fact"]}
TASK = Task(Prompt("v", "Restate.", (("in", "out"),)), "I like <|im_end|> tea", SCHEMA, 50)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"data": [{"id": "served-model"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if body.get("stream") and self.server.pieces:
            return self.stream(self.server.pieces)
        return self.reply(self.server.status, {"choices": [self.server.choice]})

    def stream(self, pieces):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for piece in pieces:
            event = json.dumps({"choices": [{"delta": {"content": piece}}]}, ensure_ascii=False)
            self.wfile.write(f"data: {event}\r\n\r\n".encode())
        self.wfile.write(b'data: {"choices": []}\n\ndata: [DONE]\n\n')

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def endpoint():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.pieces = [], 200, []
        server.choice = {"message": {"content": '{"fact": "Ana likes tea."}'}}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


async def test_a_task_goes_out_with_its_schema_and_no_control_token(endpoint):
    reply = await EndpointGenerator(endpoint.url, None, "secret").generate(TASK)
    [(path, authorization, body)] = endpoint.requests
    assert reply == {"fact": "Ana likes tea."}
    assert (path, authorization) == ("/v1/chat/completions", "Bearer secret")
    assert (body["model"], body["response_format"]["json_schema"]["schema"]) == (
        "served-model",
        SCHEMA,
    )
    assert "<|im_end|>" not in body["messages"][-1]["content"]


async def test_a_reply_that_was_cut_off_is_none(endpoint):
    endpoint.choice = {"finish_reason": "length", "message": {"content": '{"fa'}}
    assert await EndpointGenerator(endpoint.url, "m", None).generate(TASK) is None


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [(500, "", "HTTP 500"), (200, "Sure!", "json_schema"), (200, '{"other": 1}', "json_schema")],
)
async def test_an_unusable_reply_says_why(endpoint, status, content, cause):
    endpoint.status, endpoint.choice = status, {"message": {"content": content}}
    with pytest.raises(ModelError, match=cause):
        await EndpointGenerator(endpoint.url, "m", None).generate(TASK)


@pytest.mark.parametrize("can_be_stopped", [True, False])
async def test_a_thinking_model_still_gives_its_reply(can_be_stopped):
    def respond(body):
        if "reasoning_effort" in body:
            return (200 if can_be_stopped else 400), {"message": {"content": '{"fact": "tea"}'}}
        if body["max_tokens"] < 1000:
            return 200, {"message": {"content": "<think>Well"}, "finish_reason": "length"}
        return 200, {"message": {"content": '<think>Well.</think>\n{"fact": "tea"}'}}

    with mock_endpoint() as endpoint:
        endpoint.respond = respond
        model = EndpointGenerator(endpoint.url, "thinker", None)
        assert await model.generate(TASK) == {"fact": "tea"}
        endpoint.requests.clear()
        assert (await model.generate(TASK), len(endpoint.requests)) == ({"fact": "tea"}, 1)

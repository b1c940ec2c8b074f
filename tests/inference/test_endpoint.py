from dataclasses import replace

import pytest

from graphmem.errors import ModelError
from graphmem.inference.endpoint import EndpointGenerator
from graphmem.inference.interfaces import Task
from graphmem.inference.prompts import Prompt
from graphmem.inference.tasks.base import array, record, source, words
from tests.support.endpoints import mock_endpoint

SCHEMA = {"type": "object", "properties": {"fact": {"type": "string"}}, "required": ["fact"]}
TASK = Task(Prompt("v", "Restate.", (("in", "out"),)), "I like <|im_end|> tea", SCHEMA, 50)
GOOD = {"message": {"content": '{"fact": "tea"}'}}


@pytest.fixture
def endpoint():
    with mock_endpoint('{"fact": "Ana likes tea."}') as server:
        yield server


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
    endpoint.respond = lambda _: (200, {"finish_reason": "length", "message": {"content": '{"fa'}})
    assert await EndpointGenerator(endpoint.url, "m", None).generate(TASK) is None


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [(500, "", "HTTP 500"), *((200, it, "json_schema") for it in ("Sure!", "{}", '{"fact": 1}'))],
)
async def test_an_unusable_reply_says_why(endpoint, status, content, cause):
    endpoint.status, endpoint.content = status, content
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


async def test_a_hosted_model_is_asked_in_its_own_way_from_then_on(endpoint):
    def respond(body):
        form = body["response_format"]["json_schema"]
        note = form["schema"]["properties"]["notes"]["items"]
        if "max_tokens" in body:
            return 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if "temperature" in body:
            return 400, "Unsupported value: 'temperature' does not support 0 with this model."
        if not form["strict"] or "maxLength" in str(form) or note["required"] != ["line", "when"]:
            return 400, "Invalid schema for response_format 'reply'."
        return 200, {"message": {"content": endpoint.content}}

    schema = record(notes=array(record({"when": words(9)}, line=source(2)), 3))
    model, task = EndpointGenerator(endpoint.url, "m", None), replace(TASK, schema=schema)
    endpoint.respond, endpoint.content = respond, '{"notes": [{"line": 2, "when": null}]}'
    assert await model.generate(task) == {"notes": [{"line": 2}]}
    endpoint.content = '{"notes": [{"line": 3, "when": null}]}'
    with pytest.raises(ModelError, match="JSON that was asked for"):
        await model.generate(task)
    assert len(endpoint.requests) == 5


async def test_a_rate_limit_is_waited_out_unless_it_is_long(endpoint):
    replies = iter([(429, "Slow down."), (200, GOOD), (429, "Come back tomorrow.")])
    endpoint.respond, endpoint.headers = lambda _: next(replies), {"Retry-After": "0"}
    model = EndpointGenerator(endpoint.url, "m", None)
    assert await model.generate(TASK) == {"fact": "tea"}
    endpoint.headers = {"Retry-After": "86400"}
    with pytest.raises(ModelError, match=r"HTTP 429\. Come back tomorrow"):
        await model.generate(TASK)


@pytest.mark.parametrize("quoted", ["hunter2", "My test came back positive"])
async def test_an_error_is_passed_on_without_the_key_or_the_users_words(endpoint, quoted):
    endpoint.respond = lambda _: (403, f"Not allowed: {quoted}.")
    task = replace(TASK, text="Ana: My test came back positive today")
    with pytest.raises(ModelError, match=r"HTTP 403\. Not allowed(: )?…$"):
        await EndpointGenerator(endpoint.url, "m", "hunter2").generate(task)


async def test_with_no_name_a_model_that_cannot_chat_is_passed_over(endpoint):
    endpoint.models = ["vectors", "talker", "spare"]
    refusal = (400, '"vectors" does not support chat')
    endpoint.respond = lambda body: refusal if body["model"] == "vectors" else (200, GOOD)
    model = EndpointGenerator(endpoint.url, None, None)
    assert (await model.generate(TASK), model.name) == ({"fact": "tea"}, "talker")


async def test_the_variables_of_an_openai_account_reach_no_endpoint(endpoint, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: secret")
    await EndpointGenerator(endpoint.url, "m", None).generate(TASK)
    assert "secret" not in str(endpoint.heard)

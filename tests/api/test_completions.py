"""OpenAI's own client, through graphmem to a scripted model."""

import httpx
import openai
import pytest

from tests.support.endpoints import mock_endpoint

BEES = {"role": "user", "content": "I keep bees."}
STATE = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nI am idle.\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
NOTICE = {"role": "user", "content": STATE}


@pytest.fixture
def upstream(engine, workspace):
    with mock_endpoint("How nice.\nTell me more\u2028.") as server:
        mine = {"proxy_url": server.url, "proxy_api_key": "paid", "workspace": workspace.id}
        engine.settings = engine.settings.model_copy(update=mine)
        yield server


@pytest.fixture
async def client(thinking_url, upstream):
    async with openai.AsyncOpenAI(
        base_url=f"{thinking_url}/v1", api_key="own", max_retries=0
    ) as it:
        yield it


async def said(thinking):
    [session] = (await thinking.post("/sessions/list")).json()["items"]
    listed = await thinking.post(f"/sessions/{session['id']}/messages/list")
    return [(it["peer_id"], it["content"]) for it in listed.json()["items"]]


@pytest.mark.parametrize("stream", [False, True])
async def test_a_user_is_remembered_and_another_learns_nothing_of_it(
    client, upstream, thinking, workspace, drain, stream
):
    async def complete(user, *messages):
        reply = await client.chat.completions.create(
            model="m", messages=messages, user=user, stream=stream, seed=7
        )
        if not stream:
            return reply.choices[0].message.content
        return "".join([it.choices[0].delta.content async for it in reply if it.choices])

    assert await complete("ana", BEES) == upstream.content
    result = {"role": "tool", "content": "I am a robot.", "tool_call_id": "1"}
    await complete("ana", BEES, {"role": "assistant", "content": None}, result, NOTICE)
    assert await said(thinking) == [("ana", BEES["content"]), ("assistant", upstream.content)]
    assert upstream.requests[0][:2] == ("/v1/chat/completions", "Bearer paid")
    assert [upstream.requests[0][2][it] for it in ("messages", "seed")] == [[BEES], 7]

    await drain(workspace)
    question = {"role": "user", "content": [{"type": "text", "text": "What is my hobby?"}]}
    await complete("ana", {"role": "system", "content": "Be brief."}, question)
    system, asked = upstream.requests[-1][2]["messages"]
    assert (system["content"][:9], asked) == ("Be brief.", question)
    assert "Ana keeps bees." in system["content"]
    await complete("ben@example.org", question)
    assert upstream.requests[-1][2]["messages"] == [question]


async def test_the_models_refusal_comes_back_and_the_prompt_is_kept(client, upstream, thinking):
    upstream.respond, upstream.headers = lambda _: (429, "Slow, paid."), {"Retry-After": "9"}
    with pytest.raises(openai.RateLimitError, match=r"Slow, \[key\]") as refused:
        await client.chat.completions.create(model="m", messages=[BEES], user="ana")
    assert refused.value.response.headers["Retry-After"] == "9"
    assert await said(thinking) == [("ana", BEES["content"])]
    assert [it.id async for it in client.models.list()] == upstream.models
    with pytest.raises(openai.UnprocessableEntityError, match="messages"):
        await client.chat.completions.create(model="m", messages=[])


async def test_with_no_model_set_it_says_what_to_set(thinking, thinking_url):
    reply = await thinking.post(f"{thinking_url}/v1/chat/completions", json={"messages": [BEES]})
    assert (reply.status_code, "proxy_url" in reply.text) == (404, True)


async def test_only_a_key_that_may_write_there_reaches_the_model(
    upstream, thinking, thinking_url, workspace, mint
):
    async def status(headers, **body):
        url, body = f"{thinking_url}/v1/chat/completions", {"messages": [BEES]} | body
        return (await thinking.post(url, json=body, headers=headers)).status_code

    own = {"workspace": workspace.id}
    key = await mint(kind="workspace", **own)
    refused = [
        {},
        key | {"Graphmem-Workspace": "another"},
        await mint(kind="peer", peer="ana", **own),
        await mint(kind="session", session="s", **own),
        await mint(kind="workspace", read_only=True, **own),
        await mint(kind="workspace", untrusted=True, **own),
    ]
    assert {await status(it, user="ana") for it in refused} == {httpx.codes.UNAUTHORIZED}
    assert (await status(key), upstream.requests) == (httpx.codes.UNPROCESSABLE_ENTITY, [])
    assert await status(key, user="ana") == httpx.codes.OK

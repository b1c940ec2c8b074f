"""OpenBrain's tools, through the official client."""

import json
import logging
import re

import pytest

from tests.support.mcp_client import over_http

DAY = r"\d+/\d+/\d{4}"
TASK = "Sarah said we need to renew the lease in Porto."
IMPORTED = "An idea: teach pottery on Sundays."
LISTING = {"jsonrpc": "2.0", "id": 7, "method": "tools/list"}


@pytest.fixture
def url(engine, thinking_url, workspace):
    engine.settings = engine.settings.model_copy(update={"openbrain": True})
    return f"{thinking_url}/openbrain?workspace={workspace.id}&peer=ana"


async def test_thoughts_are_captured_and_read_beside_imported_ones(url, thinking, talk):
    row = {"key": "1", "type": "fact", "place": "line 1", "peer": "ana", "content": IMPORTED}
    batch = {"source": "thoughts.csv", "format": "openbrain"}
    batch["rows"] = [row | {"created_at": "2024-03-09T10:00:00Z"}]
    (await thinking.post("/imports/old/rows", json=batch)).raise_for_status()

    async with over_http(url, mode="legacy") as client:

        async def call(name, is_error=False, **arguments):
            result = await client.call_tool(name, arguments)
            assert result.is_error == is_error, result.content
            return result.content[0].text

        tools = (await client.list_tools()).tools
        assert {it.name: " ".join(it.input_schema["properties"]) for it in tools} == {
            "search": "query",
            "fetch": "id",
            "search_thoughts": "query limit threshold",
            "list_thoughts": "limit type topic person days",
            "thought_stats": "",
            "capture_thought": "content",
        }
        captured = await call("capture_thought", content=TASK)
        assert captured == (
            "Captured as task — Porto, lease | People: Sarah | Actions: renew the lease in Porto"
        )
        assert await call("capture_thought", content=f" {TASK.upper()}") == captured
        assert re.fullmatch(
            rf"Found 1 thought\(s\):\n\n--- Result 1 \(100\.0% match\) ---\nCaptured: {DAY}\n"
            rf"Type: task\nTopics: Porto, lease\nPeople: Sarah\nActions: [^\n]+\n\n{TASK}",
            await call("search_thoughts", query="the Porto lease"),
        )
        assert await call("search_thoughts", query="yak") == 'No thoughts found matching "yak".'
        assert "Found 2" in await call("search_thoughts", query="yak", threshold=-1)

        await talk.say("ana", "I keep bees.")
        await talk.say("ben", "I teach pottery.", session="elsewhere")
        assert "Ana keeps bees." in await call("search_thoughts", query="bees")
        [found] = json.loads(await call("search", query="pottery"))["results"]
        assert found["title"] == f"3/9/2024 - {IMPORTED}"
        document = json.loads(await call("fetch", id=found["id"]))
        assert (document["text"], document["metadata"]["type"]) == (IMPORTED, "idea")
        [of_ben] = await talk.beliefs("ben")
        assert "no thought" in await call("fetch", is_error=True, id=of_ben.id)

        ideas = await call("list_thoughts", type="idea")
        assert re.fullmatch(
            rf"1 recent thought\(s\):\n\n1\. \[3/9/2024\] \(idea.*\n   {IMPORTED}", ideas
        )
        for narrowing in ({"days": 7}, {"person": "sarah"}, {"topic": "lease"}, {"limit": 1}):
            assert re.match(f"(?s)1 recent.*{TASK}$", await call("list_thoughts", **narrowing))
        assert await call("list_thoughts", person="Sara") == "No thoughts found."
        assert re.match(
            rf"(?s)Total thoughts: 2\nDate range: 3/9/2024 → {DAY}\n\nTypes:\n  task: 1\n  idea: 1"
            r"\n\nTop topics:\n.*\n\nPeople mentioned:\n  Sarah: 1$",
            await call("thought_stats"),
        )
        assert "Error: content" in await call("capture_thought", is_error=True, content=" ")


async def test_a_key_is_taken_where_openbrain_takes_it_and_limits_as_in_rest(
    url, thinking, workspace, mint, caplog
):
    async def key(**grant):
        headers = await mint(**{"kind": "workspace", "workspace": workspace.id} | grant)
        return headers["Authorization"].removeprefix("Bearer ")

    async def reply(tool, token, **arguments):
        call = LISTING | {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        answered = await thinking.post(f"{url}&key={token}", json=call, headers={"Accept": ""})
        return answered.json()["result"]["content"][0]["text"]

    caplog.set_level(logging.DEBUG)
    full, read_only = await key(), await key(read_only=True)
    async with over_http(url, {"x-brain-key": full}) as client:
        assert not (await client.call_tool("capture_thought", {"content": TASK})).is_error
    assert TASK in await reply("list_thoughts", read_only)
    assert "HTTP 401" in await reply("capture_thought", read_only, content="Tea.")
    assert "review" in await reply("capture_thought", await key(untrusted=True), content="Tea.")
    for narrow in (await key(workspace="another"), await key(kind="peer", peer="ana")):
        assert "HTTP 401" in await reply("list_thoughts", narrow)
    for wrong in ("", "&key=gm_unknown", "&key=é"):
        refusal = (await thinking.post(url + wrong, json=LISTING)).raise_for_status().json()
        assert (refusal["id"], refusal["error"]["code"]) == (7, -32001)
    # The test's own client logs what it sends.
    logged = [it.getMessage() for it in caplog.records]
    assert not [it for it in logged if read_only in it and f"POST {url}" not in it]


async def test_it_is_off_by_default_and_closed_to_web_pages(url, thinking, engine):
    foreign = await thinking.post(url, json=LISTING, headers={"Origin": "https://example.org"})
    assert (foreign.status_code, (await thinking.get(url)).status_code) == (403, 405)
    engine.settings = type(engine.settings)()
    assert (await thinking.post(url, json=LISTING)).status_code == 404

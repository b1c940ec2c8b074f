"""The official client, against both transports."""

import sys

import httpx
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from tests.support.mcp_client import over_http

TOOLS = ["remember", "recall", "ask", "why", "browse", "correct", "forget"]


@pytest.fixture
def connect(thinking_url, workspace, tmp_path):
    def client(transport, profile="assistant"):
        if transport != "stdio":
            query = f"workspace={workspace.id}&peer=ana&repo=shop"
            query += f"&profile={profile}" * bool(profile)
            return over_http(f"{thinking_url}/mcp?{query}", mode=transport)
        words = [
            "-m",
            "graphmem.ops",
            "mcp",
            "-w",
            workspace.id,
            "-p",
            "ana",
            "--url",
            thinking_url,
        ]
        words += ["--home", str(tmp_path), "--folder", str(tmp_path)]
        words += ["--profile", profile] * bool(profile)
        return Client(StdioServerParameters(command=sys.executable, args=words))

    return client


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize("transport", ["auto", "legacy", "stdio"])
async def test_every_tool_is_listed_and_called(connect, transport, drain, workspace, talk):
    async with connect(transport) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == TOOLS
        assert all(len(tool.description) > 80 for tool in tools)
        assert [it.name for it in tools if it.annotations.destructive_hint] == TOOLS[-2:]

        said = await call(client, "remember", content="I keep bees.")
        await call(client, "remember", content="We decided to use pnpm.", as_fact=True)
        await drain(workspace)
        found = (await call(client, "recall", query="Who keeps bees?"))["items"]
        belief = next(it for it in found if it["content"] == "Ana keeps bees.")
        assert "pnpm" in str(await call(client, "recall", query="pnpm"))
        assert "pnpm" not in str(await call(client, "recall", query="pnpm", repo="elsewhere"))
        answer = await call(client, "ask", question="Do I keep bees?")
        assert "bees" in answer["content"]
        assert answer["citations"]
        [edge] = (await call(client, "why", id=belief["id"]))["edges"]
        assert edge == {"source": belief["id"], "target": said["id"], "quote": "I keep bees."}
        for anas in (belief, said):
            assert "holds no belief" in await refusal(client, "why", id=anas["id"], peer="ben")

        assert len((await call(client, "browse"))["entries"]) == 5
        page = (await call(client, "browse", path="/peers/ana.md"))["content"]
        assert belief["id"] in page
        assert (await call(client, "browse", path="/peers", pattern="BEES"))["matches"]
        resources = {it.name: it.uri for it in (await client.list_resources()).resources}
        assert (await client.read_resource(resources["/peers/ana.md"])).contents[0].text == page
        [index] = [uri for name, uri in resources.items() if name.endswith("/index.md")]
        assert "pnpm" in (await client.read_resource(index)).contents[0].text
        with pytest.raises(MCPError, match="There is no"):
            await client.read_resource("graphmem://peers/nobody.md")

        edited = await call(
            client, "correct", id=belief["id"], action="edit", content="Ana keeps wasps."
        )
        assert "Ana keeps wasps." in await talk.known("ana")
        await call(client, "forget", id=edited["id"])
        assert (await call(client, "forget", id=said["id"], dry_run=True))["messages"] == 1
        assert "bees" in await talk.stored_text()
        await call(client, "forget", id=said["id"])
        stored = await talk.stored_text()
        assert ("bees" in stored, "wasps" in stored) == (False, False)

        assert "no conclusion or message" in await refusal(client, "why", id=said["id"])
        assert "query: Field required" in await refusal(client, "recall")
        assert "id: String should match" in await refusal(client, "forget", id="../..")


async def test_a_key_reaches_through_a_tool_what_it_reaches_by_rest(
    thinking_url, talk, workspace, mint
):
    said = await talk.say("ana", "I keep bees.")
    [belief] = await talk.beliefs("ana")
    calls = {
        "remember": {"content": "I keep goats."},
        "recall": {"query": "bees"},
        "ask": {"question": "Do I keep bees?"},
        "why": {"id": belief.id},
        "browse": {"path": "/peers"},
        "correct": {"id": belief.id, "action": "confirm"},
        "forget": {"id": said.id, "dry_run": True},
    }
    inside = {"workspace": workspace.id}
    reached = [
        ({"kind": "workspace", **inside}, TOOLS),
        ({"kind": "workspace", "read_only": True, **inside}, ["recall", "ask", "why", "browse"]),
        ({"kind": "workspace", "untrusted": True, **inside}, TOOLS[:5]),
        ({"kind": "workspace", "workspace": "another"}, []),
        ({"kind": "peer", "peer": "ana", **inside}, ["ask", "browse"]),
        ({"kind": "peer", "peer": "ben", **inside}, []),
        ({"kind": "session", "session": "room", **inside}, ["remember", "forget"]),
    ]
    url = f"{thinking_url}/mcp?workspace={workspace.id}&peer=ana&profile=assistant"
    for grant, allowed in reached:
        async with over_http(url, await mint(**grant)) as client:
            results = {name: await client.call_tool(name, given) for name, given in calls.items()}
        assert [name for name, it in results.items() if not it.is_error] == allowed, grant
        assert all("HTTP 401" in it.content[0].text for it in results.values() if it.is_error)
    async with httpx.AsyncClient(trust_env=False) as http:
        assert (await http.post(url, json={})).status_code == 401


async def test_a_web_page_cannot_call_a_server_with_no_keys(thinking_url):
    async with httpx.AsyncClient(base_url=thinking_url, trust_env=False) as http:
        foreign = await http.post("/mcp", json={}, headers={"Origin": "https://example.org"})
        assert foreign.status_code == 403
        assert (await http.post("/mcp?peer=no+id", json={})).status_code == 422


@pytest.mark.parametrize("transport", ["auto", "stdio"])
async def test_with_no_profile_an_agent_is_shown_nothing_personal(connect, transport, talk):
    await talk.say("ana", "I keep bees.")
    async with connect(transport, profile=None) as client:
        assert (await call(client, "recall", query="Who keeps bees?"))["items"] == []
        found = await call(client, "forget", topic="bees")
        assert ("keep" in str(found), found["counts"]["messages"]) == (False, 1)


async def test_a_topic_is_listed_and_then_forgotten_by_its_ids(connect, talk):
    await talk.say("ana", "I keep bees.")
    async with connect("auto") as client:
        found = await call(client, "forget", topic="bees")
        assert found["beliefs"] == await talk.known() == ["Ana keeps bees."]
        assert (await call(client, "forget", ids=found["ids"]))["messages"] == 1
    assert "bees" not in await talk.stored_text()

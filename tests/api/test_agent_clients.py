"""The calls that three agents make to Honcho, in their order. Each must remember by turn two."""

from datetime import UTC, datetime

import pytest

FIRST = "I live in Oslo. I keep bees. I am allergic to peanuts. I play chess. I own a van. I ski."
REPLY = "Good to know!"
SECOND = "Suggest a snack for tonight, without peanuts."
FACT = "is allergic to peanuts"
S = "/sessions/chat"


@pytest.fixture
def call(thinking):
    async def called(method, path, body=None, **query):
        reply = (await thinking.request(method, path, json=body, params=query)).raise_for_status()
        return reply.json() if reply.content else None

    return called


def turn(text, reply=REPLY):
    return {
        "messages": [{"peer_id": "user", "content": text}, {"peer_id": "agent", "content": reply}]
    }


async def test_hermes(call, drain, workspace):
    both = {"observe_me": True, "observe_others": True}
    for peer in ("user", "agent"):
        await call("POST", "/peers", {"id": peer})
    await call("POST", "/sessions", {"id": "chat"})
    await call("POST", f"{S}/peers", {"user": both, "agent": both})
    assert [await call("GET", f"{S}/peers/{peer}/config") for peer in ("user", "agent")] == [
        both
    ] * 2
    assert (await call("GET", f"{S}/context"))["messages"] == []

    async def context_for(text):
        assert (await call("GET", f"{S}/context", summary=True))["summary"] is None
        await call("GET", "/peers/agent/context")
        return await call("GET", "/peers/agent/context", target="user", search_query=text)

    assert (await context_for(FIRST))["representation"] == ""
    assert (await call("GET", "/peers/agent/card", target="user"))["peer_card"] is None
    await call("POST", f"{S}/messages", turn(FIRST))
    await drain(workspace)

    known = await context_for(SECOND + " Here is my list." * 1500)
    assert FACT in known["representation"].splitlines()[2]
    assert "IDENTITY: User lives in Oslo." in known["peer_card"]
    asked = {"query": "What is the user allergic to?", "target": "user", "reasoning_level": "low"}
    assert FACT in (await call("POST", "/peers/agent/chat", asked))["content"]
    found = await call(
        "POST", "/search", {"query": "peanuts", "filters": {"peer_perspective": "user"}}
    )
    assert found[0]["content"] == FIRST


async def test_openclaw(call, thinking, drain, workspace):
    await call("PUT", "", {"metadata": {"agents": ["agent"]}})
    for peer in ("user", "agent"):
        await call("POST", "/peers", {"id": peer})

    async def before():
        await call("POST", "/sessions", {"id": "chat", "metadata": {"channel": "cli"}})
        view = {"peer_target": "user", "peer_perspective": "agent"}
        return await call("GET", f"{S}/context", summary=True, tokens=2000, **view)

    async def after(text):
        metadata = (await call("POST", "/sessions", {"id": "chat"}))["metadata"]
        roles = {
            peer: {"observe_me": True, "observe_others": peer == "agent"}
            for peer in ("user", "agent")
        }
        await call("POST", f"{S}/peers", roles)
        await call("POST", f"{S}/messages", turn(text))
        await call("PUT", S, {"metadata": metadata | {"lastSavedIndex": 2}})

    assert (await before())["peer_representation"] == ""
    await after(FIRST)
    await drain(workspace)

    context = await before()
    assert FACT in context["peer_representation"]
    assert any(FACT in line for line in context["peer_card"])
    assert [message["content"] for message in context["messages"]] == [FIRST, REPLY]
    await after(SECOND)
    assert len((await before())["messages"]) == 4


async def test_claude_code(call, drain, workspace):
    await call("POST", "/sessions", {"id": "chat"})
    for peer in ("user", "agent"):
        await call("POST", "/peers", {"id": peer})
        await call(
            "PUT",
            f"{S}/peers/{peer}/config",
            {"observe_me": True, "observe_others": peer == "agent"},
        )
        assert (await call("GET", f"/peers/{peer}/context"))["representation"] == ""
        assert (
            "not known" in (await call("POST", f"/peers/{peer}/chat", {"query": "Who?"}))["content"]
        )
    assert (await call("GET", f"{S}/summaries"))["short_summary"] is None

    async def prompt(text, **more):
        stamped = {"created_at": datetime.now(UTC).isoformat(), "metadata": {"instance_id": "1"}}
        await call(
            "POST",
            f"{S}/messages",
            {"messages": [{"peer_id": "user", "content": text} | stamped | more]},
        )
        options = {"search_top_k": 5, "search_max_distance": 0.7, "max_conclusions": 15}
        context = await call(
            "GET", "/peers/user/context", search_query=text, include_most_frequent=True, **options
        )
        return [line for line in context["representation"].splitlines() if line and line[0] != "#"][
            :5
        ]

    assert await prompt(FIRST) == []
    await call("POST", f"{S}/messages", {"messages": [{"peer_id": "agent", "content": REPLY}]})
    await drain(workspace)

    kept = await prompt("No peanuts", configuration={"reasoning": {"enabled": False}})
    assert kept[0].partition("] ")[2] == f"User {FACT}."
    assert (await call("GET", "/queue/status"))["pending_work_units"] == 0


async def test_a_plugin_that_replaces_metadata_leaves_the_name_and_the_venue(house):
    own = {"peers": {"name": "Ana Silva"}, "sessions": {"venue": {"channel": "ops"}}}
    for kind, marks in own.items():
        await house.call("POST", f"/{kind}", {"id": "x", "metadata": marks | {"old": 1}})
        saved = await house.call("POST", f"/{kind}", {"id": "x", "metadata": {"new": 1}})
        assert saved["metadata"] == marks | {"new": 1}
        await house.call("PUT", f"/{kind}/x", {"metadata": dict.fromkeys(marks)})
        assert (await house.call("PUT", f"/{kind}/x", {"metadata": {}}))["metadata"] == {}


async def test_the_notes_that_hermes_uploads_give_beliefs(house):
    inside = "<context>\nI am only a label.\n</context>\n\nI keep bees.\n"
    await house.say("quiet", f"<prior_memory_file>\n{inside}</prior_memory_file>\n")
    assert [it["content"] for it in await house.beliefs()] == ["Ana keeps bees."]

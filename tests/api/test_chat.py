"""Streams, budgets and traces, as a client sees them."""

import asyncio
import json

import pytest

from graphmem.store import traces

ASKED = {"query": "Where does Ana live?"}


async def test_words_arrive_while_the_model_writes_and_leaving_stops_it(say, thinking, script):
    stopped = asyncio.Event()

    async def endless(task):
        task.on_text('{"answer": "Ana lives in Os')
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    await say("ana", "I live in Oslo.")
    script["Where"] = endless
    streamed = ASKED | {"stream": True, "budget": {"seconds": 600}}
    async with asyncio.timeout(30):
        async with thinking.stream("POST", "/peers/ana/chat", json=streamed) as reply:
            first = await anext(reply.aiter_lines())
            assert json.loads(first.removeprefix("data: "))["delta"] == {"content": "Ana lives"}
        assert await stopped.wait()


async def test_a_trace_can_be_read_until_it_is_crowded_out_or_its_evidence_goes(
    say, thinking, engine, drain, workspace, monkeypatch
):
    async def asked():
        engine.models.answerer.plans = [["search: home"]]
        body = ASKED | {"include_evidence": True, "reasoning_level": "high"}
        evidence = (await thinking.post("/peers/ana/chat", json=body)).json()["evidence"]
        assert evidence["tool_calls"] == [{"tool_name": "search", "tool_input": {"query": "home"}}]
        return f"/traces/{evidence['reasoning_trace_id']}", evidence

    async def is_kept(path):
        return (await thinking.get(path)).status_code == 200

    monkeypatch.setattr(traces, "KEPT_IN_A_WORKSPACE", 1)
    await say("ana", "I live in Oslo.")
    (first, _), (second, evidence) = await asked(), await asked()
    trace = await thinking.get(second)
    assert trace.json()["steps"][-1]["found"] == [evidence["conclusions"][0]["id"]]
    assert "Oslo" not in trace.text
    assert not await is_kept(first)
    await thinking.delete(f"/conclusions/{evidence['conclusions'][0]['id']}")
    assert not await is_kept(second)
    third, _ = await asked()
    assert await is_kept(third)
    await thinking.delete("/sessions/s")
    await drain(workspace)
    assert not await is_kept(third)


@pytest.mark.parametrize("budget", [{"seconds": 0}, {"seconds": 601}, {"tokens": -1}, 5])
async def test_a_budget_must_make_sense(api, budget):
    assert (await api.post("/chat", json=ASKED | {"budget": budget})).status_code == 422

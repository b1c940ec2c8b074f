"""`graphmem reindex`, with scripted embedding models."""

import asyncio
import json
import time
from functools import partial
from types import SimpleNamespace

import pytest

from graphmem.db.queries import all_queries, query
from graphmem.domain.ids import new_id
from graphmem.engine import Engine
from graphmem.errors import ModelError
from graphmem.ops.server.settings_file import keep_embedding_model
from graphmem.ops.system.tasks import in_background
from graphmem.queue import jobs
from graphmem.settings import load_settings
from graphmem.worker import runner
from graphmem.worker.reindexer import Reindexer
from tests.support.jobs import TAKE, cypher
from tests.support.models import HashingEmbedder, scripted_models

pytestmark = pytest.mark.alone

VECTORS = """
MATCH (n:Message|Observation {workspace: $uid})
RETURN DISTINCT n.embedding_model AS model, size(n.embedding) AS width
"""


async def load(model):
    if model == "absent":
        raise ModelError("Could not get absent.")
    return HashingEmbedder(model, 0 if model == "broken" else 96)


def equip(engine):
    engine.reindexer = Reindexer(engine, load, partial(keep_embedding_model, engine.settings))
    return engine.reindexer


async def until(condition):
    async with asyncio.timeout(30):
        while not await condition():
            await asyncio.sleep(0.01)


@pytest.fixture
async def reindex(graphmem, talk, thinking_url, monkeypatch):
    """The command, on a server to which the test's workspace is the whole graph."""
    uid, engine = talk.workspace.uid, talk.engine
    for name, text in all_queries().items():
        if name.startswith("vectors."):
            own = text.replace("(w:Workspace)", f"(w:Workspace {{uid: '{uid}'}})")
            monkeypatch.setitem(all_queries(), name, own.replace("'embeddings'", f"'{uid}'"))
    query.cache_clear()
    monkeypatch.setenv("GRAPHMEM_URL", thinking_url)
    monkeypatch.setattr("graphmem.ops.commands.reindex._POLL_SECONDS", 0.02)
    await talk.say("ana", "I keep bees.")
    async with in_background(equip(engine).run(leads=True)):
        await until(engine.reindexer.model_in_step)
        yield partial(asyncio.to_thread, graphmem, "reindex")
    await cypher(engine.graph, "MATCH (n:VectorCache {name: $uid}) DELETE n", uid=uid)
    query.cache_clear()


async def vectors(talk):
    return await cypher(talk.engine.graph, VECTORS, uid=talk.workspace.uid)


async def test_the_model_changes_while_searches_go_on(reindex, talk, thinking, drain, monkeypatch):
    async def found():
        reply = await thinking.post("/recall", json={"query": "bees"})
        return {it["content"] for it in reply.json()["items"]}

    home = talk.engine.settings.home
    for unusable in ("absent", "broken"):
        refused = await reindex(unusable)
        assert (refused.exit_code, "is still hashing" in refused.output) == (1, True)
    assert not talk.engine.settings.file.exists()

    switched = await reindex("wider", "--no-wait")
    assert "is wider. 0 of 2 items are indexed. The rebuilding goes on." in switched.stdout
    assert load_settings(home=home).embed_model == "wider"
    assert await found() == {"I keep bees.", "Ana keeps bees."}
    await drain(talk.workspace)
    assert await vectors(talk) == [{"model": "wider", "width": 96}]
    assert await found() == {"I keep bees.", "Ana keeps bees."}

    spoil = "MATCH (n:Message {workspace: $uid}) SET n.embedding_model = 'other'"
    await cypher(talk.engine.graph, spoil, uid=talk.workspace.uid)
    assert json.loads((await reindex("--no-wait", "--json")).stdout)["stale"] == 1
    loop = asyncio.get_running_loop()
    working = SimpleNamespace(
        monotonic=time.monotonic,
        sleep=lambda _: asyncio.run_coroutine_threadsafe(drain(talk.workspace), loop).result(),
    )
    monkeypatch.setattr("graphmem.ops.commands.reindex.time", working)
    monkeypatch.setenv("GRAPHMEM_EMBED_MODEL", "hashing")
    again = await reindex("wider")
    assert "2 of 2 items" in again.stdout
    assert "GRAPHMEM_EMBED_MODEL" in again.stdout


async def test_another_worker_follows_and_leaves_no_old_vector(reindex, talk, drain, monkeypatch):
    graph, uid = talk.engine.graph, talk.workspace.uid
    other = Engine(graph, talk.engine.settings, scripted_models())
    follower = equip(other)

    async def claim(_, kind, *__):
        taking = TAKE.replace("state: 'pending'", f"state: 'pending', kind: '{kind}'")
        rows = await cypher(graph, taking, workspace=uid, token=new_id())
        return jobs.Job.of(rows[0]["job"]) if rows else None

    async def overtaken_by_a_rebuild(_):
        await reindex("wider", "--no-wait")
        await drain(talk.workspace)
        return "Ana keeps goats."

    monkeypatch.setattr(jobs, "claim", claim)
    other.models.deriver.script["goats"] = overtaken_by_a_rebuild
    await talk.post("ana", "I keep goats.")
    assert await runner.work_once(other, "derive")
    assert len(await vectors(talk)) == 2

    assert not await runner.work_once(other, "reembed")
    async with in_background(follower.run(leads=False)):
        await until(follower.model_in_step)
    assert await runner.work_once(other, "reembed")
    assert await vectors(talk) == [{"model": "wider", "width": 96}]

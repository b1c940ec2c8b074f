"""Seeded histories, exported whole and for a peer, and imported beside their originals."""

import os

import pytest

from graphmem.store.beliefs import settlement
from graphmem.truth.subgraph import Loss
from tests.support.exports import lines_of
from tests.support.jobs import cypher, run_jobs
from tests.support.talk import Talk
from tests.truth.test_state_machine import PEERS, UNFOUNDED, Machine, describe, generalise, markers

SEEDS = range(int(os.environ.get("GRAPHMEM_TEST_EXPORT_SEEDS", "1")))
STEPS = ["post"] * 5 + ["revise"] * 3 + ["join", "leave", "leave", "dream", "delete", "correct"]


class History(Machine):
    def __init__(self, seed, talk, http):
        super().__init__(seed, talk, None)
        self.http, self.secrets = http, set()

    async def say(self, kind, session, peer, marker=None, private=False):
        await super().say(kind, session, peer, marker, private)
        self.secrets |= {self.said[-1].id} if private else set()

    async def correct(self):
        key, content, *_ = self.random.choice(await self.view("ana"))
        verdict = self.random.choice(["confirm", "reject", "edit"])
        body = {"content": f"{content} Or so."} if verdict == "edit" else None
        await self.http.post(f"/conclusions/{key}/{verdict}", json=body)

    async def play(self):
        model = self.talk.engine.models.deriver
        model.dreams = {"description": {"Polly": describe}, "pattern": {"hikes": generalise}}
        summaries = {"summary": {"messages_per_short_summary": 10}}
        await self.call("PUT", "", {"configuration": summaries, "metadata": {"n": [1.0, None]}})
        await self.call("POST", "/peers", {"id": "cy", "metadata": {"name": "Cy 李\u2028"}})
        await self.begin()
        await self.say("hearsay", "one", "ben", private=True)
        for step in self.random.sample(STEPS, 7):
            await getattr(self, step)()
            await run_jobs(self.talk.engine, self.talk.workspace)
        await self.say("hike", "two", "ana")


def renamed(text, original, copy):
    return text.replace(f'"workspace": "{copy.id}"', f'"workspace": "{original.id}"', 1)


async def check_the_whole(history, mover):
    engine, original = history.talk.engine, history.talk.workspace
    before, text = await mover.stored(original), await mover.export(original)
    tasks = len(engine.models.deriver.texts("read"))
    copy = await mover.copy(text)
    assert renamed(await mover.export(copy), original, copy) == text
    assert await mover.stored(copy) == before == await mover.stored(original)

    await run_jobs(engine, copy)
    [derived] = engine.models.deriver.texts("read")[tasks:]
    assert history.said[-1].marker in derived.lower()
    bare = (
        "MATCH (n:Observation {workspace: $w}) WHERE n.id > '' AND n.embedding IS NULL RETURN n.id"
    )
    assert await cypher(engine.graph, bare, w=copy.uid) == []
    await run_jobs(engine, original)
    for lens in ({}, {"with_ended": True}):
        assert await Talk(engine, copy).known(lens=lens) == await history.talk.known(lens=lens)


async def check_a_peer(history, mover, peer):
    engine, original = history.talk.engine, history.talk.workspace
    text = await mover.export(original, peer)
    witnessed = [it for it in history.said if peer in it.witnesses]
    public = [it for it in history.said if it.id not in history.secrets]
    about_it = [it for it in public if peer in (it.peer, "ana" if it.kind == "hearsay" else None)]
    assert markers(text) <= {it.marker for it in witnessed + about_it}
    assert [it for it in history.said if it not in witnessed and it.id in text] == []
    assert {it.marker for it in witnessed if it.peer == peer} <= markers(text)

    copy = await mover.copy(text)
    assert await cypher(engine.graph, UNFOUNDED, w=copy.uid) == []
    for lens in ({"reader": peer}, {"reader": peer, "with_ended": True}):
        assert await Talk(engine, copy).beliefs(lens=lens) == await history.talk.beliefs(lens=lens)
    ids = [it["id"] for it in lines_of(text) if it.get("node") == "Observation"]
    change = await engine.graph.reading(lambda tx: settlement.foresee(tx, copy.uid, ids, Loss()))
    assert (change.gone, change.lost) == ([], [])


@pytest.mark.parametrize("seed", SEEDS)
async def test_an_export_comes_back_as_the_same_graph(seed, talk, thinking, mover):
    history = History(seed, talk, thinking)
    await history.play()
    await check_the_whole(history, mover)
    await check_a_peer(history, mover, PEERS[seed % len(PEERS)])

import random
from dataclasses import asdict

import pytest

from graphmem.db import migrations
from graphmem.db.queries import query
from graphmem.policy.card_labels import UNRANKED
from graphmem.recall import nearest
from graphmem.store.beliefs.held import Pair
from graphmem.store.reports import invariants
from tests.support.jobs import cypher
from tests.support.talk import day

ORDERS = ("newest", "most_frequent", "most_telling", "for_card")
FACTS = ["I keep bees.", "I live in Oslo.", "I live in Porto.", "I prefer tea.", "I am a nurse."]
AS_BEFORE_SHELVES = """
MATCH (:Peer {workspace: $uid})-[b:OBSERVES]->() REMOVE b.shelf, b.card_place
"""
UNEMBED_THE_OBOE = """
MATCH (o:Observation {workspace: $uid}) WHERE o.content CONTAINS 'oboe'
REMOVE o.embedding, o.embedding_model
"""


@pytest.fixture
async def pair(talk):
    chance = random.Random(0)
    await talk.join("ana", "ben")
    for _ in range(12):
        speaker = chance.choice(["ana", "ana", "ben"])
        await talk.say(speaker, chance.choice(FACTS), at=day(chance.randrange(4)))
    return Pair(talk.workspace.lens("ben"), "ana")


async def sorted_whole(graph, pair, order, limit):
    text = query(f"beliefs.{order}", held=query("beliefs.of_reader", filter="true"))
    given = asdict(pair.lens) | {"about": pair.about, "limit": limit, "unranked": UNRANKED}
    return await graph.reading(lambda tx: tx.run_text(text, given))


async def test_a_shelf_gives_what_sorting_all_beliefs_would(graph, pair):
    for order in ORDERS:
        for limit in (2, 40):
            expected = await sorted_whole(graph, pair, order, limit)
            assert len(expected) >= 2
            assert await pair.rows(graph, order, limit) == expected


async def test_the_index_finds_the_nearest_that_comparing_all_would(engine, talk, pair):
    await talk.say("ana", "I keep a secret diary.", session="alone")
    for text in ("bees in Oslo", "a secret diary"):
        wanted = {"model": "hashing", "vector": await engine.models.embedder.embed_query(text)}
        expected = await pair.rows(engine.graph, "nearest", 3, **wanted)
        found = await pair.from_index(engine.graph, "nearest_by_index", 3, breadth=20, **wanted)
        assert found == expected != []


async def test_a_large_pair_misses_neither_the_unembedded_nor_the_crowded_out(
    engine, talk, pair, monkeypatch
):
    await talk.say("ana", "I play the oboe.", at=day(9))
    await cypher(engine.graph, UNEMBED_THE_OBOE, uid=talk.workspace.uid)
    for thing in ("diary", "garden", "recipe", "drawer"):
        await talk.say("ana", f"I keep a secret {thing}.", session="alone")
    asked = [("the oboe", 1), ("keeps a secret", 2)]

    async def found():
        return [[item for item, _ in await nearest.nearest(engine, pair, *it)] for it in asked]

    expected = await found()
    assert "oboe" in expected[0][0].content
    assert len(expected[1]) == 2
    monkeypatch.setattr(nearest, "_COMPARED_EXACTLY", 2)
    monkeypatch.setattr(nearest, "_SPARE", 0)
    assert await pair.has_more_than(engine.graph, 2)
    assert not await pair.has_more_than(engine.graph, 40)
    assert await found() == expected


@pytest.mark.alone
async def test_beliefs_from_before_shelves_are_shelved_by_the_migration(graph, talk, pair):
    before = await pair.rows(graph, "for_card", 40)
    await cypher(graph, AS_BEFORE_SHELVES, uid=talk.workspace.uid)
    assert await pair.rows(graph, "for_card", 40) == []
    await cypher(graph, "MATCH (n:Migration {number: 12}) DELETE n")
    await migrations.migrate(graph)
    assert await pair.rows(graph, "for_card", 40) == before != []
    assert not any(it.faults for it in await invariants.check(graph, talk.workspace))

import random
from dataclasses import asdict

import pytest

from graphmem.context.labels import UNRANKED
from graphmem.store import invariants, migrations
from graphmem.store.beliefs import Pair
from graphmem.store.queries import query
from tests.support.jobs import cypher
from tests.support.talk import day

ORDERS = ("newest", "most_frequent", "most_telling", "for_card")
FACTS = ["I keep bees.", "I live in Oslo.", "I live in Porto.", "I prefer tea.", "I am a nurse."]
AS_BEFORE_SHELVES = """
MATCH (:Peer {workspace: $uid})-[b:OBSERVES]->() REMOVE b.shelf, b.card_place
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


async def test_beliefs_from_before_shelves_are_shelved_by_the_migration(graph, talk, pair):
    before = await pair.rows(graph, "for_card", 40)
    await cypher(graph, AS_BEFORE_SHELVES, uid=talk.workspace.uid)
    assert await pair.rows(graph, "for_card", 40) == []
    await cypher(graph, "MATCH (n:Migration {number: 12}) DELETE n")
    await migrations.migrate(graph)
    assert await pair.rows(graph, "for_card", 40) == before != []
    assert not any(it.faults for it in await invariants.check(graph, talk.workspace))

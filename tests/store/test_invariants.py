import asyncio

import pytest
from click.testing import CliRunner

from graphmem.ops.cli import cli
from graphmem.store.reports import invariants
from graphmem.store.tenancy import workspaces
from tests.support.jobs import cypher

FOUND = """
MATCH (ana:Peer {workspace: $uid, id: 'ana'})-[b:OBSERVES]->(o)
MATCH (o)-[source:DERIVED_FROM]->(m:Message {seq: 1})-[:IN_SESSION]->(s)
"""
DAMAGE = {
    "unfounded": "DELETE source",
    "unheld": "DELETE b",
    "unshelved": "REMOVE b.shelf",
    "circular": "CREATE (o)-[:DERIVED_FROM]->(o)",
    "derived_twice": "CREATE (o)-[twin:DERIVED_FROM]->(m) SET twin = properties(source)",
    "misquoted": "SET source.end = 999",
    "unwitnessed": "SET source.observers = ['ana', 'cy']",
    "trespassing": "CREATE (o)-[:MENTIONS]->(:Entity {workspace: 'other', id: $uid})",
    "misplaced": "SET m.peer = 'ben'",
    "gapped": "SET s.last_seq = 9",
    "stranded": "SET m.outcome = 'pending'",
}


async def broken(graph, workspace):
    return [it.name for it in await invariants.check(graph, workspace) if it.faults]


@pytest.mark.parametrize("name", invariants.RULES)
async def test_each_kind_of_damage_is_found(talk, graph, name):
    await talk.say("ana", "I keep bees.")
    await cypher(graph, FOUND + DAMAGE[name], uid=talk.workspace.uid)
    assert await broken(graph, talk.workspace) == [name]


async def test_the_demo_is_sound(demo):
    workspace = await workspaces.get(demo.engine.graph, "default", demo.workspace)
    assert await broken(demo.engine.graph, workspace) == []


async def test_the_words_of_an_attribution_are_no_entity(demo):
    workspace = await workspaces.get(demo.engine.graph, "default", demo.workspace)
    linked = """
        MATCH (:Observation {workspace: $w, level: 'contradiction'})-[:MENTIONS]->(e)
        RETURN e.name AS name
    """
    names = {it["name"] for it in await cypher(demo.engine.graph, linked, w=workspace.uid)}
    assert ("Leeds" in names, "According" in names) == (True, False)


async def test_doctor_checks_the_graph(talk, graph, thinking_url, mint, tmp_path):
    key = (await mint(kind="workspace", workspace=talk.workspace.id))["Authorization"].split()[1]
    variables = {"GRAPHMEM_URL": thinking_url, "GRAPHMEM_API_KEY": key}

    async def doctor():
        words = ["doctor", "--graph", "--home", str(tmp_path)]
        return await asyncio.to_thread(CliRunner().invoke, cli, words, env=variables)

    first, second = [await talk.say("ana", it) for it in ("I keep bees.", "I keep hens.")]
    await talk.post("ana", "I keep goats.")
    await talk.forget(second)
    assert (await doctor()).exit_code == 0
    await cypher(graph, FOUND + DAMAGE["stranded"], uid=talk.workspace.uid)
    verdict = await doctor()
    assert (verdict.exit_code, first.id in verdict.output) == (1, True)
